import path from 'node:path';
import { didYouMean } from '../../core/suggest.js';
import { checkFields, spellingIn } from './fields.js';
import { jsonTree } from './json-tree.js';
import { type Header, headerSchema } from './schema.js';
import { type Entry, excerpt, type Position, type Report, type Tree } from './tree.js';
import { type FieldsOf, VERB_ALIASES, VERBS, type Verb } from './verbs/index.js';
import { yamlTree } from './yaml-tree.js';

export type FlowStep = { [V in Verb]: { verb: V; fields: FieldsOf<V> } }[Verb] & {
  at: Position;
  /** It is written as `{action: verb, ...}`. */
  isJsonForm: boolean;
};

export interface Example {
  at: Position;
  cells: Map<string, string>;
}

/** A flow file, checked. Whatever had a problem is left out. */
export interface Flow extends Omit<Header, 'name' | 'examples'> {
  /** Relative to the project folder. */
  file: string;
  name: string;
  line: number;
  examples: Example[];
  steps: FlowStep[];
  /** Nothing was left out. */
  isWhole: boolean;
}

const VERB_NAMES = Object.keys(VERBS) as Verb[];
const SPELLINGS = [...VERB_NAMES, ...Object.keys(VERB_ALIASES)];
const COLUMN_NAME = /^[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_ .-]*[\p{L}\p{M}\p{N}_])?$/u;

function verbNamed(word: string): Verb | undefined {
  const spelling = spellingIn(SPELLINGS, word);
  return (spelling && (VERB_ALIASES[spelling] ?? (spelling as Verb))) || undefined;
}

function unknownStep(words: string[]): string {
  const guess = words
    .map((word) => ({ word, hint: didYouMean(excerpt(word), VERB_NAMES) }))
    .find(({ hint }) => hint);
  const [first = ''] = words;
  const lacksColon = verbNamed(first.split(/[\s:]/)[0] ?? '');
  const hint = lacksColon
    ? ` Put a colon and a space after the verb: ${VERBS[lacksColon].example}`
    : guess?.hint;
  return `unknown step "${excerpt(guess?.word ?? first)}".${hint ?? ` The steps are: ${VERB_NAMES.join(', ')}.`}`;
}

/**
 * What follows a verb, as entries. `click: "#save"` is short for `click: { selector: "#save" }`.
 */
function entriesUnder(verb: Verb, { at, node }: Entry, report: Report): Entry[] | undefined {
  const { short, example } = VERBS[verb];
  if (node.kind === 'map') return node.entries;
  if (node.kind === 'empty') return [];
  if (short) return [{ key: short, at, node }];
  if (node.kind === 'text' && /^(true|yes|null|~)$/i.test(node.text)) return [];
  return report(at, `${verb} takes no value. Write it as: ${example}`);
}

/**
 * A step is `verb`, `verb: ...` or `{action: verb, ...}`. Its keys may stand under the verb or
 * beside it.
 */
function splitStep(
  tree: Tree,
  report: Report,
): { verb: Verb; entries: Entry[]; isJsonForm?: boolean } | undefined {
  if (tree.kind === 'text') {
    const verb = verbNamed(tree.text);
    return verb ? { verb, entries: [] } : report(tree.at, unknownStep([tree.text]));
  }
  if (tree.kind !== 'map' || tree.entries.length === 0)
    return report(tree.at, 'expected a step, such as: click: "#save"');
  const isAction = (entry: Entry) => spellingIn(['action'], entry.key);
  const [head, second] = tree.entries.filter((entry) => isAction(entry) || verbNamed(entry.key));
  if (!head) {
    const keys = tree.entries.map((entry) => entry.key);
    const strangers = keys.filter((key) => !spellingIn(['id', 'description', 'timeout'], key));
    return report(tree.at, unknownStep(strangers.length > 0 ? strangers : keys));
  }
  if (second)
    return report(
      second.at,
      `"${second.key}" is in the same step as "${head.key}". Start each step with its own "- ".`,
    );
  const word = !isAction(head) ? head.key : head.node.kind === 'text' ? head.node.text : '';
  const verb = verbNamed(word);
  if (!verb) return report(head.at, unknownStep([word]));
  const under = isAction(head) ? [] : entriesUnder(verb, head, report);
  const beside = tree.entries.filter((entry) => entry !== head);
  return under && { verb, entries: [...under, ...beside], isJsonForm: Boolean(isAction(head)) };
}

function readStep(tree: Tree, report: Report): FlowStep | undefined {
  const { verb, entries = [], isJsonForm = false } = splitStep(tree, report) ?? {};
  if (!verb) return undefined;
  const { schema, example } = VERBS[verb];
  const fields = checkFields(entries, schema, { name: verb, at: tree.at, example }, report);
  return fields && ({ verb, at: tree.at, fields, isJsonForm } as FlowStep);
}

/** Read from the tree, so that columns survive a fault elsewhere in the header. */
function readExamples(tree: Tree | undefined, report: Report): Example[] {
  const rows = tree?.kind === 'list' ? tree.items.filter((row) => row.kind === 'map') : [];
  const columns = rows[0]?.entries.map((entry) => entry.key) ?? [];
  for (const { key, at } of rows[0]?.entries ?? []) {
    if (!COLUMN_NAME.test(key))
      report(at, `examples: "${excerpt(key)}" cannot name a column. Use letters, digits, - and _.`);
  }
  return rows.map(({ at, entries }) => {
    const cells = new Map(
      entries.map(({ key, node }) => [key, node.kind === 'text' ? node.text : '']),
    );
    if (cells.size === 0)
      report(
        at,
        'examples: this row is empty. Give it columns, such as { email: ana@example.com }.',
      );
    else if (cells.size !== new Set(columns).size || !columns.every((column) => cells.has(column)))
      report(
        at,
        `examples: every row needs the columns of the first: ${excerpt(columns.join(', '))}.`,
      );
    return { at, cells };
  });
}

/** Undefined when the text is not a flow at all. */
export function readFlow(file: string, text: string, report: Report): Flow | undefined {
  const tree = (/\.json$/i.test(file) ? jsonTree : yamlTree)(text, report);
  if (!tree) return undefined;
  if (tree.kind !== 'map')
    return report(tree.at, 'expected a flow: a name, and then "steps:" with a list of steps.');
  const named = (key: string) => tree.entries.filter((entry) => spellingIn([key], entry.key));
  const [stepsEntry, again] = named('steps');
  if (again) report(again.at, '"steps" is given twice. Keep one list.');
  const rest = tree.entries.filter((entry) => !spellingIn(['steps'], entry.key));
  const header = checkFields(
    rest,
    headerSchema,
    { name: 'flow', at: tree.at, example: '', alsoKnown: ['steps'] },
    report,
  );
  const items = stepsEntry?.node.kind === 'list' ? stepsEntry.node.items : [];
  if (items.length === 0)
    report(
      stepsEntry?.at ?? tree.at,
      'a flow needs "steps:" with at least one step, each starting with "- ".',
    );
  const steps = items.flatMap((item) => readStep(item, report) ?? []);
  return {
    ...(header ?? headerSchema.parse({})),
    file,
    name: header?.name?.trim() ?? path.posix.parse(file).name,
    line: (named('name')[0] ?? tree).at.line,
    examples: readExamples(named('examples')[0]?.node, report),
    steps,
    isWhole: header !== undefined && items.length > 0 && steps.length === items.length,
  };
}
