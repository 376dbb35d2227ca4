import { EXIT } from '../../core/exit-codes.js';
import { LIMITS } from '../../core/limits.js';
import { originIn } from '../../core/origin.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command
    .description('answer an open question')
    .argument('<id>', 'the id that `pending` gives, or the check id')
    .argument('<verdict>', "P, I, S or N, or one of the question's own choices")
    .argument('[notes...]', 'what you saw')
    .option('--correct', 'change an answer that was already given, by a new row')
    .option('--agent', 'an agent judged it, not a person')
    .option('--reviewer <name>', 'who judged it')
    .option('--json', 'print JSON')
    .action(
      async (
        id: string,
        verdict: string,
        words: string[],
        flags: { correct?: boolean; agent?: boolean; reviewer?: string; json?: boolean },
      ) => {
        const [{ Inbox }, { reviewerName }] = await Promise.all([
          import('../../run/inbox.js'),
          import('../../system/git.js'),
        ]);
        const settings = await context.settings();
        const notes = words.join(' ');
        const reviewer = flags.reviewer ?? (flags.agent ? null : reviewerName(settings.paths.root));
        const inbox = new Inbox(settings);
        const result =
          Buffer.byteLength(verdict + notes) > LIMITS.responseBytes
            ? { refused: 'The answer is larger than the limit of 64 KB. Shorten the notes.' }
            : await inbox[flags.correct ? 'correct' : 'answer'](id, {
                verdict,
                notes,
                by: flags.agent ? 'agent' : 'person',
                reviewer,
                origin: originIn(context.host, 'command'),
              });
        inbox.close();
        if ('refused' in result) {
          context.exitCode = EXIT.couldNotRun;
          if (flags.json) context.json({ taken: false, error: result.refused });
          else context.stderr.text(`Refused. ${result.refused}`, { paint: context.stderr.c.red });
          return;
        }
        const { checkId, choice, by, warning } = result;
        if (flags.json) return context.json({ taken: true, checkId, verdict: choice, by, warning });
        context.stdout.text(
          `Taken: ${choice} on ${checkId} is recorded${flags.agent ? ", as an agent's verdict" : ''}.`,
        );
        if (warning) context.stderr.warn(warning);
      },
    );
};
