import type { Settings } from '../config/settings.js';
import { releasesFirstHand } from '../config/workflow.js';
import { type Ruling, seenAfter, withSeenMarked } from '../core/causes.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { textFacts } from '../core/fact.js';
import { hasOnlySeenChanges } from '../core/groups.js';
import { cameThroughAgent } from '../core/origin.js';
import type { Question } from '../core/question.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import { askingRowId } from './unseen-verdicts.js';

/** The passes that the latest runs reuse, and that no sign-off holds yet. */
export function reusedPassesOfRelease(history: History): Row[] {
  return history.attempts
    .all()
    .flatMap(({ rows }) => rows)
    .flatMap((row) => history.verdicts.on(row)?.verdicts.get(row.reuses ?? '') ?? [])
    .filter(({ id }) => !history.signedOff.has(id));
}

/**
 * The keys of the causes that stand passed in this release: on this code, or on a screen that is
 * as it was then. An agent's pass counts only where its verdicts are reused.
 */
export function seenChanges(
  history: History,
  code: Row['code'],
  { config }: Settings,
): Set<string> {
  const reused = new Set(reusedPassesOfRelease(history).map(({ id }) => id));
  const standing = history.verdicts
    .uncorrected()
    .filter((row) => row.changes && (row.code === code || reused.has(row.id)))
    .sort(byOrder);
  const isIssue = (row: Row) => history.verdicts.isStandingIssue(row);
  const disputed = new Set(standing.filter(isIssue).map(askingRowId));
  const counts = (row: Row) =>
    releasesFirstHand(config)
      ? !cameThroughAgent(row)
      : row.by === 'person' || config.reuseAgentVerdicts;
  return seenAfter(
    standing.flatMap((row): Ruling[] => {
      const { changes, pins = [] } = row;
      if (isIssue(row))
        return [{ changes, isPass: false, pinned: pins.map(({ changeId }) => changeId) }];
      const isPass = isHumanPass(row) && counts(row) && !disputed.has(askingRowId(row));
      return isPass ? [{ changes, isPass }] : [];
    }),
  );
}

/** The question with its seen changes marked. It says so if it has no others. */
export function toldOfSeen(question: Question, seen: ReadonlySet<string>): Question {
  const marked = withSeenMarked(question, seen);
  const remark =
    hasOnlySeenChanges(marked) && 'All of its changes have been passed already, on other screens.';
  return { ...marked, facts: [...textFacts(remark), ...marked.facts] };
}
