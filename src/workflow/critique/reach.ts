// Which edits can affect which answers. An answer holds for as long as the kinds of file that it rests on stay the same.
import { hashOfFiles } from '../../system/fingerprint.js';
import { repositoryRoot } from '../../system/git.js';
import { isDocument, isTestFile } from '../scan/file-kinds.js';
import { BUILT_IN_CHECKLIST } from './built-in.js';
import type { Item } from './phases.js';
import type { CritiqueRow } from './skips.js';

const KINDS = ['source', 'tests', 'docs', 'changelog'] as const;
type Kind = (typeof KINDS)[number];

/** A hash for each kind of file in the work tree. */
export type Hashes = Partial<Record<string, string>>;

function kindOf(file: string): Kind {
  if (isDocument(file))
    return /(^|\/)(change(log|s)|history|news)[^/]*$|(^|\/)\.changeset\//i.test(file) ? 'changelog' : 'docs';
  return isTestFile(file) ? 'tests' : 'source';
}

export function readHashes(projectDir: string): Hashes {
  const root = repositoryRoot(projectDir);
  const hashOf = (kind: Kind) => root && hashOfFiles(root, projectDir, (file) => kindOf(file) === kind).fingerprint;
  return Object.fromEntries(KINDS.map((kind) => [kind, hashOf(kind)]));
}

/** There is no telling what a project's own item is about, so it rests on all but the changelog, unless it names that. */
function kindsBehind(item: Item, changedFiles: readonly string[]): Kind[] {
  const changed = changedFiles.map(kindOf);
  const isBuiltIn = Object.values(BUILT_IN_CHECKLIST.items).flat().includes(item);
  const restsOn: Record<Kind, boolean> = {
    source: true,
    tests: !isBuiltIn || item.category === 'testing',
    docs: !isBuiltIn || item.category === 'documentation',
    changelog: /change ?log|release notes/i.test(`${item.question} ${item.how_to_check}`),
  };
  // In a change with no source, every question is about the tests or the documents.
  return KINDS.filter((kind) => restsOn[kind] || (!changed.includes('source') && changed.includes(kind)));
}

/** What an answer's row keeps, so that later code can be compared with it. */
export function coversOf(item: Item, changedFiles: readonly string[], hashes: Hashes): Record<string, string> {
  return Object.fromEntries(kindsBehind(item, changedFiles).map((kind) => [kind, hashes[kind] ?? '']));
}

/** The rows, with each answer that no edit since could affect counted as one on this code. An I stays with its own code. */
export function carriedTo(code: string, hashes: () => Hashes, rows: CritiqueRow[]): CritiqueRow[] {
  const holds = ({ data: { covers }, verdict }: CritiqueRow) =>
    covers && verdict !== 'human:I' && Object.entries(covers).every(([kind, hash]) => hashes()[kind] === hash);
  return rows.map((row) => (row.code !== code && holds(row) ? { ...row, code } : row));
}
