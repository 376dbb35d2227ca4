import { isFailure, type Row } from '../../core/entries.js';
import type { History } from '../../ledger/history/history.js';
import { CLOSING_ID, GATE_TOPIC } from '../gates/done-status.js';
import { type TaskEvent, taskEvents } from './records.js';
import type { Metrics } from './types.js';

interface Found {
  task: string;
  minutes: number;
}

const REGRESSION = 'regression';

const taskOf = ({ row }: TaskEvent) => `${row.scenarioFile}\0${row.checkId}`;
const attemptOf = (event: TaskEvent) => `${event.snapshot} ${event.attempt}`;
/** Regression runs a task's criteria again, so both find the same fault. */
const faultOf = (check: string) =>
  check === REGRESSION || check.startsWith('criterion-') ? 'criteria' : check;

function found(event: TaskEvent, at: Row): Found {
  return {
    task: taskOf(event),
    minutes: Math.max(0, Date.parse(at.ts) - Date.parse(event.startedAt)) / 60_000,
  };
}

/**
 * Each failed check of an attempt, once however often it is checked; or else the reviewer's Revise
 * or Back.
 */
function caught(events: readonly TaskEvent[]): Found[] {
  const byAttempt = new Map<string, Map<string, Found>>();
  for (const event of events) {
    const errors = byAttempt.get(attemptOf(event)) ?? new Map<string, Found>();
    byAttempt.set(attemptOf(event), errors);
    if (event.event === 'decided') {
      if (isFailure(event.row) && errors.size === 0) errors.set('review', found(event, event.row));
      continue;
    }
    // A regression is the older task's error.
    for (const [index, { source }] of event.errors
      .filter(({ source }) => source !== REGRESSION)
      .entries()) {
      const key = source === 'command' ? `${source} ${index}` : source;
      if (!errors.has(key)) errors.set(key, found(event, event.row));
    }
  }
  return [...byAttempt.values()].flatMap((errors) => [...errors.values()]);
}

/**
 * Failures of an accepted task that regression or a later `done` found, once each, less those that
 * it was accepted with.
 */
function escaped(events: readonly TaskEvent[], history: History): Found[] {
  const acceptances = events.filter(
    (event) => event.event === 'decided' && event.action === 'continue',
  );
  const escapes = new Map<string, Found>();
  for (const row of history
    .rowsOf(GATE_TOPIC)
    .filter((row) => isFailure(row) && row.checkId !== CLOSING_ID)) {
    const isLaterGate =
      row.data?.required === true && history.runs.get(row.runId)?.start.command !== 'tasks';
    const id = row.data?.regressedTaskId ?? (isLaterGate && row.data?.taskId);
    const latest = events.findLast(
      (event) => event.row.checkId === id && event.row.order < row.order,
    );
    if (!latest || !acceptances.includes(latest)) continue;
    const checked = events.findLast(
      (event) => event.event === 'checked' && attemptOf(event) === attemptOf(latest),
    );
    const known =
      checked?.event === 'checked'
        ? checked.errors.filter(({ source }) => source !== REGRESSION)
        : [];
    const key = `${latest.row.id} ${faultOf(row.checkId)}`;
    if (!escapes.has(key) && !known.some(({ source }) => faultOf(source) === faultOf(row.checkId)))
      escapes.set(key, found(latest, row));
  }
  return [...escapes.values()];
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : Math.round((part / whole) * 100) / 100;
}

export function metricsOf(history: History): Metrics {
  const events = taskEvents(history);
  const [early, late] = [caught(events), escaped(events, history)];
  const errors = [...early, ...late];
  const totalTasks = new Set(events.filter(({ event }) => event === 'checked').map(taskOf)).size;
  const tasksWithErrors = new Set(errors.map(({ task }) => task)).size;
  const minutes = errors.reduce((sum, error) => sum + error.minutes, 0);
  return {
    totalTasks,
    tasksWithErrors,
    totalErrors: errors.length,
    detectionRate: ratio(tasksWithErrors * 100, totalTasks),
    averageErrorsPerTask: ratio(errors.length, totalTasks),
    errorsCaught: early.length,
    errorsEscaped: late.length,
    catchRate: ratio(early.length * 100, errors.length),
    timeToDetection: ratio(minutes, errors.length),
  };
}
