import type { Row } from '../core/entries.js';

type Ordered = Pick<Row, 'order' | 'id'>;

/** Oldest first. */
export function byOrder(a: Ordered, b: Ordered): number {
  return a.order - b.order || (a.id < b.id ? -1 : Number(a.id > b.id));
}

export function latestOf<T extends Ordered>(rows: readonly T[]): T | undefined {
  return rows.toSorted(byOrder).at(-1);
}

/** Stores a row under a key, unless a later one is there. */
export function keepLatest<T extends Ordered>(rows: Map<string, T>, key: string, row: T): void {
  const held = rows.get(key);
  if (!held || byOrder(held, row) < 0) rows.set(key, row);
}
