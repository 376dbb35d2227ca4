import { Option } from 'commander';
import { EXIT } from '../../core/exit-codes.js';
import { isGroupId } from '../../core/groups.js';
import { LIMITS } from '../../core/limits.js';
import { originIn } from '../../core/origin.js';
import { listSome, plural } from '../../core/text.js';
import { projectStatus } from '../../report/status.js';
import { type GroupResult, Groups } from '../../run/groups.js';
import { Inbox, type Taken } from '../../run/inbox.js';
import { reviewerName } from '../../system/git.js';
import { answerFrom } from '../answer-from.js';
import type { Context, DefineCommand } from '../context.js';

interface Flags {
  from?: string;
  correct?: boolean;
  except?: string[];
  seen?: string;
  agent?: boolean;
  reviewer?: string;
  json?: boolean;
}

function addIds(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((id) => id.trim())];
}

function reportRefusal(context: Context, flags: Flags, error: string, more: object = {}): void {
  context.exitCode = EXIT.couldNotRun;
  if (flags.json) context.json({ taken: false, error, exitCode: context.exitCode, ...more });
  else context.stderr.text(`Refused. ${error}`, { paint: context.stderr.c.red });
}

function sayTaken(context: Context, { choice, by, relayed }: Taken, subject: string): void {
  const whose =
    by === 'agent' ? ", as an agent's verdict" : relayed ? ', as relayed by an agent' : '';
  context.stdout.text(`Taken: ${choice} on ${subject} is recorded${whose}.`);
}

function reportTaken(context: Context, flags: Flags, taken: Taken): void {
  const { checkId, choice, by, relayed, warning } = taken;
  if (flags.json)
    return void context.json({ taken: true, checkId, verdict: choice, by, relayed, warning });
  sayTaken(context, taken, checkId);
  if (warning) context.stderr.warn(warning);
}

/** A member that is refused leaves the others' answers in the ledger. */
function reportGroup(context: Context, flags: Flags, group: string, results: GroupResult): void {
  const taken = results.flatMap((result) => ('refused' in result ? [] : result));
  const refusals = results.flatMap((result) => ('refused' in result ? result : []));
  const [first] = taken;
  const questions = taken.map(({ id }) => id);
  const warning = taken.flatMap((one) => one.warning ?? []).join(' ') || undefined;
  if (first && !flags.json)
    sayTaken(context, first, `${plural(taken.length, 'check')} of ${group}`);
  if (warning && !flags.json) context.stderr.warn(warning);
  if (refusals.length > 0) {
    const error = `${refusals[0]?.refused} Not answered: ${listSome(refusals.map(({ id }) => id))}.`;
    reportRefusal(context, flags, error, { group, questions });
  } else if (flags.json)
    context.json({
      taken: true,
      group,
      questions,
      verdict: first?.choice,
      by: first?.by,
      relayed: first?.relayed,
      warning,
    });
}

async function answer(
  context: Context,
  id: string,
  verdict: string,
  notes: string,
  flags: Flags,
): Promise<void> {
  const settings = await context.settings();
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
    if (isGroupId(id)) {
      if (flags.seen !== undefined)
        return { refused: "--seen names one verdict, so give it with that question's id." };
      return new Groups(settings.paths).answer(inbox, id, given, flags);
    }
    if (flags.except)
      return { refused: `--except leaves members out of a group, and ${id} is no group.` };
    if (verdict.toLowerCase() !== 'retire')
      return inbox[flags.correct ? 'correct' : 'answer'](id, given);
    return inbox.retire(id, projectStatus(settings, inbox.history, []).orphanedIssues, given);
  };
  const result = await give();
  inbox.close();
  if (Array.isArray(result)) reportGroup(context, flags, id, result);
  else if ('refused' in result) reportRefusal(context, flags, result.refused);
  else reportTaken(context, flags, result);
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[id]', 'the id that `pending` gives, or the check id')
    .argument('[verdict]', "P, I, S or N, or one of the question's own choices")
    .argument('[notes...]', 'what you saw')
    .addOption(
      new Option(
        '--from <file>',
        'record the answers from an exported review file; - is stdin',
      ).conflicts(['correct', 'except', 'seen']),
    )
    .option('--correct', 'change an answer that was already given, by a new row')
    .option(
      '--except <ids>',
      "leave these of a group's questions out, with commas between them",
      addIds,
    )
    .option('--seen <id>', "replace another judge's I: the id that the refusal gave with it")
    .option('--agent', 'an agent judged it, not a person')
    .option('--reviewer <name>', 'who judged it')
    .option('--json', 'print JSON')
    .action(
      (id: string | undefined, verdict: string | undefined, words: string[], flags: Flags) => {
        if (flags.from !== undefined)
          return id === undefined
            ? answerFrom(context, flags.from, flags)
            : command.error('error: --from takes no id or verdict beside it');
        if (id === undefined || verdict === undefined)
          return command.error(
            `error: missing required argument '${id === undefined ? 'id' : 'verdict'}'`,
          );
        return answer(context, id, verdict, words.join(' '), flags);
      },
    );
};
