import { UserError } from '../../core/errors.js';
import { fencedBlocks } from '../../core/markdown.js';
import { didYouMean } from '../../core/suggest.js';
import {
  type Entry,
  excerpt,
  Problems,
  type Report,
  type Tree,
} from '../../scenarios/flows/tree.js';
import { yamlTree } from '../../scenarios/flows/yaml-tree.js';
import { BUILT_IN_CHECKLIST } from './built-in.js';
import { type Checklist, ITEM_SEVERITIES, type Item, PHASES, type Phase } from './phases.js';

const PHASE_KEYS: Record<Phase, string> = {
  'post-code': 'post_code_critique',
  'post-test': 'post_test_critique',
};
const KEYS = Object.values(PHASE_KEYS);
const HAS_PHASE_KEY = new RegExp(`^[\\s{]*["']?(${KEYS.join('|')})["']?\\s*:`, 'm');
const ITEM_FIELDS = ['id', 'category', 'question', 'how_to_check', 'action_if_found', 'severity'];
const INDENTATION = 'Check how the block is indented.';

/** The fenced blocks that hold a phase, each after enough empty lines to keep its line numbers. */
function phaseBlocks(markdown: string): string[] {
  return fencedBlocks(markdown)
    .filter(
      ({ language, content }) => /^(ya?ml\b|$)/i.test(language) && HAS_PHASE_KEY.test(content),
    )
    .map(({ line, content }) => '\n'.repeat(line) + content);
}

/**
 * A phase that is misspelt or out of place must not give way to the built-in items without a word.
 */
