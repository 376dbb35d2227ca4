import { isUnjudged, type Row } from '../../core/entries.js';
import { systemOf } from '../../core/evidence.js';
import { byOrder } from '../order.js';
import type { AttemptIndex } from './attempts.js';

type Placed = Pick<Row, 'scenarioFile' | 'checkId' | 'scenario' | 'pathHash'>;

function stepOf(row: Placed): string {
  return `${row.scenarioFile}\0${row.checkId}\0${row.scenario && `${row.scenario} ${row.pathHash}`}`;
}

/** Where a question is asked: at a step, on an operating system. */
function placeOf(row: Placed, system: string): string {
  return `${stepOf(row)}\0${system}`;
}

/**
 * Whether a later attempt at the scenario, on the same system, makes a deferred question out of
 * date.
 */
function isOvertaken(row: Row, attempts: AttemptIndex): boolean {
  const { rows = [], end } = attempts.otherThanThatOf(row) ?? {};
  if (rows.some((later) => systemOf(later) && systemOf(row) && systemOf(later) !== systemOf(row)))
    return false;
  const isAskedAgain = rows.some(
    (later) => later.checkId === row.checkId && later.open && later.order > row.order,
  );
  // An attempt that passed over the question, as a smoke run does, has not settled it.
  const wasPassedOver = rows.some((later) => isUnjudged(later) && stepOf(later) === stepOf(row));
  return isAskedAgain || (end?.ranToEnd === true && end.order > row.order && !wasPassedOver);
}

/** The latest deferred question at each place. */
export class DeferredIndex {
  private readonly byPlace = new Map<string, Row>();
  private readonly byId = new Map<string, Row>();
  /** For each place: the order of the latest verdict or reuse that a run recorded there. */
  private readonly settledAt = new Map<string, number>();
  private readonly reopened = new Set<string>();

  add(row: Row): void {
    const held = this.byPlace.get(placeOf(row, systemOf(row)));
    if (!held || byOrder(held, row) < 0) this.put(row);
  }

  /** Makes this the current question at its place, whatever runs came after it. */
  reopen(row: Row): void {
    this.put(row);
    this.reopened.add(row.id);
  }

  /** Notes that a run got or reused a verdict, which ends any earlier question at that place. */
  settle(row: Placed & Pick<Row, 'order'>, system: string): void {
    const place = placeOf(row, system);
    this.settledAt.set(place, Math.max(row.order, this.settledAt.get(place) ?? 0));
  }

  /** The deferred row with this id, unless its question has been deferred again since. */
  get(rowId: string | undefined): Row | undefined {
    return this.byId.get(rowId ?? '');
  }

  all(): Row[] {
    return [...this.byPlace.values()];
  }

  /** Those that no later run has overtaken, answered or not. */
  current(attempts: AttemptIndex): Row[] {
    const isSettled = (row: Row) =>
      (this.settledAt.get(placeOf(row, systemOf(row))) ?? 0) > row.order;
    return this.all().filter(
      (row) => this.reopened.has(row.id) || (!isSettled(row) && !isOvertaken(row, attempts)),
    );
  }

  private put(row: Row): void {
    const place = placeOf(row, systemOf(row));
    this.byId.delete(this.byPlace.get(place)?.id ?? '');
    this.byId.set(row.id, row);
    this.byPlace.set(place, row);
  }
}
