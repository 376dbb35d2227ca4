import type { Row } from '../core/entries.js';
import type { Reason } from '../core/reason.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import { byFile, type Catalog } from '../scenarios/catalog.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { codedScenarioOf } from '../scenarios/coded.js';
import { isOnOtherBranchOnly } from '../system/git.js';
import {
  baselinesAmong,
  leadingAmong,
  takesPlaceOf,
  verdictsByPlace,
  wasSeenOn,
} from './baselines.js';
import { allStandingIssues } from './check-verdicts.js';
import { presenceIn } from './coded-tests.js';
import { currentScenarios } from './current-scenarios.js';
import { objectionsIfUnchanged, type Policy, REPORTING } from './decide.js';
import { holdsOnlyResults } from './merged-runs.js';
import { verdictsBeside } from './other-judges.js';
import { latestReleaseVerdicts } from './release.js';

type RowTest = (row: Row) => boolean;

interface Project {
  /** Today's walkthroughs may still ask the row's question. */
  isCurrent: RowTest;
  /** Its file still has the check, but the steps before it have changed. */
  isEdited: RowTest;
  isForeign: RowTest;
  policy: Policy;
}

export interface SignoffRows {
  /** Every standing I, and the baselines of each of today's checks. Their pictures go with them. */
  standing: Row[];
  /** Other sign-offs, which no verdict of this branch supersedes. They stay as they are. */
  kept: Row[];
  /**
   * Older rows that replaced an I or corrected an answer. What they overturned may be in git, on
   * any branch. Also the passes with notes that another judge overruled, and the
   * rest of `release`.
   */
  overturning: Row[];
  /** The verdicts that the reports tell the latest release by. Their cut-outs go with them. */
  release: Row[];
  /** Passes that an unreadable line may have overturned. A copy would not carry that doubt. */
  doubted: Row[];
  /** For each check whose latest sign-off a release gate will not reuse: why. */
  refusals: Reason[];
}

/** CI is waiting for this verdict, whatever is checked out here. */
function answersMergedRun(history: History, row: Row): boolean {
  return history.mergedQuestions.has(row.answers ?? '');
}

/** Compares rows with today's walkthroughs. Only a run could say that a custom step's check is gone. */
export function compareWithWalkthroughs(
  projectDir: string,
  history: History,
  catalog: Catalog,
): Pick<Project, 'isCurrent' | 'isEdited'> {
  if (holdsOnlyResults(projectDir)) return { isCurrent: () => true, isEdited: () => false };
  const files = [...byFile(currentScenarios(projectDir, history, catalog))];
  const planned = new Map(
    files.map(([file, scenarios]) => [
      file,
      scenarios.flatMap((scenario) => plannedChecks(projectDir, scenario)),
    ]),
  );
  const checksOf = (row: Row) =>
    planned.get(row.scenarioFile)?.filter((check) => check.checkId === row.checkId);
  const presenceOf = presenceIn(projectDir, history);
  const isCurrent = (row: Row) => {
    if (!row.scenario || answersMergedRun(history, row)) return true;
    // A skipped test keeps its sign-offs, and so does one of a project that only CI has.
    const test = codedScenarioOf(row);
    if (test) return presenceOf(test) !== 'gone';
    const checks = checksOf(row);
    return (
      checks !== undefined &&
      (checks.length === 0 || checks.some((check) => check.pathHash === row.pathHash))
    );
  };
  const isEdited = (row: Row) => !isCurrent(row) && Boolean(checksOf(row)?.length);
  return { isCurrent, isEdited };
}

/**
 * Whether a verdict was given on another branch. The ledger is shared by all the branches of a work
 * tree.
 */
export function otherBranchTest(projectDir: string): RowTest {
  const byCommit = new Map<string, boolean>();
  return ({ gitSha }) => {
    if (!byCommit.has(gitSha)) byCommit.set(gitSha, isOnOtherBranchOnly(projectDir, gitSha));
    return byCommit.get(gitSha) === true;
  };
}

/**
 * Sorts one place's verdicts. This branch's baseline is the one that was seen on today's code, or
 * else the latest that was not given on another branch. It supersedes the sign-offs before it whose
 * place it takes.
 */
