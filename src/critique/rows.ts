import type { Row } from '../core/entries.js';
import { OUTSIDE_SCENARIO } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import { CRITIQUE_TOPIC, type CritiqueRowKind } from '../freshness/critique-rows.js';
import type { History } from '../ledger/history.js';
import { type Item, PHASE_NUMBER, type Phase, type Subject, titleOf } from './phases.js';

function fileOf(taskId: string): string {
  return `critique ${taskId}`;
}

/** A task's rows, oldest first. */
export function rowsOfTask(history: History, taskId: string): Row[] {
  return history.rowsOf(CRITIQUE_TOPIC).filter((row) => row.scenarioFile === fileOf(taskId));
}

/** What each of a critique's rows starts from. */
export function rowOf({ taskId, checklist }: Subject, phase: Phase, kind: CritiqueRowKind, data: object = {}) {
  return {
    topic: CRITIQUE_TOPIC,
    scenarioFile: fileOf(taskId),
    scenarioTitle: `Self-critique of ${taskId}, ${titleOf(phase)}`,
    checkId: `SC-${PHASE_NUMBER[phase]}.${kind}`,
    ...OUTSIDE_SCENARIO,
    context: phase,
    pathHash: '',
    data: { kind, taskId, file: checklist.file, ...data },
  };
}

/** An answer holds only for the question and severity that it was given on. */
export function hashOf({ question, severity }: Item): string {
  return shortHash(`${severity}\n${question}`);
}
