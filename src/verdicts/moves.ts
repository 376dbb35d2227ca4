// The ledger names a check as it was written when it was judged. Here its rows are matched with
// today's walkthroughs, so that no verdict is lost to a renamed file, a moved scenario or an
// inserted question. Nothing of this is stored.

import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import { isUserError } from '../core/errors.js';
import type { Scenario } from '../core/scenario.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import type { History } from '../ledger/history/history.js';
import { loadHistory } from '../ledger/load.js';
import { type Catalog, readValidFiles } from '../scenarios/catalog.js';
import { codedScenarioOf } from '../scenarios/coded.js';
import { suiteIn } from '../scenarios/playwright-suite.js';
import { walkthroughFiles } from '../scenarios/sources.js';
import { stepAtAnchor } from './anchor.js';
import { allStandingIssues } from './check-verdicts.js';
import { type Asking, successorsOfTests } from './coded-tests.js';
import { likeliestIn, successorAmong } from './likeness.js';
import { holdsOnlyResults, latestMerge } from './merged-runs.js';

/** Today's walkthroughs. */
export interface Walkthroughs {
  projectDir: string;
  scenarios: readonly Scenario[];
  /**
   * The file is there, but we do not know what it holds: it is not valid, or lies outside the usual
   * folders.
   */
  isUnread(file: string): boolean;
  /** The file's rows keep their names, whatever it holds today. */
  staysAsAsked?(file: string): boolean;
}

/** 0.2 rows have no scenario key. */
function keyOf(row: Pick<Row, 'scenario' | 'scenarioFile'> & { scenarioTitle?: string }): string {
  return row.scenario || `${row.scenarioFile}\0${row.scenarioTitle}`;
}

function followScenarios(history: History, rows: readonly Row[], today: Walkthroughs): void {
  const keys = new Set(today.scenarios.map(({ key }) => key));
  const files = new Set(today.scenarios.map(({ file }) => file));
  const judged = groupBy(rows, keyOf);
  const successors = new Map<string, Scenario>();
  let likeliest: ReturnType<typeof likeliestIn> | undefined;
  for (const [key, own] of judged) {
    const { scenario, scenarioFile } = own[0] as Row;
    if (
      (scenario ? keys.has(key) : files.has(scenarioFile)) ||
      today.isUnread(scenarioFile) ||
      today.staysAsAsked?.(scenarioFile)
    )
      continue;
    likeliest ??= likeliestIn(today.scenarios, judged);
    const successor = successorAmong(likeliest(own), own);
    if (successor) successors.set(key, successor);
    else if (scenario) history.goneScenarios.add(key);
  }
  moveRows(history, successors);
}

/** `successors` has, by an old scenario's key, the scenario that it has become. */
function moveRows(history: History, successors: ReadonlyMap<string, Scenario>): void {
  if (successors.size === 0) return;
  history.rename((entry) => {
    const now = successors.get(keyOf(entry));
    if (!now) return entry;
    // A test's one step is its title.
    const step = now.isCoded && 'pathHash' in entry && { pathHash: now.stepsHash };
    const renamed = {
      ...entry,
      ...step,
      scenarioFile: now.file,
      scenario: entry.scenario && now.key,
    };
    if (!('scenarioTitle' in entry)) return renamed;
    const { open } = entry as Partial<Row>;
    const asker = open?.scenario && {
      open: { ...open, scenario: { ...open.scenario, file: now.file } },
    };
    return { ...renamed, scenarioTitle: now.name, ...asker };
  });
}

/**
 * A flow numbers the questions that have the same words, so an inserted one shifts the ids of those
 * after it.
 */
const withoutNumber = (checkId: string) => checkId.replace(/-\d+$/, '');

function followQuestions(history: History, { scenarios }: Walkthroughs): void {
  const byKey = new Map(scenarios.map((scenario) => [scenario.key, scenario]));
  for (const issue of allStandingIssues(history)) {
    const scenario = byKey.get(issue.scenario);
    if (
      !scenario ||
      !issue.anchor ||
      scenario.steps.some((step) => step.pathHash === issue.pathHash)
    )
      continue;
    const isNamesake = (checkId: string) =>
      scenario.flow
        ? withoutNumber(checkId) === withoutNumber(issue.checkId)
        : checkId === issue.checkId;
    const namesakes = scenario.steps.filter(
      ({ checkId, check }) =>
        check?.kind === 'human' &&
        isNamesake(checkId) &&
        check.argument.includes(issue.description),
    );
    const step =
      namesakes.length > 1 || namesakes[0]?.checkId !== issue.checkId
        ? stepAtAnchor(scenario, namesakes, issue.anchor)
        : undefined;
    if (step) history.verdicts.moveIssue(issue, step);
  }
}

/** Files the rows of renamed and moved tests under today's names. */
export function followTests(
  history: History,
  projectDir: string,
  { asking, staysAsAsked }: { asking?: Asking } & Pick<Walkthroughs, 'staysAsAsked'> = {},
): void {
  const successors = new Map<string, Scenario>();
  for (const [{ key, file }, successor] of successorsOfTests(projectDir, history, asking)) {
    if (staysAsAsked?.(file)) continue;
    if (successor) successors.set(key, successor);
    else history.goneScenarios.add(key);
  }
  moveRows(history, successors);
}

/** Files the history's rows under today's names. */
export function followMoves(history: History, read: () => Walkthroughs): void {
  const rows = history
    .judgedRows()
    .filter((row) => row.topic === 'walkthrough' && (row.scenario || isFrom02(row)));
  if (rows.length === 0) return;
  const today = read();
  // A folder that only collects other folders' runs has no walkthroughs to compare them with.
  if (today.scenarios.length === 0 && history.hasMerged() && !suiteIn(today.projectDir)) return;
  const written = rows.filter((row) => !codedScenarioOf(row));
  followScenarios(history, written, today);
  if (written.length < rows.length) followTests(history, today.projectDir, today);
  followQuestions(history, today);
}

/**
 * `known` holds files that have been read already. A file that is not valid is for `run` and `list`
 * to report.
 */
export function readWalkthroughs(projectDir: string, known?: Catalog): Walkthroughs {
  const read = new Set(known?.sources.map(({ file }) => file));
  const scenarios = [...(known?.scenarios ?? [])];
  const files = walkthroughFiles(projectDir).filter((file) => !read.has(file));
  try {
    const others = readValidFiles(projectDir, files);
    for (const file of files) if (!others.problems.has(file)) read.add(file);
    for (const scenario of others.scenarios) scenarios.push(scenario);
  } catch (error) {
    // With a config that is not valid, no file can be read.
    if (!isUserError(error)) throw error;
  }
  return {
    projectDir,
    scenarios,
    isUnread: (file) => !read.has(file) && fs.existsSync(path.resolve(projectDir, file)),
  };
}

/**
 * The whole ledger, under today's names. The questions of a merge stay as they were asked, until
 * the next run here.
 */
export function loadCurrentHistory(projectDir: string, known?: Catalog): History {
  const history = loadHistory(projectDir);
  const merge = latestMerge(projectDir, history);
  for (const { id } of merge.questions) history.mergedQuestions.add(id);
  const reopened = merge.isLatestRun ? merge.questions : [];
  const askingFiles = new Set(reopened.map((row) => row.scenarioFile));
  if (!holdsOnlyResults(projectDir))
    followMoves(history, () => ({
      ...readWalkthroughs(projectDir, known),
      staysAsAsked: (file) => askingFiles.has(file),
    }));
  for (const row of reopened) history.deferred.reopen(row);
  return history;
}