function sortOut(
  history: History,
  verdicts: Row[],
  code: string,
  { isForeign, policy }: Project,
): { own: Row[]; kept: Row[]; reused: Row[]; refusals: Reason[] } {
  const latest = leadingAmong(
    verdicts.filter((row) => !history.verdicts.isCorrected(row.id)).sort((a, b) => byOrder(b, a)),
  );
  const baselines = baselinesAmong(history, verdicts, code);
  const current = [
    ...baselines.filter((baseline) => wasSeenOn(history, baseline, code)),
    ...baselines.filter((baseline) => !isForeign(baseline)),
  ];
  const leading = leadingAmong([...new Set([...current, ...baselines])]);
  const isOnLeadingCode = (baseline: Row) =>
    leading.some((one) => takesPlaceOf(one, baseline) && wasSeenOn(history, baseline, one.code));
  const isOwn = (baseline: Row) =>
    leading.includes(baseline) ||
    (leadingAmong(baselines).includes(baseline) && answersMergedRun(history, baseline)) ||
    (baseline.gitSha !== 'unknown' &&
      (wasSeenOn(history, baseline, code) || isOnLeadingCode(baseline)));
  const objectionsTo = (row: Row, skips = false) =>
    objectionsIfUnchanged(history, row, { issues: [], baselines }, { ...policy, skips });
  // A verdict that is not reused must not cost a person's baseline its place.
  const isReused = (row: Row) => objectionsTo(row).length === 0;
  // A release gate also takes a person's skip.
  const holding = baselines.filter((row) => objectionsTo(row, true).length === 0);
  const isSuperseded = (baseline: Row) =>
    leading.some(
      (one) =>
        current.includes(one) &&
        takesPlaceOf(one, baseline) &&
        byOrder(baseline, one) < 0 &&
        (isReused(one) || !isReused(baseline)),
    );
  return {
    // An I that was replaced under other steps still revokes what came before it here.
    own: [...baselines.filter(isOwn), ...latest.filter(({ verdict }) => verdict === 'human:I')],
    kept: baselines.filter(
      (baseline) =>
        !isOwn(baseline) && history.signedOff.has(baseline.id) && !isSuperseded(baseline),
    ),
    reused: baselines.filter(isReused),
    refusals: leading
      .filter((row) => !holding.some((one) => wasSeenOn(history, one, row.code)))
      .flatMap((row) => objectionsTo(row, true).findLast((why) => why !== 'damaged-ledger') ?? []),
  };
}

/**
 * The sign-offs of checks whose steps have changed. Each stays until its check has a pass that runs
 * reuse, since the edit may be undone.
 */
function editedSignoffs(history: History, reused: Row[], { isEdited }: Project): Row[] {
  const isPassedAgain = (row: Row) =>
    reused.some(
      (pass) =>
        pass.scenarioFile === row.scenarioFile &&
        pass.checkId === row.checkId &&
        (pass.scenario === row.scenario || history.goneScenarios.has(row.scenario)),
    );
  return history.verdicts
    .allChecks()
    .flatMap(verdictsByPlace)
    .flatMap((verdicts) => baselinesAmong(history, verdicts.filter(isEdited)))
    .filter((row) => history.signedOff.has(row.id) && !isPassedAgain(row));
}

/**
 * The rows that another clone needs in order to decide as this one does. `code` is today's
 * fingerprint.
 */
export function signoffRows(history: History, code: string, project: Project): SignoffRows {
  const isWalkthrough = (row: Row) => row.topic === 'walkthrough';
  const isDoubted = (row: Row) =>
    row.verdict !== 'human:I' &&
    objectionsIfUnchanged(history, row, { issues: [], baselines: [row] }, REPORTING).includes(
      'damaged-ledger',
    );
  const places = history.verdicts
    .allChecks()
    .flatMap(verdictsByPlace)
    .map((verdicts) =>
      sortOut(
        history,
        verdicts.filter((row) => isWalkthrough(row) && project.isCurrent(row)),
        code,
        project,
      ),
    );
  const edited = editedSignoffs(
    history,
    places.flatMap((place) => place.reused),
    project,
  );
  const own = places.flatMap((place) => place.own);
  const trusted = [
    ...own.filter((row) => !isDoubted(row)),
    ...allStandingIssues(history).filter(isWalkthrough),
  ];
  const beside = trusted
    .flatMap((row) => verdictsBeside(history, row))
    .filter((row) => !isDoubted(row));
  const isOverruled = ({ id }: Row) => history.verdicts.isCorrected(id);
  const standing = new Map(
    [...trusted, ...beside.filter((row) => !isOverruled(row))].map((row) => [row.id, row]),
  );
  const release = latestReleaseVerdicts(history, project.isForeign).filter(project.isCurrent);
  return {
    release,
    standing: [...standing.values()].sort(byOrder),
    kept: [...places.flatMap((place) => place.kept), ...edited],
    overturning: [...new Set([...history.verdicts.overturning(), ...beside, ...release])].filter(
      (row) => isWalkthrough(row) && !standing.has(row.id) && !isDoubted(row),
    ),
    doubted: own.filter(isDoubted),
    refusals: places.flatMap((place) => place.refusals),
  };
}
