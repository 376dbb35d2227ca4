import type { DefineCommand } from '../context.js';
import { seconds } from '../options.js';

export const define: DefineCommand = (command, context) => {
  command
    .description('show the questions that wait for an answer')
    .option('--wait <seconds>', 'wait this long for a question, or for the run to end', seconds)
    .option('--json', 'print JSON')
    .action(async (flags: { wait?: number; json?: boolean }) => {
      const [{ Inbox }, { Follower }, { Groups }, { showQuestion }, { showGroup }] = await Promise.all([
        import('../../run/inbox.js'),
        import('../../run/follow.js'),
        import('../../run/groups.js'),
        import('../../verdicts/questions/question-view.js'),
        import('../../report/group-view.js'),
      ]);
      const settings = await context.settings();
      const inbox = new Inbox(settings);
      const news = await new Follower(settings.paths, inbox).next((flags.wait ?? 0) * 1000);
      const groups = new Groups(settings.paths, inbox).list(news.questions);
      if (flags.json) return context.json({ ...news, groups });
      const { stdout } = context;
      const byId = new Map(news.questions.map((question) => [question.id, question]));
      for (const group of groups) {
        const members = group.questions.flatMap((id) => byId.get(id) ?? []);
        const [first] = members;
        if (members.length > 1) showGroup(stdout, group, members);
        else if (first) showQuestion(stdout, first);
        const except = members.length > 1 ? ' [--except <ids>]' : '';
        stdout.text(`cabinet-verify answer ${group.id} <${first?.choices.join('|')}> [notes]${except}\n`, {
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
