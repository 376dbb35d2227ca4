import type { Row, RowOf } from '../../core/entries.js';
import type { History } from '../../ledger/history/history.js';

export const CRITIQUE_TOPIC = 'critique' as const;
export const SKIP_REASON = 'SKIPPED_BY_FLAG';

export type CritiqueRow = RowOf<'critique'>;
export type CritiqueRowKind = CritiqueRow['data']['kind'];

export function isCritiqueRow(row: Row, kind: CritiqueRowKind): boolean {
  return row.topic === CRITIQUE_TOPIC && row.data.kind === kind;
}

export interface CritiqueSkip {
  taskId: string;
  phases: string[];
  at: string;
}

/** The tasks with a phase that was skipped, and has not passed since. Every report shows them. */
export function skippedCritiques(history: History): CritiqueSkip[] {
  const standing = new Map<string, CritiqueRow>();
  for (const row of history.rowsOf(CRITIQUE_TOPIC)) {
    const key = `${row.scenarioFile}\0${row.data.phase}`;
    if (isCritiqueRow(row, 'skip')) standing.set(key, row);
    if (isCritiqueRow(row, 'passed')) standing.delete(key);
  }
  const byTask = new Map<string, CritiqueSkip>();
  for (const { scenarioFile, data, ts } of standing.values()) {
    const phases = [...(byTask.get(scenarioFile)?.phases ?? []), data.phase];
    byTask.set(scenarioFile, { taskId: data.taskId, phases, at: ts });
  }
  return [...byTask.values()];
}

export function describeSkip({ taskId, phases, at }: CritiqueSkip): string {
  return `The self-critique of ${taskId} was skipped on ${at.slice(0, 10)} (${phases.join(' and ')}).`;
}
