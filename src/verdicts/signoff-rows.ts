import type { Row } from '../core/entries.js';
import { byOrder, type History } from '../ledger/history.js';
import { looksAmong, verdictsByPlace, wasSeenOn } from '../ledger/looks.js';
import { byFile, readCatalog } from '../scenarios/catalog.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { isOnOtherBranchOnly } from '../system/git.js';
import { allStandingIssues, doubtOn } from './check-verdicts.js';

type RowTest = (row: Row) => boolean;

export interface SignoffRows {
  /** Every standing I, and the valid looks of each of today's checks. Their pictures go with them. */
  standing: Row[];
  /** Other sign-offs, which no verdict of this branch supersedes. They stay as they are. */
  kept: Row[];
  /** Older rows that replaced an I or corrected an answer. What they overturned may be in git, on any branch. */
  overturning: Row[];
  /** Passes that an unreadable line may have overturned. A copy would not carry that doubt. */
  doubted: Row[];
}

/** Whether today's walkthroughs may still ask a row's question. Of a custom step's checks, only a run could say no. */
export function currentCheckTest(projectDir: string): RowTest {
  const files = [...byFile(readCatalog(projectDir).scenarios)];
  const planned = new Map(
    files.map(([file, scenarios]) => [file, scenarios.flatMap((scenario) => plannedChecks(projectDir, scenario))]),
  );
  return (row) => {
    if (!row.scenario) return true;
    const checks = planned.get(row.scenarioFile)?.filter((check) => check.checkId === row.checkId);
    return checks !== undefined && (checks.length === 0 || checks.some((check) => check.pathHash === row.pathHash));
  };
}

/** Whether a verdict was given on another branch. The ledger is shared by all the branches of a work tree. */
export function otherBranchTest(projectDir: string): RowTest {
  const byCommit = new Map<string, boolean>();
  return ({ gitSha }) => {
    if (!byCommit.has(gitSha)) byCommit.set(gitSha, isOnOtherBranchOnly(projectDir, gitSha));
    return byCommit.get(gitSha) === true;
  };
}

/**
 * Sorts one place's verdicts. This branch's look is the one that was seen on today's code, or else the latest that was not
 * given on another branch. It supersedes the sign-offs before it.
 */
function sortOut(history: History, verdicts: Row[], code: string, isForeign: RowTest): { own: Row[]; kept: Row[] } {
  const latest = verdicts
    .filter((row) => !history.corrected.has(row.id))
    .sort(byOrder)
    .at(-1);
  const looks = looksAmong(history, verdicts, code);
  const current = looks.find((look) => wasSeenOn(history, look, code)) ?? looks.find((look) => !isForeign(look));
  const leading = current ?? looks[0];
  const isOwn = (look: Row) =>
    look === leading ||
    (look.gitSha !== 'unknown' && (wasSeenOn(history, look, code) || wasSeenOn(history, look, leading?.code)));
  const isSuperseded = (look: Row) => current !== undefined && byOrder(look, current) < 0;
  return {
    // An I that was replaced under other steps still revokes what came before it here.
    own: [...looks.filter(isOwn), ...(latest?.verdict === 'human:I' ? [latest] : [])],
    kept: looks.filter((look) => !isOwn(look) && history.signedOff.has(look.id) && !isSuperseded(look)),
  };
}

/** The rows that another clone needs in order to decide as this one does. `code` is today's fingerprint. */
export function signoffRows(history: History, code: string, isCurrent: RowTest, isForeign: RowTest): SignoffRows {
  const isWalkthrough = (row: Row) => row.topic === 'walkthrough';
  const isDoubted = (row: Row) => row.verdict !== 'human:I' && doubtOn(history, row) !== undefined;
  const places = [...history.allChecks()].flatMap(verdictsByPlace).map((verdicts) =>
    sortOut(
      history,
      verdicts.filter((row) => isWalkthrough(row) && isCurrent(row)),
      code,
      isForeign,
    ),
  );
  const own = places.flatMap((place) => place.own);
  const trusted = [...own.filter((row) => !isDoubted(row)), ...allStandingIssues(history).filter(isWalkthrough)];
  const standing = new Map(trusted.map((row) => [row.id, row]));
  return {
    standing: [...standing.values()].sort(byOrder),
    kept: places.flatMap((place) => place.kept),
    overturning: history
      .overturningRows()
      .filter((row) => isWalkthrough(row) && !standing.has(row.id) && !isDoubted(row)),
    doubted: own.filter(isDoubted),
  };
}
