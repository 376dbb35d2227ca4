import type { DefineCommand } from '../context.js';
import { seconds } from '../options.js';

export const define: DefineCommand = (command, context) => {
  command
    .description('show the questions that wait for an answer')
    .option('--wait <seconds>', 'wait this long for a question, or for the run to end', seconds)
    .option('--json', 'print JSON')
    .action(async (flags: { wait?: number; json?: boolean }) => {
      const [{ Inbox }, { Follower }, { showQuestion }] = await Promise.all([
        import('../../run/inbox.js'),
        import('../../run/follow.js'),
        import('../../verdicts/questions/question-view.js'),
      ]);
      const settings = await context.settings();
      const news = await new Follower(settings.paths, new Inbox(settings)).next((flags.wait ?? 0) * 1000);
      if (flags.json) return context.json(news);
      const { stdout } = context;
      for (const question of news.questions) {
        showQuestion(stdout, question);
        stdout.text(`cabinet-verify answer ${question.id} <${question.choices.join('|')}> [notes]\n`, {
          lead: '    ',
          paint: stdout.c.dim,
        });
      }
      if (news.questions.length > 0) return;
      if (news.running) return stdout.line('A run is under way, and has no question just now.');
      stdout.line('No run is under way, and no question is open.');
      if (news.lastRun?.outcome)
        stdout.text(`The last run has ended: ${news.lastRun.outcome} (exit code ${news.lastRun.exitCode}).`);
    });
};
