import { Option } from 'commander';
import { findProjectDir } from '../../config/project-dir.js';
import { projectPaths } from '../../core/project-paths.js';
import { Follower } from '../../run/follow.js';
import { Groups } from '../../run/groups.js';
import { fullForm, shareContext, shortForm } from '../../run/pending-list.js';
import type { DefineCommand } from '../context.js';
import { seconds } from '../options.js';

interface Flags {
  for?: 'person' | 'agent';
  wait?: number;
  json?: boolean;
}

export const define: DefineCommand = (command, context) => {
  command
    .addOption(
      new Option('--for <who>', 'only their questions, in a short form').choices([
        'person',
        'agent',
      ]),
    )
    .option('--wait <seconds>', 'wait this long for a question, or for the run to end', seconds)
    .option('--json', 'print JSON')
    .action(async (flags: Flags) => {
      const paths = projectPaths(findProjectDir(context.host.cwd));
      const news = await new Follower(paths, context.settings).next((flags.wait ?? 0) * 1000);
      // A run waits for its one question, so hiding that would leave the caller waiting too.
      const asked = news.questions.filter(
        (question) => news.running || (flags.for ?? question.for) === question.for,
      );
      const forOthers = news.questions.length - asked.length;
      const groups = new Groups(paths).list(asked);
      const isFull = flags.json && !flags.for;
      const { shared, questions } = shareContext(
        asked,
        isFull ? ['critique'] : ['critique', 'gate'],
      );
      if (isFull)
        return context.json({ ...news, questions: questions.map(fullForm), shared, groups });
      if (flags.json) {
        // A changed screen keeps its group, since the order says what to look at first.
        const telling = groups.filter(
          ({ questions, changes }) => questions.length > 1 || changes.length > 0,
        );
        return context.json({
          ...news,
          questions: questions.map(shortForm),
          shared,
          groups: telling,
          forOthers,
        });
      }
      const { stdout } = context;
      const { showPending } = await import('../../report/pending-view.js');
      showPending(stdout, { questions, shared, groups });
      if (forOthers > 0)
        stdout.line(
          `Not shown: ${forOthers} for the ${flags.for === 'agent' ? 'person' : 'agent'}.`,
        );
      if (news.questions.length > 0) return;
      if (news.running) return stdout.line('A run is under way, and has no question just now.');
      stdout.line('No run is under way, and no question is open.');
      if (news.lastRun?.outcome)
        stdout.text(
          `The last run has ended: ${news.lastRun.outcome} (exit code ${news.lastRun.exitCode}).`,
        );
    });
};
