import { ACTIONS, CLAIMS, type Claim, type Clause, type Phrase, ROLES, TARGETS, type Target } from './grammar.js';

const SLOT = /\{(\w+)\}/g;
const QUOTED = /"([^"\\]*(?:\\.[^"\\]*)*)"|'([^'\\]*(?:\\.[^'\\]*)*)'/gs;

function fillSlots(wording: string, { values }: Clause<string>, parts: Record<string, string> = {}): string {
  let next = 0;
  return wording.replace(SLOT, (_, slot: string) => {
    if (slot === 'texts') return values.map((value) => `"${value}"`).join(' and ');
    return parts[slot] ?? (slot === 'text' ? `"${values[next++]}"` : String(values[next++]));
  });
}

function writeTarget(target: Target | undefined): string {
  return target ? fillSlots(TARGETS[target.form], target) + (target.exact ? ' exactly' : '') : '';
}

export function writeClaims(claims: readonly Claim[]): string {
  const targets = claims.map((claim) => writeTarget(claim.target));
  const subject = (index: number) => (targets[index] === targets[index - 1] ? 'it' : (targets[index] ?? ''));
  return claims.map((claim, index) => fillSlots(CLAIMS[claim.form], claim, { target: subject(index) })).join(' and ');
}

export function writePhrase(phrase: Phrase): string {
  const parts = { target: writeTarget(phrase.target), claims: writeClaims(phrase.claims ?? []) };
  return fillSlots(ACTIONS[phrase.form], phrase, parts) + (phrase.timeoutMs ? ` within ${phrase.timeoutMs} ms` : '');
}

// Wordings are matched against a step's outline, in which each quoted value is replaced by its quoted index.
const SLOT_PATTERNS: Record<string, string> = {
  text: String.raw`"\d+"`,
  texts: String.raw`"\d+"(?: and "\d+")*`,
  number: String.raw`\d+`,
  role: ROLES.join('|'),
  target: '.+',
  claims: '.+',
};

function patternsOf<Form extends string>(wordings: Record<Form, string>) {
  return Object.entries<string>(wordings).map(([form, wording]) => ({
    form: form as Form,
    slots: [...wording.matchAll(SLOT)].map(([, slot]) => slot),
    pattern: new RegExp(`^${wording.replace(SLOT, (_, slot) => `(${SLOT_PATTERNS[slot]})`)}$`),
  }));
}

const PATTERNS = { actions: patternsOf(ACTIONS), claims: patternsOf(CLAIMS), targets: patternsOf(TARGETS) };

class OutlineReader {
  private lastTarget: Target | undefined;

  constructor(private readonly quoted: readonly string[]) {}

  /** The first wording that fits, down to its last slot. */
  clause<Form extends string>(outline: string, patterns: ReturnType<typeof patternsOf<Form>>) {
    for (const { form, slots, pattern } of patterns) {
      const found = pattern.exec(outline)?.slice(1);
      const clause: Clause<Form> & { claims?: Claim[] } = { form, values: [] };
      if (found?.every((text, index) => this.readSlot(clause, slots[index], text))) return clause;
    }
    return undefined;
  }

  private readSlot(clause: Omit<Phrase, 'form'>, slot: string | undefined, text: string): boolean {
    if (slot === 'target') {
      clause.target = this.target(text);
      return clause.target !== undefined;
    }
    if (slot === 'claims') {
      const claims = text.split(' and ').map((claim) => this.clause(claim, PATTERNS.claims));
      clause.claims = claims.filter((claim) => claim !== undefined);
      return clause.claims.length === claims.length;
    }
    for (const part of text.split(' and ')) {
      clause.values.push(part.startsWith('"') ? (this.quoted[Number(part.slice(1, -1))] ?? '') : part);
    }
    return true;
  }

  private target(outline: string): Target | undefined {
    if (outline === 'it') return this.lastTarget;
    const target = this.clause(outline.replace(/ exactly$/, ''), PATTERNS.targets);
    if (!target) return undefined;
    this.lastTarget = outline.endsWith(' exactly') ? { ...target, exact: true } : target;
    return this.lastTarget;
  }
}

/** Undefined for a step that is not the library's. */
export function readPhrase(stepText: string): Phrase | undefined {
  const quoted: string[] = [];
  const outline = stepText.replace(QUOTED, (_, double, single) => `"${quoted.push(double ?? single) - 1}"`);
  const [suffix = '', timeout] = / within ([1-9]\d{0,8}) ms$/.exec(outline) ?? [];
  const phrase = new OutlineReader(quoted).clause(outline.slice(0, outline.length - suffix.length), PATTERNS.actions);
  return phrase && timeout ? { ...phrase, timeoutMs: Number(timeout) } : phrase;
}

/** Every value of a step, its targets' and claims' included. */
export function valuesIn({ values, target, claims = [] }: Omit<Phrase, 'form'>): string[] {
  return [...values, ...(target?.values ?? []), ...claims.flatMap(valuesIn)];
}

/** The same step with each value passed through `change`. */
export function mapValues<T extends Omit<Phrase, 'form'>>(clause: T, change: (value: string) => string): T {
  return {
    ...clause,
    values: clause.values.map(change),
    ...(clause.target && { target: mapValues(clause.target, change) }),
    ...(clause.claims && { claims: clause.claims.map((claim) => mapValues(claim, change)) }),
  };
}
