import { isHumanPass, type Row } from '../core/entries.js';
import type { History } from '../ledger/history.js';

/** The ids of the changes that stand passed on this code. An agent's pass counts only where its verdicts are reused. */
export function seenChanges(history: History, code: string, reusesAgents: boolean): Set<string> {
  const counts = (row: Row) =>
    row.code === code && isHumanPass(row) && (row.by === 'person' || reusesAgents) && !history.corrected.has(row.id);
  const passes = [...history.allChecks()].flatMap(({ verdicts }) => [...verdicts.values()].filter(counts));
  return new Set(passes.flatMap((row) => row.comparison?.changes?.map(({ id }) => id) ?? []));
}