function reportMislaid(text: string, phaseKey: string, report: Report): void {
  const suggestion = didYouMean(phaseKey, KEYS);
  for (const [index, line] of text.split('\n').entries()) {
    const [, margin = '', key] = /^([\s>]*)["']?([\w-]{1,40})["']?:\s*(?:$|[#[{])/.exec(line) ?? [];
    if (!key || didYouMean(key, KEYS) !== suggestion) continue;
    report(
      { line: index + 1, column: margin.length + 1 },
      key === phaseKey
        ? `${key} is not in a YAML block of its own, or beside the other phase. Move it there.`
        : `unknown phase "${key}".${suggestion}`,
    );
  }
}

function entriesOf(tree: Tree | undefined): Entry[] {
  return tree?.kind === 'map' ? tree.entries : [];
}

function isItem(tree: Tree): boolean {
  return entriesOf(tree).some(({ key }) => key === 'id' || key === 'question');
}

function holdsItems(tree: Tree): boolean {
  return tree.kind === 'list' && tree.items.some(isItem);
}

/**
 * The phases in a document. A part of an item that stands beside them has slipped out of its place.
 */
function phaseEntries(tree: Tree | undefined, report: Report): Entry[] {
  const entries = entriesOf(tree);
  if (!entries.some(({ key }) => KEYS.includes(key)))
    return entries.flatMap(({ node }) => phaseEntries(node, report));
  for (const { key, at, node } of entries.filter(({ key }) => !KEYS.includes(key))) {
    const typo = didYouMean(key, KEYS);
    if (typo) report(at, `unknown phase "${excerpt(key)}".${typo}`);
    else if (
      ITEM_FIELDS.includes(key) ||
      (/^(items|checks|checklist)$/.test(key) && holdsItems(node))
    )
      report(at, `"${key}" stands outside its phase. ${INDENTATION}`);
  }
  return entries.filter(({ key }) => KEYS.includes(key));
}

function textOf(tree: Tree | undefined): string | undefined {
  if (tree?.kind === 'text') return tree.text.trim();
  if (tree?.kind === 'list') return tree.items.map(textOf).join('\n');
  if (tree?.kind === 'map')
    return tree.entries.map(({ key, node }) => `${key}: ${textOf(node) ?? ''}`).join('\n');
  return undefined;
}

function readItem(tree: Tree, report: Report): Item | undefined {
  const fields = new Map<string, Entry>();
  for (const entry of entriesOf(tree)) {
    if (fields.has(entry.key))
      return report(
        entry.at,
        `this item has "${excerpt(entry.key)}" twice. Start each item with "- ".`,
      );
    const typo = ITEM_FIELDS.includes(entry.key) ? '' : didYouMean(entry.key, ITEM_FIELDS.slice(1));
    if (typo) return report(entry.at, `unknown field "${excerpt(entry.key)}".${typo}`);
    fields.set(entry.key, entry);
  }
  const text = (key: string) => textOf(fields.get(key)?.node) ?? '';
  const placeOf = (key: string) => fields.get(key)?.at ?? tree.at;
  // A field of the project's own cannot be told from a line that slipped out of how_to_check, so
  // the judge sees both.
  const others = [...fields.keys()]
    .filter((key) => !ITEM_FIELDS.includes(key))
    .map((key) => `${key}: ${text(key)}`);
  const missing = ['id', 'question', 'severity'].filter((key) => !text(key));
  if (missing.length > 0)
    return report(
      tree.at,
      `this item has no ${missing.join(', no ')}. If it is there: ${INDENTATION.toLowerCase()}`,
    );
  if (/\s/.test(text('id')))
    return report(
      placeOf('id'),
      `the id "${excerpt(text('id'))}" must be one word. ${INDENTATION}`,
    );
  const severity = ITEM_SEVERITIES.find((known) => known === text('severity').toUpperCase());
  if (!severity)
    return report(
      placeOf('severity'),
      `the severity "${excerpt(text('severity'))}" must be one of ${ITEM_SEVERITIES.join(', ')}.`,
    );
  return {
    id: text('id'),
    category: text('category') || 'general',
    question: text('question'),
    how_to_check: [text('how_to_check'), ...others].join('\n').trim(),
    action_if_found: text('action_if_found'),
    severity,
  };
}

/** A phase is a list of items, or a mapping that has such lists beside a name or a description. */
function itemTrees({ key, at, node }: Entry, report: Report): Tree[] {
  const lists =
    node.kind === 'list'
      ? [node]
      : entriesOf(node)
          .map((entry) => entry.node)
          .filter(holdsItems);
  const trees = lists.flatMap((list) => (list.kind === 'list' ? list.items : []));
  if (trees.length === 0) report(at, `${key} has no list of items under it. ${INDENTATION}`);
  const firstLine = trees[0]?.at.line ?? Number.POSITIVE_INFINITY;
  for (const stray of entriesOf(node).filter(
    (entry) => ITEM_FIELDS.includes(entry.key) && entry.at.line > firstLine,
  )) {
    report(stray.at, `"${stray.key}" stands outside its item. ${INDENTATION}`);
  }
  return trees;
}

/** Reads a YAML or Markdown checklist. A phase that it leaves out keeps the built-in items. */
export function parseChecklist(written: string, file: string): Checklist {
  // Text that is pasted from a page brings no-break spaces, which YAML takes for letters.
  const text = written.replaceAll('\u00a0', ' ');
  const problems = new Problems();
  const report = problems.in(file);
  const isMarkdown = /\.(md|markdown)$/i.test(file) || /^(```|~~~)/m.test(text);
  const found = (isMarkdown ? phaseBlocks(text) : [text]).flatMap((block) =>
    phaseEntries(yamlTree(block, report), report),
  );
  const own = PHASES.filter((phase) => found.some(({ key }) => key === PHASE_KEYS[phase]));
  const items = { ...BUILT_IN_CHECKLIST.items };
  const ids = new Set(
    PHASES.flatMap((phase) => (own.includes(phase) ? [] : items[phase].map(({ id }) => id))),
  );
  for (const phase of own) {
    const [entry, twin] = found.filter(({ key }) => key === PHASE_KEYS[phase]) as [Entry, Entry?];
    if (twin) report(twin.at, `${twin.key} is already given on line ${entry.at.line}. Keep one.`);
    items[phase] = itemTrees(entry, report).flatMap((tree) => {
      const item = readItem(tree, report);
      if (item && ids.has(item.id))
        report(tree.at, `the id ${item.id} is used twice. Give each item its own.`);
      if (item) ids.add(item.id);
      return item ?? [];
    });
  }
  problems.throwIfAny();
  for (const phase of PHASES)
    if (!own.includes(phase)) reportMislaid(text, PHASE_KEYS[phase], report);
  problems.throwIfAny();
  if (own.length > 0) return { file, items };
  const where = isMarkdown ? 'no fenced YAML block has' : 'it does not have';
  throw new UserError(
    `${file}: ${where} the key ${KEYS.join(' or ')}. Put the items under one of them.`,
  );
}
