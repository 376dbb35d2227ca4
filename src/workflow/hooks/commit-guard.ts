import path from 'node:path';
import { OUTPUTS } from '../../core/project-paths.js';
import { listSome, shellWord } from '../../core/text.js';
import { statIfPresent } from '../../system/files.js';
import { readStatus } from '../../system/git.js';
import { doneLine, lackOf, nextSteps } from './advice.js';
import type { Work } from './conversation.js';
import type { Commit } from './git-commit.js';
import type { HookCall } from './hook-call.js';
import { neededButLeftOut } from './left-out.js';
import { type ProjectState, progressToCommit } from './progress.js';
import type { Objection } from './record.js';

/** Sign-offs are no part of the fingerprint, so an edit to one would leave the pass standing. */
function signoffsEditedSince({ place: { root, projectDir } }: HookCall, time: number): string[] {
  return readStatus(projectDir, { paths: [`${OUTPUTS.signoffs}/*.jsonl`] })
    .files.flatMap(({ state, file }) => (state.includes('M') ? file : []))
    .filter((file) => (statIfPresent(path.join(root, file))?.mtimeMs ?? 0) > time);
}

/** Why a commit in the call's work tree must wait, if it must. */
export function objectToCommit(
  call: HookCall,
  evidence: ProjectState,
  commit: Commit,
  work: Work | null,
): Objection | undefined {
  const progress = progressToCommit(call, evidence, work);
  const objection = (summary: string, ...advice: string[]): Objection => ({
    rule: 'commit',
    summary,
    advice,
  });
  const { state, row } = progress.standing;
  if (state !== 'passed' || !row) {
    return objection(
      `A commit needs the required gates to have passed. ${lackOf(progress)}`,
      ...nextSteps(call, progress),
      'Once it has passed, commit in a command of its own.',
    );
  }
  const signoffs = signoffsEditedSince(call, Date.parse(row.ts));
  if (signoffs.length > 0)
    return objection(
      `A sign-off was edited after \`done\` passed: ${listSome(signoffs)}.`,
      'Put it back, or run:',
      doneLine(call, progress.taskId),
    );
  const needed = neededButLeftOut(call.place, commit);
  if (needed.length === 0) return undefined;
  const elsewhere = path.relative(call.event.cwd, call.place.root).replaceAll(path.sep, '/');
  return objection(
    `This commit is not the code that \`done\` checked. It leaves out ${listSome(needed.map(({ file, by }) => `${file} (used by ${by})`))}.`,
    'Run this, and commit again:',
    `  git ${elsewhere ? `-C ${shellWord(elsewhere)} ` : ''}add -- ${needed.map(({ file }) => shellWord(file)).join(' ')}`,
  );
}
