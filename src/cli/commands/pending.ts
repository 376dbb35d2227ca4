import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox } from '../../coordinator/inbox.js';
import { readJsonIfValid } from '../../system/files.js';
import type { DefineCommand } from '../context.js';
import { seconds } from '../options.js';

const POLL_MS = 40;
/** A run that was started in the background a moment ago has not taken the lock yet. */
const START_UP_MS = 4000;

async function waitForNews(inbox: Inbox, waitMs: number): Promise<void> {
  const began = performance.now();
  let sawRun = false;
  for (let waited = 0; waited < waitMs; waited = performance.now() - began) {
    const questions = await inbox.withRun((call) => call('pending'));
    if (questions ? questions.length > 0 : sawRun || waited > START_UP_MS) return;
    sawRun ||= questions !== undefined;
    await sleep(POLL_MS);
  }
}

export const define: DefineCommand = (command, context) => {
  command
    .description('show the questions that wait for an answer')
    .option('--wait <seconds>', 'wait this long for a question, or for the run to end', seconds)
    .option('--json', 'print JSON')
    .action(async (flags: { wait?: number; json?: boolean }) => {
      const [{ Inbox }, { showQuestion }] = await Promise.all([
        import('../../coordinator/inbox.js'),
        import('../../ask/question-view.js'),
      ]);
      const settings = await context.settings();
      const inbox = new Inbox(settings);
      await waitForNews(inbox, (flags.wait ?? 0) * 1000);
      const { running, questions } = await inbox.pending();
      const state = running ? (questions.length > 0 ? 'question' : 'working') : 'ended';
      const lastRun = running ? undefined : (readJsonIfValid(settings.paths.lastRun) ?? null);
      if (flags.json) return context.json({ running, state, questions, lastRun });
      const { stdout } = context;
      for (const question of questions) {
        showQuestion(stdout, question);
        stdout.text(`cabinet-verify answer ${question.id} <${question.choices.join('|')}> [notes]\n`, {
          lead: '    ',
          paint: stdout.c.dim,
        });
      }
      if (questions.length === 0)
        stdout.line(
          running
            ? 'A run is under way, and has no question just now.'
            : 'No run is under way, and no question is open.',
        );
    });
};
