import { OUTSIDE_SCENARIO } from '../../core/entries.js';
import { shortHash } from '../../core/hash.js';
import type { History } from '../../ledger/history/history.js';
import { type Item, PHASE_NUMBER, type Phase, type Subject, titleOf } from './phases.js';
import { CRITIQUE_TOPIC, type CritiqueRow, type CritiqueRowKind } from './skips.js';

type Named = Pick<Subject, 'taskId' | 'key'>;

function fileOf({ taskId, key = taskId }: Named): string {
  return `critique ${key}`;
}

/** A task's rows, oldest first. */
export function rowsOfTask(history: History, task: Named): CritiqueRow[] {
  return history.rowsOf(CRITIQUE_TOPIC).filter((row) => row.scenarioFile === fileOf(task));
}

/** What each of a critique's rows starts from. */
export function rowOf(
  { taskId, key, checklist }: Subject,
  phase: Phase,
  kind: CritiqueRowKind,
  data: Partial<CritiqueRow['data']> = {},
) {
  return {
    topic: CRITIQUE_TOPIC,
    scenarioFile: fileOf({ taskId, key }),
    scenarioTitle: `Self-critique of ${taskId}, ${titleOf(phase)}`,
    checkId: `SC-${PHASE_NUMBER[phase]}.${kind}`,
    ...OUTSIDE_SCENARIO,
    // The phase is also the context, so that each phase's answers are kept apart.
    context: phase,
    pathHash: '',
    data: { kind, phase, taskId, file: checklist.file, ...data },
    policy: {
      // Whoever mends the code goes through the critique again, and that is often an agent.
      agentMayClear: true,
      issueIsFinal:
        'An issue found in a critique stands until the code changes. Fix it, then run the critique again.',
      withdraws: kind === 'skip' ? 'A self-critique was skipped.' : undefined,
    },
  };
}

/** An answer holds only for the question and severity that it was given on. */
export function hashOf({ question, severity }: Item): string {
  return shortHash(`${severity}\n${question}`);
}
