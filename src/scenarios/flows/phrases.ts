// Writes a library step as text, and reads it back.
import {
  CLAIMS,
  type Claim,
  type Clause,
  jsonOf,
  NARROWINGS,
  optionsOf,
  ROLES,
  TARGETS,
  type Target,
} from './grammar.js';
import { ACTIONS, type Phrase, STEPS } from './verbs/index.js';

const SLOT = /\{(\w+)\}/g;
const QUOTED = /"([^"\\]*(?:\\.[^"\\]*)*)"|'([^'\\]*(?:\\.[^'\\]*)*)'/gs;

const quote = (value: string | undefined) => `"${value}"`;

function fillSlots(
  wording: string,
  clause: Clause<string>,
  subject = writeTarget(clause.target),
): string {
  const { values } = clause;
  let next = 0;
  const writers: Record<string, () => string> = {
    text: () => quote(values[next++]),
    texts: () => values.map(quote).join(' and '),
    json: () => jsonOf(clause, quote),
    target: () => subject,
    destination: () => writeTarget(clause.destination),
    claims: () => writeClaims(clause.claims ?? []),
  };
  return wording.replace(SLOT, (_, slot: string) => writers[slot]?.() ?? String(values[next++]));
}

export function writeTarget(target: Target | undefined): string {
  if (!target) return '';
  const narrowings = (target.options ?? []).map((option) =>
    fillSlots(NARROWINGS[option.form], option),
  );
  return [
    fillSlots(TARGETS[target.form], target),
    ...(target.exact ? ['exactly'] : []),
    ...narrowings,
  ].join(' ');
}

export function writeClaims(claims: readonly Claim[]): string {
  const targets = claims.map((claim) => writeTarget(claim.target));
  const subject = (index: number) =>
    targets[index] === targets[index - 1] ? 'it' : (targets[index] ?? '');
  return claims
    .map((claim, index) => fillSlots(CLAIMS[claim.form], claim, subject(index)))
    .join(' and ');
}

export function writePhrase(phrase: Phrase): string {
  const { text, options } = STEPS[phrase.form];
  const written = (phrase.options ?? []).map((option) =>
    fillSlots(options[option.form] ?? '', option),
  );
  return (
    [fillSlots(text, phrase), ...written].join(', ') +
    (phrase.timeoutMs ? ` within ${phrase.timeoutMs} ms` : '')
  );
}

// Wordings are matched against a step's outline, in which each quoted value is replaced by its
// quoted index.
const SLOT_PATTERNS: Record<string, string> = {
  text: String.raw`"\d+"`,
  texts: String.raw`"\d+"(?: and "\d+")*`,
  number: String.raw`\d+`,
  index: String.raw`-1|\d+`,
  role: ROLES.join('|'),
};
/** A comma inside JSON is followed by no word but these three. */
const BEFORE_OPTION = /, (?=[a-z])(?!true|false|null)/;
const NARROWED =
  /^(.+?)( exactly)?((?: at index \S+)?)((?: inside .+?)?)((?: in the frame "\d+")*)$/;

interface Pattern<Form extends string> {
  form: Form;
  slots: (string | undefined)[];
  pattern: RegExp;
}

function patternsOf<Form extends string>(wordings: Record<Form, string>): Pattern<Form>[] {
  return Object.entries<string>(wordings).map(([form, wording]) => ({
    form: form as Form,
    slots: [...wording.matchAll(SLOT)].map(([, slot]) => slot),
    pattern: new RegExp(
      `^${wording.replace(SLOT, (_, slot) => `(${SLOT_PATTERNS[slot] ?? '.+'})`)}$`,
    ),
  }));
}

const PATTERNS = {
  actions: patternsOf<Phrase['form']>(ACTIONS as Record<Phrase['form'], string>),
  claims: patternsOf(CLAIMS),
  targets: patternsOf(TARGETS),
  narrowings: patternsOf(NARROWINGS),
};

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

class OutlineReader {
  private lastTarget: Target | undefined;

  constructor(private readonly quoted: readonly string[]) {}

  /** The first wording that fits, down to its last slot. */
  clause<Form extends string>(
    outline: string,
    patterns: Pattern<Form>[],
  ): Clause<Form, never> | undefined {
    for (const { form, slots, pattern } of patterns) {
      const found = pattern.exec(outline)?.slice(1);
      const clause: Clause<Form, never> = { form, values: [] };
      if (found?.every((text, index) => this.readSlot(clause, slots[index], text))) return clause;
    }
    return undefined;
  }

  /** Undefined unless every one of them fits. */
  clauses<Form extends string>(
    outlines: string[],
    patterns: Pattern<Form>[],
  ): Clause<Form>[] | undefined {
    const clauses = outlines.flatMap((outline) => this.clause(outline, patterns) ?? []);
    return clauses.length === outlines.length ? clauses : undefined;
  }

  private readSlot(clause: Clause<string>, slot: string | undefined, text: string): boolean {
    if (slot === 'target' || slot === 'destination') {
      clause[slot] = this.target(text);
      return clause[slot] !== undefined;
    }
    if (slot === 'claims') {
      clause.claims = this.clauses(text.split(' and '), PATTERNS.claims);
      return clause.claims !== undefined;
    }
    const indexes = [...text.matchAll(/"(\d+)"/g)].map(([, index]) => Number(index));
    const strings = indexes.map((index) => this.quoted[index] ?? '');
    clause.values = clause.values.concat(strings.length > 0 || slot === 'json' ? strings : text);
    if (slot !== 'json') return true;
    clause.jsonShape = text.replace(/"\d+"/g, '""');
    return isJson(text);
  }

  private target(outline: string): Target | undefined {
    if (outline === 'it') return this.lastTarget;
    const [, plain = '', exactly, nth = '', within = '', frames = ''] =
      NARROWED.exec(outline) ?? [];
    const narrowings = [nth, within, ...frames.split(/(?= in the frame)/)]
      .filter(Boolean)
      .map((text) => text.trim());
    const target = this.clause(plain, PATTERNS.targets);
    const options = target && this.clauses(narrowings, PATTERNS.narrowings);
    if (!options) return undefined;
    this.lastTarget = {
      ...target,
      ...(exactly && { exact: true }),
      ...(options.length > 0 && { options }),
    };
    return this.lastTarget;
  }
}

/** Undefined for a step that is not the library's. */
export function readPhrase(stepText: string): Phrase | undefined {
  const quoted: string[] = [];
  const outline = stepText.replace(
    QUOTED,
    (_, double, single) => `"${quoted.push(double ?? single) - 1}"`,
  );
  const [suffix = '', timeout] = / within ([1-9]\d{0,8}) ms$/.exec(outline) ?? [];
  const [main = '', ...rest] = outline
    .slice(0, outline.length - suffix.length)
    .split(BEFORE_OPTION);
  const reader = new OutlineReader(quoted);
  const phrase = reader.clause(main, PATTERNS.actions);
  const options =
    phrase && (rest.length > 0 ? reader.clauses(rest, patternsOf(STEPS[phrase.form].options)) : []);
  if (!options) return undefined;
  return {
    ...phrase,
    ...(options.length > 0 && { options: options as Phrase['options'] }),
    ...(timeout && { timeoutMs: Number(timeout) }),
  };
}

/** Every value of a step, with those of its targets, claims and options. */
export function valuesIn({
  values,
  target,
  destination,
  claims = [],
  options = [],
}: Clause<string>): string[] {
  const parts = [target, destination, ...claims, ...options].filter((part) => part !== undefined);
  return [...values, ...parts.flatMap(valuesIn)];
}

/** The same step with each value passed through `change`. */
export function mapValues<T extends Clause<string>>(
  clause: T,
  change: (value: string) => string,
): T {
  return {
    ...clause,
    values: clause.values.map(change),
    ...(clause.target && { target: mapValues(clause.target, change) }),
    ...(clause.destination && { destination: mapValues(clause.destination, change) }),
    ...(clause.claims && { claims: clause.claims.map((claim) => mapValues(claim, change)) }),
    ...(clause.options && { options: clause.options.map((option) => mapValues(option, change)) }),
  };
}

/** The names under which a step keeps values for later ones. */
export function namesRemembered(phrase: Phrase): string[] {
  const isRemember = phrase.form === 'remember' || phrase.form === 'rememberAttribute';
  return (isRemember ? [phrase] : optionsOf(phrase, 'remember')).flatMap(({ values }) =>
    values.slice(-1),
  );
}
