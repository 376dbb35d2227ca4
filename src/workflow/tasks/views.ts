import { isUserError } from '../../core/errors.js';
import type { Redact } from '../../core/redact.js';
import { headline, showHeadline } from '../../report/headline.js';
import type { Outcome } from '../../run/outcome.js';
import type { Terminal } from '../../system/terminal.js';
import type { Pass } from './pass.js';
import type { RollbackReport } from './rollback.js';
import { type ListStatus, progressOfTasks, type TaskProgress } from './status.js';
import type { Metrics } from './types.js';

export function showRollback(
  terminal: Terminal,
  { summary, refusals, warnings }: RollbackReport,
): void {
  for (const line of summary) terminal.text(line, { lead: '  ' });
  for (const line of warnings) terminal.text(line, { lead: '  ! ', paint: terminal.c.yellow });
  for (const line of refusals) terminal.text(line, { lead: '  ✗ ', paint: terminal.c.red });
}

function showTasks(
  terminal: Terminal,
  tasks: readonly TaskProgress[],
  redact: Redact = String,
): void {
  const { c } = terminal;
  const paints = {
    completed: c.green,
    failed: c.red,
    skipped: c.yellow,
    blocked: c.yellow,
    in_progress: c.cyan,
    pending: c.dim,
  };
  for (const { id, title, status, remark, parent } of tasks) {
    const name = id === title ? id : `${id}: ${title}`;
    terminal.text(redact(remark ? `${name} (${remark})` : name), {
      lead: `  ${status.replace('_', ' ').padEnd(13)}${parent ? '  ' : ''}`,
      paintLead: paints[status],
    });
  }
}

/** "5 tasks: 2 completed, 3 pending". */
function countTasks(tasks: readonly TaskProgress[]): string {
  const parts = ['completed', 'in_progress', 'failed', 'skipped', 'blocked', 'pending'].flatMap(
    (status) => {
      const count = tasks.filter((task) => task.status === status).length;
      return count > 0 ? `${count} ${status.replace('_', ' ')}` : [];
    },
  );
  return tasks.length === 0 ? 'No tasks.' : `${tasks.length} in all: ${parts.join(', ')}.`;
}

export function showListStatus(
  terminal: Terminal,
  { file, mode, resumesAt, tasks, notices }: ListStatus,
): void {
  terminal.text(`${file} · review ${mode}`, { paint: terminal.c.bold });
  showTasks(terminal, tasks);
  for (const notice of notices) terminal.warn(notice);
  terminal.text(
    countTasks(tasks) + (resumesAt ? ` \`cabinet-verify tasks run\` resumes at ${resumesAt}.` : ''),
  );
}

export function showMetrics(terminal: Terminal, metrics: Metrics): void {
  const figure = (value: number | null, unit = '') =>
    value === null ? 'no data' : `${value}${unit}`;
  const lines: [string, string][] = [
    ['Tasks', figure(metrics.totalTasks)],
    ['Tasks with errors', figure(metrics.tasksWithErrors)],
    ['Detection rate', figure(metrics.detectionRate, '%')],
    ['Errors', figure(metrics.totalErrors)],
    ['Errors per task', figure(metrics.averageErrorsPerTask)],
    ['Caught', figure(metrics.errorsCaught)],
    ['Escaped', figure(metrics.errorsEscaped)],
    ['Catch rate', figure(metrics.catchRate, '%')],
    ['Time to detection', figure(metrics.timeToDetection, ' min')],
  ];
  for (const [label, value] of lines)
    terminal.text(value, { lead: label.padEnd(19), paintLead: terminal.c.dim });
}

/** The tasks that need a word, the count, and the outcome. */
export function showEnding(
  { run, agenda, progress }: Pass,
  { outcome }: Outcome,
  why: string | undefined,
): void {
  const { terminal } = run;
  const { c } = terminal;
  terminal.line();
  try {
    const tasks = progressOfTasks(agenda, run.history, progress);
    showTasks(
      terminal,
      tasks.filter(({ status, remark }) => remark || !['completed', 'pending'].includes(status)),
      run.redact,
    );
    terminal.text(countTasks(tasks), { lead: 'Tasks  ', paintLead: c.dim });
  } catch (error) {
    if (!isUserError(error)) throw error;
    terminal.warn(error.message);
  }
  showHeadline(
    terminal,
    outcome,
    headline(outcome, [why && `${why} The same command resumes from here.`]),
  );
}
