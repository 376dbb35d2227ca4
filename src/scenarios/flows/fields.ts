import type { z } from 'zod';
import { didYouMean } from '../../core/suggest.js';
import { type Entry, excerpt, type Position, type Report, type Tree } from './tree.js';

/** `waitfor`, `WaitFor` and `wait_for` are all `waitFor`. */
export function spellingIn<Key extends string>(
  known: readonly Key[],
  word: string,
): Key | undefined {
  const folded = word.toLowerCase().replace(/[\s_-]/g, '');
  return known.find((key) => key.toLowerCase() === folded);
}

/** Under these, the keys are names of the user's own. */
const OWN_NAMES = ['with', 'examples', 'headers', 'form', 'remember'];
/**
 * Under this, the value is the app's own data, in which `2` and `"2"` differ. Its verb gets the
 * tree itself.
 */
const APP_DATA = 'json';

function plain(tree: Tree, keepsCase: boolean, report: Report): unknown {
  if (tree.kind === 'empty') return null;
  if (tree.kind === 'text') return tree.text;
  if (tree.kind === 'list') return tree.items.map((item) => plain(item, keepsCase, report));
  const values = new Map<string, unknown>();
  for (const { key, at, node } of tree.entries) {
    const name = keepsCase ? key : (spellingIn(['testId'], key) ?? key.toLowerCase());
    if (values.has(name)) report(at, `"${excerpt(key)}" is given twice. Keep one.`);
    values.set(name, plain(node, keepsCase, report));
  }
  return Object.fromEntries(values);
}

function nodeAt(tree: Tree, [key, ...rest]: PropertyKey[]): Tree {
  const items = tree.kind === 'list' ? tree.items : [];
  const entries = tree.kind === 'map' ? tree.entries : [];
  const child =
    typeof key === 'number' ? items[key] : entries.find((entry) => entry.key === key)?.node;
  return child ? nodeAt(child, rest) : tree;
}

function describeFound(tree: Tree): string {
  if (tree.kind === 'text') return `found "${excerpt(tree.text)}"`;
  return `found ${{ empty: 'nothing', list: 'a list', map: 'keys' }[tree.kind]}`;
}

interface Owner {
  /** How messages call it. */
  name: string;
  at: Position;
  example: string;
  /** Keys to suggest that the schema does not hold. */
  alsoKnown?: string[];
}

/** A schema's message is what it expected, and then perhaps a sentence of advice. */
function describeIssue(message: string, found: Tree, { example }: Owner): string {
  const [what = '', advice] = message.replace(/\.$/, '').split(/\. (?=[A-Z])/);
  const problem = what.startsWith('expected')
    ? `${what}, but ${describeFound(found)}.`
    : `${what}.`;
  if (advice) return `${problem} ${advice.replace(/[^?]$/, '$&.')}`;
  const wantsText = /^expected (text|a selector)/.test(what) && !what.includes('one of');
  if (wantsText && (found.kind === 'list' || found.kind === 'map'))
    return `${problem} Text that starts with [ or { needs quotes.`;
  return example && !what.includes('such as') ? `${problem} For example: ${example}` : problem;
}

/**
 * Checks entries against a schema. Each problem is reported at its own line; with any, the result
 * is undefined.
 */
export function checkFields<Schema extends z.ZodObject>(
  entries: readonly Entry[],
  schema: Schema,
  owner: Owner,
  report: Report,
): z.output<Schema> | undefined {
  const known = Object.keys(schema.shape);
  const given = new Map<string, Entry>();
  const suggested: string[] = [];
  for (const entry of entries) {
    const key = spellingIn(known, entry.key);
    if (key && !given.has(key)) given.set(key, entry);
    else if (key) report(entry.at, `${owner.name}: "${key}" is given twice. Keep one.`);
    else {
      const choices = [...(owner.alsoKnown ?? []), ...known.filter((name) => name !== '$schema')];
      const hint = didYouMean(excerpt(entry.key), choices);
      suggested.push(hint);
      report(
        entry.at,
        `${owner.name}: unknown key "${excerpt(entry.key)}".${hint || ` The keys here are: ${choices.join(', ')}.`}`,
      );
    }
  }
  const values = [...given].map(([key, { node }]) => [
    key,
    key === APP_DATA ? node : plain(node, OWN_NAMES.includes(key), report),
  ]);
  const result = schema.safeParse(Object.fromEntries(values));
  for (const { path, message } of result.error?.issues ?? []) {
    const [key, ...inner] = path;
    const entry = given.get(String(key));
    if (!entry) {
      if (!suggested.some((hint) => hint.includes(`"${String(key)}"`)))
        report(owner.at, `${owner.name} needs "${String(key)}". For example: ${owner.example}`);
      continue;
    }
    const node = nodeAt(entry.node, inner);
    report(
      inner.length > 0 ? node.at : entry.at,
      `${owner.name} ${String(key)}: ${describeIssue(message, node, owner)}`,
    );
  }
  return given.size === entries.length ? result.data : undefined;
}
