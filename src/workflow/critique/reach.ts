// Which edits can affect which answers. An answer holds for as long as the kinds of file that it
// rests on stay the same.
import { hashesByKind } from '../../system/fingerprint.js';
import { repositoryRoot } from '../../system/git.js';
import { projectPrefix } from '../../system/own-files.js';
import { isDocument, isTestFile } from '../scan/file-kinds.js';
import { BUILT_IN_CHECKLIST } from './built-in.js';
import type { Item } from './phases.js';
import type { CritiqueRow } from './skips.js';

const KINDS = ['source', 'tests', 'walkthroughs', 'docs', 'changelog'] as const;
export type Kind = (typeof KINDS)[number];

/** A hash for each kind of file in the work tree. */
export type Hashes = Partial<Record<string, string>>;

/** Tells the kind of a file, given its path from the repository root. */
export function kindsIn(root: string, projectDir: string): (file: string) => Kind {
  const project = projectPrefix(root, projectDir);
  return (file) => {
    const inProject = file.startsWith(project) ? file.slice(project.length) : '';
    if (
      /^flows\/.*\.(ya?ml|json)$|^features\/.*\.feature$/i.test(inProject) ||
      file.startsWith('.workflow/tests/flows/')
    )
      return 'walkthroughs';
    if (isDocument(file))
      return /(^|\/)(change(log|s)|history|news)[^/]*$|(^|\/)\.changeset\//i.test(file)
        ? 'changelog'
        : 'docs';
    return isTestFile(file) || /^(steps|support)\//.test(inProject) ? 'tests' : 'source';
  };
}

export function readHashes(projectDir: string): Hashes {
  const root = repositoryRoot(projectDir);
  return root ? hashesByKind(root, projectDir, KINDS, kindsIn(root, projectDir)) : {};
}

/**
 * There is no telling what a project's own item is about, so it rests on the source, the tests and
 * the documents.
 */
function kindsBehind(item: Item, changed: readonly Kind[]): Kind[] {
  const isBuiltIn = Object.values(BUILT_IN_CHECKLIST.items).flat().includes(item);
  const wording = `${item.question} ${item.how_to_check}`;
  const restsOn: Record<Kind, boolean> = {
    source: true,
    tests: !isBuiltIn || item.category === 'testing',
    walkthroughs:
      item.category === 'testing' ||
      (!isBuiltIn && /\b(test|flow|walkthrough|scenario)/i.test(wording)),
    docs: !isBuiltIn || item.category === 'documentation',
    changelog: /change ?log|release notes/i.test(wording),
  };
  // In a change with no source, every question is about the other files.
  return KINDS.filter(
    (kind) => restsOn[kind] || (!changed.includes('source') && changed.includes(kind)),
  );
}

/** What an answer's row keeps, so that later code can be compared with it. */
export function coversOf(
  item: Item,
  changed: readonly Kind[],
  hashes: Hashes,
): Record<string, string> {
  return Object.fromEntries(kindsBehind(item, changed).map((kind) => [kind, hashes[kind] ?? '']));
}

/**
 * The rows, with each answer that no edit since could affect counted as one on this code. An I
 * stays with its own code.
 */
export function carriedTo(code: string, hashes: () => Hashes, rows: CritiqueRow[]): CritiqueRow[] {
  const holds = ({ data: { covers }, verdict }: CritiqueRow) =>
    covers &&
    verdict !== 'human:I' &&
    Object.entries(covers).every(([kind, hash]) => hashes()[kind] === hash);
  return rows.map((row) => (row.code !== code && holds(row) ? { ...row, code } : row));
}
