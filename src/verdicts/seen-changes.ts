import type { Settings } from '../config/settings.js';
import { releasesFirstHand } from '../config/workflow.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { textFacts } from '../core/fact.js';
import { hasOnlySeenChanges, withSeenMarked } from '../core/groups.js';
import { cameThroughAgent } from '../core/origin.js';
import type { Question } from '../core/question.js';
import type { History } from '../ledger/history/history.js';

/**
 * The ids of the changes that stand passed on this code, less those that an I has a pin on. An
 * agent's pass counts only where its verdicts are reused.
 */
export function seenChanges(
  history: History,
  code: Row['code'],
  { config }: Settings,
): Set<string> {
  const standing = history.verdicts.uncorrected().filter((row) => row.changes && row.code === code);
  const counts = (row: Row) =>
    releasesFirstHand(config)
      ? !cameThroughAgent(row)
      : row.by === 'person' || config.reuseAgentVerdicts;
  const passes = standing.filter((row) => isHumanPass(row) && counts(row));
  const seen = new Set(passes.flatMap(({ changes = [] }) => changes.map(({ id }) => id)));
  for (const issue of standing.filter(
    (row) => row.verdict === 'human:I' && !history.verdicts.isReplaced(row.id),
  ))
    for (const { changeId } of issue.pins ?? []) seen.delete(changeId);
  return seen;
}

/** The question with its seen changes marked. It says so if it has no others. */
export function toldOfSeen(question: Question, seen: ReadonlySet<string>): Question {
  const marked = withSeenMarked(question, seen);
  const remark =
    hasOnlySeenChanges(marked) && 'All of its changes have been passed already, on other screens.';
  return { ...marked, facts: [...textFacts(remark), ...marked.facts] };
}
