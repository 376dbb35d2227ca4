import { messageOf } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { redactor } from '../../core/redact.js';
import { clipMiddle, duration, oneLine, uncoloured } from '../../core/text.js';
import type { Run } from '../../run/run.js';
import { runCommand } from '../../system/subprocess.js';
import { whenAborted } from '../../system/waiting.js';
import type { ListedTask } from '../task-list/task.js';
import { publicTask } from './agenda.js';
import type { AttemptProblem } from './checkpoint.js';
import type { Execute, ExecuteContext } from './types.js';

export interface Execution {
  findings: AttemptProblem[];
  output: string;
}

interface Assignment {
  run: Run;
  task: ListedTask;
  cwd: string;
  timeoutMs: number;
  context: Omit<ExecuteContext, 'signal'>;
}

/** The system limits the size of a variable. The JSON has the whole title. */
const MOST_TITLE_CHARS = 1000;
const SHORTEST_SECRET_LINE = 8;

export const commandFailure = (message: string): AttemptProblem => ({
  source: 'command',
  message,
  severity: 'error',
});
const timedOut = (assignment: Assignment) =>
  commandFailure(`The task was stopped after ${duration(assignment.timeoutMs)}. See --timeout.`);

/**
 * Shows a command's output as it comes. It goes by whole lines, so that no secret slips through in
 * two halves.
 */
function echo({ terminal, settings }: Run) {
  const secretLines = settings.secrets.flatMap((secret) => secret.split(/\r?\n/));
  const redact = redactor([
    ...settings.secrets,
    ...secretLines.filter((line) => line.length >= SHORTEST_SECRET_LINE),
  ]);
  const unended = { stdout: '', stderr: '' };
  const show = (line: string) =>
    terminal.text(redact(uncoloured(line)).trimEnd(), { lead: '  │ ', paintLead: terminal.c.dim });
  return {
    write(text: string, stream: 'stdout' | 'stderr') {
      const lines = (unended[stream] + text).split(/\r*\n|\r+(?=[^\r\n])/);
      unended[stream] = clipMiddle(lines.pop() ?? '', LIMITS.outputEdgeBytes).replaceAll('\n', ' ');
      for (const line of lines) show(line);
    },
    flush() {
      for (const line of Object.values(unended)) if (line) show(line);
    },
  };
}

async function runShellLine(command: string, assignment: Assignment): Promise<Execution> {
  const { run, task, context } = assignment;
  const shown = echo(run);
  const { type, criteria } = task;
  const result = await runCommand(command, {
    cwd: assignment.cwd,
    env: {
      ...run.childEnv,
      CABINET_VERIFY_TASK_ID: oneLine(task.id),
      CABINET_VERIFY_TASK_TITLE: oneLine(task.title).slice(0, MOST_TITLE_CHARS),
      CABINET_VERIFY_TASK_REVISION: (context.revision ?? '').replaceAll('\0', ''),
    },
    input: `${JSON.stringify({ ...publicTask(task, 'in_progress'), type, criteria, ...context })}\n`,
    timeoutMs: assignment.timeoutMs,
    signal: run.stopped,
    onOutput: shown.write,
  });
  shown.flush();
  const output = uncoloured(result.output);
  if (result.exitCode === 0) return { findings: [], output };
  const ending =
    result.exitCode === null ? 'was ended by a signal' : `exited with ${result.exitCode}`;
  return {
    findings: [result.timedOut ? timedOut(assignment) : commandFailure(`The command ${ending}.`)],
    output,
  };
}

async function callFunction(execute: Execute, assignment: Assignment): Promise<Execution> {
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), assignment.timeoutMs);
  const signal = AbortSignal.any([assignment.run.stopped, timeUp.signal]);
  try {
    const reported = await Promise.race([
      execute(publicTask(assignment.task, 'in_progress'), { ...assignment.context, signal }),
      whenAborted(signal),
    ]);
    if (timeUp.signal.aborted) return { findings: [timedOut(assignment)], output: '' };
    const { success = true, errors = [], output = '' } = reported ?? {};
    const findings = errors.map(
      ({ message, severity }): AttemptProblem => ({
        ...commandFailure(String(message)),
        severity: severity === 'warning' ? 'warning' : 'error',
      }),
    );
    if (!success && !findings.some(({ severity }) => severity === 'error'))
      findings.push(commandFailure('The task reported that it failed.'));
    return { findings, output: clipMiddle(String(output), LIMITS.outputEdgeBytes) };
  } catch (error) {
    return { findings: [commandFailure(messageOf(error))], output: '' };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Carries a task out. The task reaches a shell line on stdin and in variables, never as part of the
 * line.
 */
export function execute(how: string | Execute, assignment: Assignment): Promise<Execution> {
  return typeof how === 'string' ? runShellLine(how, assignment) : callFunction(how, assignment);
}
