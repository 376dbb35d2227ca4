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
    .option('--seen <id>', "replace another judge's I: the id that the refusal gave with it")
    .option('--agent', 'an agent judged it, not a person')
    .option('--reviewer <name>', 'who judged it')
    .option('--json', 'print JSON')
    .action(
      async (
        id: string,
        verdict: string,
        words: string[],
        flags: { correct?: boolean; seen?: string; agent?: boolean; reviewer?: string; json?: boolean },
      ) => {
        const [{ Inbox }, { reviewerName }] = await Promise.all([
          import('../../run/inbox.js'),
          import('../../system/git.js'),
        ]);
        const settings = await context.settings();
        const notes = words.join(' ');
        const reviewer = flags.reviewer ?? (flags.agent ? null : reviewerName(settings.paths.root));
        const inbox = new Inbox(settings);
        const by = flags.agent ? 'agent' : 'person';
        const given = {
          verdict,
          notes,
          by,
          reviewer,
          seen: flags.seen,
          origin: originIn(context.host, 'command'),
        } as const;
        const give = async () => {
          if (Buffer.byteLength(verdict + notes) > LIMITS.responseBytes)
            return { refused: 'The answer is larger than the limit of 64 KB. Shorten the notes.' };
          if (verdict.toLowerCase() !== 'retire') return inbox[flags.correct ? 'correct' : 'answer'](id, given);
          const { projectStatus } = await import('../../report/status.js');
          return inbox.retire(id, projectStatus(settings, inbox.history, []).orphanedIssues, given);
        };
        const result = await give();
        inbox.close();
        if ('refused' in result) {
          context.exitCode = EXIT.couldNotRun;
          if (flags.json) context.json({ taken: false, error: result.refused });
          else context.stderr.text(`Refused. ${result.refused}`, { paint: context.stderr.c.red });
          return;
        }
        const { checkId, choice, warning } = result;
        if (flags.json) return context.json({ taken: true, checkId, verdict: choice, by, warning });
        context.stdout.text(
          `Taken: ${choice} on ${checkId} is recorded${flags.agent ? ", as an agent's verdict" : ''}.`,
        );
        if (warning) context.stderr.warn(warning);
      },
    );
};
