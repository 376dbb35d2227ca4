import { readAnswers } from '../../src/answers/read-text.js';
import { AnswerRecorder } from '../../src/answers/record.js';
import { labelOf, referenceTo } from '../../src/answers/reference.js';
import { writeAnswers } from '../../src/answers/text.js';
import { loadSettings } from '../../src/config/settings.js';
import { Inbox } from '../../src/run/inbox.js';
import { signOff } from '../../src/verdicts/signoff.js';

export const settingsOf = (project) => loadSettings({ cwd: project.dir, env: {} });
export const signOffIn = (project) => signOff(settingsOf(project));

export const openIn = (project) =>
  new Inbox(settingsOf(project)).history.openQuestions().map(({ checkId }) => checkId);

let minutes = 0;

/**
 * Stands in for a review file of the questions that are open now. It gives the text for a judge's
 * `{ checkId: 'issue the note' }`, each later than the last.
 */
export function reviewFileOf(project) {
  const { history } = new Inbox(settingsOf(project));
  const shown = new Map(
    history
      .openQuestions()
      .map((row) => [row.checkId, { reference: referenceTo(history, row), label: labelOf(row) }]),
  );
  return (reviewer, verdicts, pins = []) =>
    writeAnswers({
      reviewer,
      writtenAt: new Date(Date.now() + 60_000 * ++minutes).toISOString(),
      answers: Object.entries(verdicts).map(([checkId, line]) => {
        const [verdict, ...words] = line.split(' ');
        return { ...shown.get(checkId), verdict, notes: words.join(' '), pins };
      }),
    });
}

/** `answer --from` in this process. Gives each answer's result, or the reason for its refusal. */
export async function record(project, text) {
  const inbox = new Inbox(settingsOf(project));
  const recorder = new AnswerRecorder(inbox);
  const receipts = [];
  for (const one of readAnswers(text, 'answers'))
    receipts.push(
      ...(await recorder.record(one, { by: 'person', reviewer: one.reviewer }, { route: 'file' })),
    );
  inbox.close();
  return receipts.map(({ result, reason }) => reason ?? result);
}
