import type { Step } from '../../core/scenario.js';
import { oneLine, printable } from '../../core/text.js';
import { derivedId, idDispenser, isCheck, withId } from './check-ids.js';
import { type ExpandedStep, Expansion, type FlowFiles } from './expand.js';
import { writePhrase } from './phrases.js';
import { encode, encodeCell } from './quoting.js';
import type { Flow } from './read-flow.js';
import { NOTE_KEYS, type Notes } from './schema.js';
import { Problems } from './tree.js';
import type { Phrase } from './verbs/index.js';

/** A line of Gherkin, and where it comes from. */
interface CompiledLine {
  text: string;
  /** In the flow's own file. */
  line: number;
  /** What a step's text does not tell. */
  step?: Partial<
    Pick<Step, 'checkId' | 'origin' | 'description' | 'callsProjectStep' | 'takesFirstMatch'>
  >;
}

export interface CompiledFlow {
  text: string;
  lines: CompiledLine[];
  /** The flow's own, encoded like a step's value. */
  baseUrl?: string;
  namesVariants: boolean;
}

/** `@variant-phone` keeps a scenario to that variant. */
export const VARIANT_TAG = '@variant-';

const COST_TAGS = ['@free', '@api-small', '@api-large'];
/** A description line that Gherkin would take for something else. */
const LOOKS_LIKE_GHERKIN =
  /^([@#]|(Background|Scenario( Outline| Template|s)?|Examples?|Rule|Feature|Ability|Business Need):)/;

function noteLines(notes: Notes): string[] {
  const textOf = (value: Notes['note']) => [value ?? []].flat().join('\n').trim();
  const labelled = Object.entries(NOTE_KEYS).map(([key, label]) => {
    const text = textOf(notes[key as keyof Notes]);
    return text && `${label}: ${text}`;
  });
  return [textOf(notes.description), ...labelled]
    .flatMap((text) => printable(text).split(/[\n\u2028\u2029]/))
    .map((line) => line.trim())
    .filter(Boolean);
}

export function tagsOf(flow: Pick<Flow, 'tags' | 'role'>): string[] {
  const own = flow.tags.map((tag) => `@${tag.replace(/^[#@]/, '')}`);
  // `API-Large` must not come out as @free.
  const tags = own.map(
    (tag) => [...COST_TAGS, '@manual'].find((known) => known === tag.toLowerCase()) ?? tag,
  );
  const cost = tags.some((tag) => COST_TAGS.includes(tag)) ? [] : ['@free'];
  return [...new Set([...cost, ...tags, ...(flow.role ? [`@as-${flow.role}`] : [])])];
}

/** A flow that names no role has the one that it first signs in as. */
function roleOf(flow: Flow, steps: readonly ExpandedStep[]): string | undefined {
  if (flow.role || tagsOf(flow).some((tag) => tag.startsWith('@as-'))) return flow.role;
  const role = steps.find(({ phrase }) => phrase.form === 'signIn')?.phrase.values[0];
  return role && /^[\p{L}\p{N}_-]+$/u.test(role) ? role : undefined;
}

/**
 * The baseline step takes its route literally, so in a feature file only `I open` could mean the
 * same.
 */
function portable(phrase: Phrase): Phrase {
  return phrase.form === 'navigate' && /\\|\$\{/.test(phrase.values[0] ?? '')
    ? { ...phrase, form: 'open' }
    : phrase;
}

function stepLines(steps: readonly ExpandedStep[]): CompiledLine[] {
  const uniqueId = idDispenser(
    new Set(steps.flatMap(({ id, idPrefix }) => (id ? idPrefix + id : []))),
  );
  let previous = 'Given';
  return steps.flatMap(({ phrase, line, origin, id, idPrefix, notes, takesFirstMatch }, index) => {
    const isSetup =
      previous === 'Given' && (phrase.form === 'signIn' || phrase.form === 'viewport');
    const keyword = isCheck(phrase) ? 'Then' : isSetup ? 'Given' : 'When';
    const word = keyword === previous && index > 0 ? 'And' : keyword;
    previous = keyword;
    const name = id ?? (isCheck(phrase) ? derivedId(phrase) : undefined);
    const checkId = name && uniqueId(idPrefix + name, id !== undefined);
    const text = writePhrase(
      checkId && isCheck(phrase) ? withId(phrase, checkId) : portable(phrase),
    );
    const description = noteLines(notes.at(-1) ?? {}).join(' ');
    const step = {
      ...(checkId && { checkId }),
      ...(origin && { origin }),
      ...(description && { description }),
      ...(phrase.form === 'projectStep' && { callsProjectStep: true }),
      ...(takesFirstMatch && { takesFirstMatch }),
    };
    const comments = notes.flatMap(noteLines).map((note) => ({ text: `    # ${note}`, line }));
    return [...comments, { text: `    ${word} ${text}`, line, step }];
  });
}

function exampleLines({ examples, line }: Flow): CompiledLine[] {
  const columns = [...(examples[0]?.cells.keys() ?? [])];
  if (columns.length === 0) return [];
  const rows = examples.map(({ at, cells }) => ({
    line: at.line,
    cells: columns.map((column) => encodeCell(cells.get(column) ?? '', columns)),
  }));
  const table = [{ line, cells: columns }, ...rows];
  // One long cell must not pad every row.
  const widths = columns.map((_, at) =>
    table.reduce((most, { cells }) => Math.max(most, Math.min(cells[at]?.length ?? 0, 60)), 0),
  );
  return [
    { text: '', line },
    { text: '    Examples:', line },
    ...table.map((row) => ({
      text: `      | ${row.cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`,
      line: row.line,
    })),
  ];
}

function headerLines(flow: Flow, steps: readonly ExpandedStep[]): CompiledLine[] {
  const name = oneLine(flow.name).replace(/\s+/g, ' ');
  const baseUrl = flow.baseUrl
    ? [`Runs against ${oneLine(flow.baseUrl)} unless a base URL is configured.`]
    : [];
  const description = [...noteLines(flow), ...baseUrl].map(
    (text) => `  ${LOOKS_LIKE_GHERKIN.test(text) ? '> ' : ''}${text}`,
  );
  const texts = [
    tagsOf({
      tags: [...flow.tags, ...flow.variants.map((variant) => VARIANT_TAG + variant)],
      role: roleOf(flow, steps),
    }).join(' '),
    `Feature: ${name}`,
    ...description,
    '',
    `  ${flow.examples.length > 0 ? 'Scenario Outline' : 'Scenario'}: ${name}`,
  ];
  return texts.map((text) => ({ text, line: flow.line }));
}

/**
 * The same flow always gives the same Gherkin. Every problem of the file and its includes is thrown
 * together.
 */
export function compileFlow(file: string, files: FlowFiles): CompiledFlow {
  const problems = new Problems();
  const expansion = new Expansion(files, problems);
  const flow = expansion.load(file);
  if (flow) expansion.expand(flow);
  problems.throwIfAny();
  if (!flow) throw new Error(`${file} could not be read, and no reason was given`);
  const lines = [
    ...headerLines(flow, expansion.steps),
    ...stepLines(expansion.steps),
    ...exampleLines(flow),
  ];
  return {
    text: lines.map(({ text }) => `${text}\n`).join(''),
    lines,
    namesVariants: flow.variants.length > 0,
    baseUrl: flow.baseUrl && encode(flow.baseUrl, { bindings: new Map(), columns: [] }),
  };
}
