import path from 'node:path';
import { orUndefined } from '../../../core/errors.js';
import { OUTPUTS } from '../../../core/project-paths.js';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { projectPrefix } from '../../../system/own-files.js';
import type { Workspace } from '../workspace.js';
import { diffOf, type Reduction } from './reduction.js';

function rowIn(text = ''): { id?: string; verdict?: string; checkId?: string } | undefined {
  return orUndefined(() => JSON.parse(text) ?? undefined);
}

/** A sign-off is one long line, so it is compared field by field. */
function byField(text = ''): string {
  const row = rowIn(text);
  return row ? JSON.stringify(row, null, 1) : text;
}

/**
 * `signoff` adds files and drops those that are superseded. It never edits one, or drops an issue
 * that stands.
 */
export function signoffReductions(
  { root, projectDir, history }: Workspace,
  changes: Changes,
): Reduction[] {
  const folder = `${projectPrefix(root, projectDir)}${OUTPUTS.signoffs}/`;
  const isVerdict = ({ movedFrom, path: file }: ChangedFile) =>
    (movedFrom ?? file).startsWith(folder) && path.extname(movedFrom ?? file) === '.jsonl';
  return changes.ownFiles.filter(isVerdict).flatMap((file): Reduction[] => {
    const [before, after] = [changes.before(file), changes.after(file)];
    const [old, now] = [rowIn(before), rowIn(after)];
    // A copy that was unreadable is written again by `signoff`.
    if (!old) return [];
    // git takes a dropped sign-off and a similar new one for a move.
    const isGone =
      after === undefined ||
      !isVerdict({ ...file, movedFrom: undefined }) ||
      (file.movedFrom && now?.id !== old.id);
    const diff = diffOf(byField(before), isGone ? '' : byField(after));
    if (!isGone)
      return diff.length > 0
        ? [{ file: file.path, summary: `The sign-off of ${old.checkId} was edited`, diff }]
        : [];
    const isSettled =
      !old.id || history?.verdicts.isReplaced(old.id) || history?.verdicts.isCorrected(old.id);
    if (old.verdict !== 'human:I' || isSettled) return [];
    const shown = diff.filter((line) => /^- +"(verdict|notes)"/.test(line));
    return [
      {
        file: file.movedFrom ?? file.path,
        summary: `The signed-off issue on ${old.checkId} was removed`,
        diff: shown,
      },
    ];
  });
}
