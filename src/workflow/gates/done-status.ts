// Hooks load this file, so it imports only types: the schemas would slow their start.
import type { Row, RowOf } from '../../core/entries.js';
import type { History } from '../../ledger/history/history.js';

export const GATE_TOPIC = 'gate' as const;
/** The check id of the row that closes each `done`. No gate may take this name. */
export const CLOSING_ID = 'done';

/** The check that asks a person about weakened checks. */
export const REDUCTIONS_ID = 'reductions';

/** The `data` of the closing row. */
export type Closing = {
  taskId: string | null;
  type: string;
  /** What the task demanded, so that the next `done` can tell if it demands less. */
  task?: { title: string; type: string; criteria: string[] };
  /** The commit that `--base` named, where that left commits of the work out of the comparison. */
  laterBase?: string;
  /**
   * The required checks that have not passed, with the ledger rows of the deferred questions that
   * each waits for.
   */
  unmet: { name: string; status: string; detail: string; waitsOn?: string[] }[];
};

export interface DoneStatus {
  /**
   * `not-run`: no `done` has ended on this code. `waiting`: only answers are missing. `answered`:
   * those have come, so `done` must run again. `incomplete`: nothing was checked, or a question
   * went unanswered and is not open.
   */
  state: 'passed' | 'failed' | 'waiting' | 'answered' | 'incomplete' | 'not-run';
  unmet: Closing['unmet'];
  /** The deferred rows that still lack an answer. */
  open: Row[];
  /** The closing row. */
  row?: RowOf<'gate'>;
}

/**
 * Where `done` stands on this code, from the ledger alone. With no task id, the latest `done`
 * counts, whatever its task.
 */
export function doneStatus(
  history: History,
  fingerprint: string,
  taskId?: string | null,
): DoneStatus {
  const row = history
    .rowsOf(GATE_TOPIC)
    .findLast(
      (row) =>
        row.checkId === CLOSING_ID &&
        row.code === fingerprint &&
        (!taskId || row.data.taskId === taskId),
    );
  // A result that rests on an answer goes when its judge takes that answer back.
  const isOverruled = history
    .rowsOf(GATE_TOPIC)
    .some(
      (later) =>
        later.corrects &&
        later.code === fingerprint &&
        later.order > (row?.order ?? 0) &&
        (later.verdict === 'human:I' || later.verdict === 'human:S'),
    );
  if (!row || (isOverruled && row.verdict === 'auto:pass'))
    return { state: 'not-run', unmet: [], open: [] };
  const unmet = row.data.unmet ?? [];
  const awaited = new Set(unmet.flatMap((check) => check.waitsOn ?? []));
  const open = history.openQuestions().filter((question) => awaited.has(question.id));
  let state: DoneStatus['state'] = 'incomplete';
  if (row.verdict === 'auto:pass') state = 'passed';
  else if (row.verdict === 'auto:fail') state = 'failed';
  else if (unmet.length > 0 && unmet.every((check) => check.waitsOn?.length))
    state = open.length > 0 ? 'waiting' : 'answered';
  return { state, unmet, open, row };
}
