import path from 'node:path';
import { AnswerRecorder, type Receipt } from '../answers/record.js';
import type { WrittenAnswers } from '../answers/text.js';
import { loadSettings } from '../config/settings.js';
import type { Row } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { projectPaths } from '../core/project-paths.js';
import { Inbox } from '../run/inbox.js';
import { writeAtomic } from '../system/files.js';
import { signOff } from '../verdicts/signoff.js';
import type { Comment } from './repository.js';

/** A comment with answers, from someone who may give them. */
export interface Submission {
  comment: Comment;
  login: string;
  texts: WrittenAnswers[];
}

export interface SignedOff {
  receipts: Map<Submission, Receipt[]>;
  recorded: Row[];
}

/**
 * Records the answers under their commenters' logins, and brings signoffs/ up to date. `folder`
 * holds the branch's sign-offs and the artifact's pictures.
 */
export async function signOffAnswers(
  folder: string,
  questions: readonly Row[],
  submissions: readonly Submission[],
): Promise<SignedOff> {
  const settings = { ...loadSettings({ cwd: folder, env: {} }), paths: projectPaths(folder) };
  const lines = questions.map((row) => `${JSON.stringify(row)}\n`);
  writeAtomic(path.join(settings.paths.reports, 'run-gate.jsonl'), lines.join(''));
  const inbox = new Inbox(settings);
  const [damage] = inbox.history.damage;
  if (damage)
    throw new UserError(
      `${damage.file} on the branch cannot be read. It is damaged, or from a later cabinet-verify than the default branch has.`,
    );
  const recorder = new AnswerRecorder(inbox);
  const receipts = new Map<Submission, Receipt[]>();
  for (const submission of submissions) {
    const judge = { by: 'person', reviewer: submission.login } as const;
    const own: Receipt[] = [];
    for (const text of submission.texts)
      own.push(...(await recorder.record(text, judge, { route: 'pull-request' })));
    receipts.set(submission, own);
  }
  inbox.close();
  const { recorded } = recorder;
  // No run here has seen the other checks, so nothing says which of their baselines are in use.
  const checkOf = (row: Row) => `${row.scenario} ${row.checkId}`;
  const answered = new Set(recorded.map(checkOf));
  if (recorded.length > 0) signOff(settings, { keep: (row) => !answered.has(checkOf(row)) });
  return { receipts, recorded };
}
