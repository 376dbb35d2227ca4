import type { Row } from '../core/entries.js';
import { byOrder, type History } from '../ledger/history.js';
import { byFile, readCatalog } from '../scenarios/catalog.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { allStandingIssues, verdictsOn } from './check-verdicts.js';

export interface SignoffRows {
  /** Every standing I, and the latest verdict on each of today's checks. Their pictures go with them. */
  standing: Row[];
  /** Older rows that replaced an I or corrected an answer. What they overturned may be in git, on any branch. */
  overturning: Row[];
  /** Passes that an unreadable line may have overturned. A copy would not carry that doubt. */
  doubted: Row[];
}

/** Whether today's walkthroughs may still ask a row's question. Of a custom step's checks, only a run could say no. */
function currentCheckTest(projectDir: string): (row: Row) => boolean {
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

/** The rows that another clone needs in order to decide as this one does. */
export function signoffRows(projectDir: string, history: History): SignoffRows {
  const isWalkthrough = (row: Row) => row.topic === 'walkthrough';
  const isCurrent = currentCheckTest(projectDir);
  const isDoubted = (row: Row) => row.verdict !== 'human:I' && verdictsOn(history, row).doubt !== undefined;
  const latest = [...history.allChecks()]
    .flatMap((check) => [...check.verdicts.values()])
    .filter((row) => isWalkthrough(row) && isCurrent(row));
  const trusted = [...allStandingIssues(history).filter(isWalkthrough), ...latest.filter((row) => !isDoubted(row))];
  const standing = new Map(trusted.map((row) => [row.id, row]));
  return {
    standing: [...standing.values()].sort(byOrder),
    overturning: history
      .overturningRows()
      .filter((row) => isWalkthrough(row) && !standing.has(row.id) && !isDoubted(row)),
    doubted: latest.filter(isDoubted),
  };
}
