import type { Row } from '../core/entries.js';
import type { History } from '../ledger/history.js';

export const CRITIQUE_TOPIC = 'critique';
export const SKIP_REASON = 'SKIPPED_BY_FLAG';

/** What a critique's row is about. Its `context` is the phase. */
export type CritiqueRowKind = 'item' | 'halt' | 'tests' | 'passed' | 'skip';

export function isCritiqueRow(row: Row, kind: CritiqueRowKind): boolean {
  return row.topic === CRITIQUE_TOPIC && row.data?.kind === kind;
}

export interface CritiqueSkip {
  taskId: string;
  phases: string[];
  at: string;
}

/** The tasks with a phase that was skipped, and has not passed since. Every report shows them. */
export function skippedCritiques(history: History): CritiqueSkip[] {
  const standing = new Map<string, Row>();
  for (const row of history.rowsOf(CRITIQUE_TOPIC)) {
    const key = `${row.scenarioFile}\0${row.context}`;
    if (isCritiqueRow(row, 'skip')) standing.set(key, row);
    if (isCritiqueRow(row, 'passed')) standing.delete(key);
  }
  const byTask = new Map<string, CritiqueSkip>();
  for (const { scenarioFile, context, data, ts } of standing.values()) {
    const phases = [...(byTask.get(scenarioFile)?.phases ?? []), context];
    byTask.set(scenarioFile, { taskId: String(data?.taskId), phases, at: ts });
  }
  return [...byTask.values()];
}

export function describeSkip({ taskId, phases, at }: CritiqueSkip): string {
  return `The self-critique of ${taskId} was skipped on ${at.slice(0, 10)} (${phases.join(' and ')}).`;
}
