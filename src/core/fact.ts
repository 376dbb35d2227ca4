import * as z from 'zod';

/** The width of a label where facts are plain text. */
export const LABEL_WIDTH = 9;

/** A piece of context for the judge. Each display lays it out in its own way. */
export const factSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('labelled'), label: z.string(), lines: z.array(z.string()) }),
  /** Several lines to show as they are, such as a command's output or a diff. */
  z.object({ kind: z.literal('quoted'), text: z.string() }),
]);

export type Fact = z.infer<typeof factSchema>;

/** Empty and false values are left out, so that a list can hold conditions. */
export function textFacts(...texts: (string | false | undefined)[]): Fact[] {
  return texts.flatMap((text) =>
    text ? { kind: text.includes('\n') ? 'quoted' : 'text', text } : [],
  );
}

/** Nothing when there are no lines. */
export function labelledFact(label: string, lines: readonly string[]): Fact[] {
  return lines.length > 0 ? [{ kind: 'labelled', label, lines: [...lines] }] : [];
}

export function factLines(fact: Fact): string[] {
  if (fact.kind !== 'labelled') return [fact.text];
  return fact.lines.map(
    (line, index) => `${(index === 0 ? fact.label : '').padEnd(LABEL_WIDTH)}${line}`,
  );
}
