import type { GateConfig } from '../../config/gate-config.js';
import { listSome } from '../../core/text.js';
import type { Changes } from '../../system/changes.js';
import { exportsOf } from '../scan/exports.js';
import { isCodeFile, isSingleFileComponent, isSourceFile, isTestFile } from '../scan/file-kinds.js';
import { describeFinding, type ScanFinding } from '../scan/finding.js';
import { scan } from '../scan/scan.js';
import { parseSource } from '../scan/source.js';
import { BUILT_IN_CHECKLIST } from './built-in.js';
import type { Item } from './phases.js';
import { findSmells } from './smells.js';

/** Something that the program found in changed code, for the question of its category. */
export interface Observation {
  category: string;
  text: string;
}

export interface Edit {
  path: string;
  before: string | undefined;
  after: string;
  /** The added and altered lines. */
  lines(): Set<number>;
}

export function editsOf(changes: Changes): Edit[] {
  return changes.present.flatMap((file) => {
    const after = changes.after(file);
    let lines: Set<number> | undefined;
    if (after === undefined) return [];
    return {
      path: file.path,
      before: changes.before(file),
      after,
      lines: () => (lines ??= changes.changedLines(file)),
    };
  });
}

/** A finding counts if its line changed, or if a change elsewhere in the file caused it. */
async function securityFindings(
  edits: Edit[],
  { checkPatterns, ignoreFiles }: GateConfig['security'],
): Promise<Observation[]> {
  const scanOf = (side: 'before' | 'after', scanned: Edit[]) => {
    const files = scanned.map((edit) => ({ path: edit.path, read: () => edit[side] }));
    return scan({
      root: '',
      packages: [],
      env: {},
      files,
      ignoreFiles,
      checkPatterns: { ...checkPatterns, npmAudit: false },
    });
  };
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const identity = (side: 'before' | 'after', { file, line, rule, severity }: ScanFinding) =>
    [file, rule, severity, byPath.get(file)?.[side]?.split('\n')[line - 1]].join('\n');
  const now = await scanOf('after', edits);
  const then = await scanOf(
    'before',
    edits.filter(({ path }) => now.findings.some(({ file }) => file === path)),
  );
  const old = new Set(then.findings.map((finding) => identity('before', finding)));
  const fresh = now.findings.filter(
    (found) =>
      byPath.get(found.file)?.lines().has(found.line) || !old.has(identity('after', found)),
  );
  return [...fresh.map(describeFinding), ...now.warnings].map((text) => ({
    category: 'security',
    text,
  }));
}

function inSource({ path, before, after, lines }: Edit): Observation[] {
  const source = parseSource(path, after);
  if (source.problem)
    return [{ category: 'bugs', text: `${source.problem}. The file cannot be parsed.` }];
  const isChanged = (first: number, last: number) =>
    [...lines()].some((line) => first <= line && line <= last);
  // A test file is one long function by nature, and is full of addresses.
  const smells = findSmells(source).filter(
    ({ category }) => !isTestFile(path) || category === 'error_handling',
  );
  const known = new Set(exportsOf(parseSource(path, before ?? '')).map(({ name }) => name));
  const undocumented = exportsOf(source).filter(
    ({ name, documented, origin }) => !known.has(name) && !documented && !origin,
  );
  return [
    ...smells
      .filter(({ line, endLine }) => isChanged(line, endLine))
      .map(({ category, line, message }) => ({ category, text: `${path}:${line} ${message}` })),
    ...(isTestFile(path) || isSingleFileComponent(path) ? [] : undocumented).map(
      ({ name, localName, line }) => ({
        category: 'documentation',
        text: `${path}:${line} The new export ${name === 'default' ? (localName ?? name) : name} has no doc comment.`,
      }),
    ),
  ];
}

function untested(edits: Edit[]): Observation[] {
  const sources = edits.map(({ path }) => path).filter(isCodeFile);
  if (sources.length === 0 || edits.some(({ path }) => isTestFile(path))) return [];
  return [
    { category: 'testing', text: `Source changed with no test changed: ${listSome(sources, 5)}.` },
  ];
}

/** What a program can find in a change. */
export async function observe(
  edits: Edit[],
  security: GateConfig['security'],
): Promise<Observation[]> {
  return [
    ...(await securityFindings(edits, security)),
    ...edits.filter(({ path }) => isSourceFile(path)).flatMap(inSource),
    ...untested(edits),
  ];
}

/**
 * A project's own item gets the observations of its category, or of the built-in item whose id it
 * has.
 */
export function observationsFor(item: Item, observations: readonly Observation[]): string[] {
  const namesake = Object.values(BUILT_IN_CHECKLIST.items)
    .flat()
    .find(({ id }) => id === item.id);
  const categories = [item.category.toLowerCase().replace(/[\s-]+/g, '_'), namesake?.category];
  return observations
    .filter(({ category }) => categories.includes(category))
    .map(({ text }) => text);
}
