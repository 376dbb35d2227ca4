// What the agent and the user are told about a piece of work.
import { oneLine, plural } from '../../core/text.js';
import { CRITIQUE_TOPIC } from '../critique/skips.js';
import { commandLine } from './command-line.js';
import type { HookCall } from './hook-call.js';
import type { Progress } from './progress.js';

const MOST_LINES = 8;
const MOST_CHARS = 300;

/** A short list, whatever the ledger holds. */
export function bullets(lines: readonly string[]): string[] {
  const shown = lines.slice(0, MOST_LINES).map(oneLine);
  const more = lines.length - shown.length;
  const clipped = shown.map((line) =>
    line.length > MOST_CHARS ? `${line.slice(0, MOST_CHARS)}…` : line,
  );
  return [...clipped, ...(more > 0 ? [`and ${more} more`] : [])].map((line) => `- ${line}`);
}

export function runLine({ place, event }: HookCall, ...args: string[]): string {
  return `  ${commandLine(place, event.cwd, args)}`;
}

export function doneLine(call: HookCall, taskId: string | null): string {
  return runLine(call, 'done', ...(taskId ? [taskId] : []), '--defer');
}

function unmetNames({ standing }: Progress): string[] {
  return [
    ...new Set(
      standing.unmet.filter(({ status }) => status !== 'not-asked').map(({ name }) => name),
    ),
  ];
}

/** One sentence on what the work lacks. */
export function lackOf(progress: Progress): string {
  const done = `\`cabinet-verify done${progress.taskId ? ` ${progress.taskId}` : ''}\``;
  const names = unmetNames(progress).join(', ');
  const sentences = {
    'not-run': `${done} has not been run on the code as it now is.`,
    failed: `${done} failed on this code${names && `: ${names}`}.`,
    waiting: `${done} is waiting for answers: ${names}.`,
    answered: `${done} has its answers, and must run again to pass.`,
    incomplete: names
      ? `${done} was left incomplete: ${names}.`
      : `${done} had nothing to check. It needs a gate in qualityGates.`,
    passed: `${done} has passed on this code.`,
  };
  const open = progress.openTasks.length;
  return (
    sentences[progress.standing.state] +
    (open > 0 ? ` The task list has ${plural(open, 'open task')}.` : '')
  );
}

/**
 * The self-critique's open questions, and the command that takes their answers and finishes `done`.
 */
function critiqueSteps(call: HookCall, { standing, taskId }: Progress): string[] {
  const open = standing.open.filter((row) => row.topic === CRITIQUE_TOPIC);
  if (!taskId || open.length === 0 || standing.state === 'failed') return [];
  return [
    'The self-critique is yours to do. Read your change against each item:',
    ...open.map(({ checkId, description }) => `- ${checkId}: ${oneLine(description)}`),
    'Answer P (fine), I (an issue), S (does not apply) or N, each with a note of its own that names a changed file.',
    'Give this command {"<id>": "P what you checked", ...} on stdin:',
    runLine(call, 'done', taskId, '--defer', '--answers', '-'),
  ];
}

function leadIn({ taskId, openTasks }: Progress, failing: boolean): string {
  if (failing) return 'Fix what failed, then run:';
  return openTasks.length > 0 ? `Finish ${taskId}, then run:` : 'Run:';
}

export const ASK_THE_USER =
  'If it leaves questions open for a person, put them to the user and stop. Do not answer for them.';

/** Exactly what the agent must do next. */
export function nextSteps(call: HookCall, progress: Progress): string[] {
  const { standing, taskId, openTasks, forPerson } = progress;
  if (forPerson.length > 0)
    return [
      'Put the open questions to the user. Do not answer for them:',
      runLine(call, 'pending', '--for', 'person'),
    ];
  const failures = standing.unmet
    .filter(({ status }) => status === 'fail')
    .map(({ name, detail }) => `${name}: ${detail}`);
  const unchecked = standing.unmet
    .filter(({ status, waitsOn }) => status === 'unanswered' && !waitsOn?.length)
    .map(({ name, detail }) => `${name}: ${detail}`);
  const tasks = openTasks.map(
    ({ id, title, done }) =>
      `${id}: ${title}${done ? ' (ticked, but `done` has not passed for it)' : ''}`,
  );
  const critique = critiqueSteps(call, progress);
  return [
    ...(failures.length > 0 ? ['Failing:', ...bullets(failures)] : []),
    ...(unchecked.length > 0 ? ['Not checked:', ...bullets(unchecked)] : []),
    ...(tasks.length > 0 ? ['Open tasks:', ...bullets(tasks)] : []),
    ...(critique.length > 0
      ? critique
      : [leadIn(progress, failures.length > 0), doneLine(call, taskId)]),
    ASK_THE_USER,
  ];
}

export function questionsForUser(call: HookCall, { forPerson }: Progress): string {
  return [
    `cabinet-verify: the work is not verified yet. It waits for your answer to ${plural(forPerson.length, 'question')}:`,
    ...bullets(forPerson.map(({ checkId, description }) => `${checkId}: ${description}`)),
    ...(forPerson.some(({ rules }) => rules?.firstHand)
      ? ['No agent can relay your pass here. Answer in the browser, with:', runLine(call, 'review')]
      : [
          'Tell the agent your verdict, or see the questions in full with:',
          runLine(call, 'pending'),
        ]),
  ].join('\n');
}

function phaseOf({ standing, openTasks, forPerson }: Progress, changed: boolean): string {
  if (forPerson.length > 0) return 'WAITING';
  if (standing.state === 'failed') return 'FIX';
  if (standing.state === 'passed' && openTasks.length === 0) return 'COMPLETE';
  return standing.state === 'not-run' && (!changed || openTasks.length > 0)
    ? 'IMPLEMENT'
    : 'VERIFY';
}

/** `changed`: the code is not what it was when the loop began. */
export function navigatorStatus(progress: Progress, changed: boolean): string[] {
  const { standing, openTasks, attempts } = progress;
  const unknown =
    standing.state === 'not-run' ? 'not known: `done` has not been run on this code' : 'nothing';
  return [
    'NAVIGATOR_STATUS',
    `Iteration: ${attempts + 1}`,
    `Phase: ${phaseOf(progress, changed)}`,
    `Still failing: ${unmetNames(progress).join(', ') || unknown}`,
    `Open tasks: ${openTasks.length}${openTasks.length > 0 ? ` (next: ${progress.taskId})` : ''}`,
  ];
}
