// At a run's end, Playwright knows of failures and absent tests that no worker has told us of.
import path from 'node:path';
import type { RunMethods } from '../../browser/protocol.js';
import { type Row, verdictOf } from '../../core/entries.js';
import { describeVerdict } from '../../core/question.js';
import { type Scenario, titleOf } from '../../core/scenario.js';
import { INTERRUPTED } from '../../core/stops.js';
import { plural } from '../../core/text.js';
import { retireCommand } from '../../report/status.js';
import type { Tally } from '../../run/outcome.js';
import { OUTSIDE_FAILURE } from '../../run/outside-failure.js';
import type { Run } from '../../run/run.js';
import { summarizeRun } from '../../run/summarize.js';
import { codedScenarioOf } from '../../scenarios/coded.js';
import { readIfPresent } from '../../system/files.js';
import { allStandingIssues } from '../../verdicts/check-verdicts.js';
import { currentTests, knownTests, presenceIn } from '../../verdicts/coded-tests.js';
import { followTests } from '../../verdicts/moves.js';
import type { Listed } from './list-tests.js';
import type { HostLaunch, Unsettled } from './protocol.js';

/** How Playwright says that its run ended. `failedTests` has the ids of those that did not pass. */
export interface PlaywrightResult {
  status: string;
  failedTests?: string[];
}

const SEE_REPORT = "Playwright's report has the details.";

export function describeIssue(issue: Row): string {
  const title = titleOf({ name: issue.scenarioTitle, example: issue.example });
  return [
    `An issue stands on "${issue.description}" in ${issue.scenarioFile} › ${title}, which is no longer asked.`,
    `  ${describeVerdict(verdictOf(issue))}`,
    `  Bring the question back, or close the issue: npx ${retireCommand(issue)}`,
  ].join('\n');
}

/** The latest try at a test. It has `left` once it has ended. */
export interface Try {
  attempt: number;
  left?: Unsettled;
}

/** What the workers have told the run, and the means to add to it. */
interface Told {
  /** By Playwright's id. */
  tries: ReadonlyMap<string, Try>;
  /** By attempt. */
  scenarios: ReadonlyMap<number, Scenario>;
  methods: RunMethods;
  list(): Promise<Listed | undefined>;
}

export class RunEnding {
  /** An issue stands that no test has failed for. */
  hasIssuesLeft = false;

  constructor(
    private readonly run: Run,
    private readonly launch: HostLaunch,
    private readonly told: Told,
  ) {}

  /** Puts in the ledger all that Playwright saw and no worker told. */
  async conclude(result: PlaywrightResult): Promise<Tally | undefined> {
    await this.record(result);
    // With more shards than tests, the others hold them all, and the merge gives the outcome.
    const isEmptyShard =
      this.launch.shard &&
      this.run.ledger.entries.every(({ kind }) => kind === 'run-start' || kind === 'listing');
    return isEmptyShard ? { failures: 0, unfinished: 0, finished: 1 } : undefined;
  }

  private async record({ status, failedTests = [] }: PlaywrightResult): Promise<void> {
    const { run } = this;
    if (status === 'interrupted') return run.stop(INTERRUPTED);
    if (status === 'killed')
      return run.stop({ cause: 'aborted', message: 'Playwright was ended before its run was.' });
    await this.accountForAbsentTests(status === 'passed');
    const unreported = [
      ...new Set([...failedTests, ...(await this.restOfSerialGroups(failedTests))]),
    ].filter((id) => !this.told.tries.has(id));
    for (const id of unreported)
      await this.recordAbsent((await this.told.list())?.tests.get(id), -1);
    await this.recordLateFailures(failedTests);

    const issues = run.settings.smoke ? [] : this.issuesWithNoQuestion();
    this.hasIssuesLeft = issues.length > 0;
    const holes = [
      status === 'timedout' && 'Playwright ran out of time.',
      unreported.length > 0 &&
        `${plural(unreported.length, 'test')} did not run, or failed without reporting here. ${SEE_REPORT}`,
      ...issues.map(describeIssue),
    ].filter((hole) => hole !== false);
    if (holes.length > 0) return run.stop({ cause: 'aborted', message: holes.join('\n') });
    const { tally } = summarizeRun(run.ledger.entries, {});
    if (status === 'failed' && tally.failures + tally.unfinished === 0)
      run.ledger.record({
        ...OUTSIDE_FAILURE,
        scenarioTitle: 'Playwright',
        checkId: 'playwright',
        notes: `Playwright failed, though each test that reported here passed in the end. ${SEE_REPORT}`,
      });
  }

  /** Older Playwrights leave out of `failedTests` what a failure has kept from running. */
  private async restOfSerialGroups(failedTests: string[]): Promise<string[]> {
    const { tries, scenarios, list } = this.told;
    const isSerial = ({ file }: Scenario) =>
      /\.serial\b|mode:\s*['"]serial/.test(
        readIfPresent(path.resolve(this.launch.projectDir, file))?.toString() ?? '',
      );
    const failed = failedTests
      .flatMap((id) => scenarios.get(tries.get(id)?.attempt ?? 0) ?? [])
      .filter(isSerial);
    const listed = this.run.ledger.plan.playwright?.isWhole && failed.length > 0 && (await list());
    const follows = (test: Scenario) =>
      failed.some(
        ({ file, variant, line }) =>
          test.file === file && test.variant === variant && test.line >= line,
      );
    return listed ? [...listed.tests].flatMap(([id, test]) => (follows(test) ? id : [])) : [];
  }

  /** An `afterAll` hook, for one, fails a test after its fixtures have ended. */
  private async recordLateFailures(failedTests: string[]): Promise<void> {
    for (const id of failedTests) {
      const { attempt, left } = this.told.tries.get(id) ?? {};
      if (!attempt || !left || left.questions.length + left.issues.length > 0) continue;
      const notes = `It failed after its own end, as in an afterAll hook. ${SEE_REPORT}`;
      await this.told.methods.recordUncaught({
        place: { attempt, step: 0 },
        notes,
        onlyIfPassed: true,
      });
    }
  }

  /** Finds out what became of the known tests that did not run: they may be gone, or skipped. */
  private async accountForAbsentTests(hasPassed: boolean): Promise<void> {
    const { run, launch } = this;
    const ran = new Set([...this.told.scenarios.values()].map(({ key }) => key));
    const absent = () =>
      currentTests(launch.projectDir, run.history).filter(({ key }) => !ran.has(key));
    const withIssue = new Set(allStandingIssues(run.history).map(({ scenario }) => scenario));
    const isUnfiltered = launch.commandLine?.filters.length === 0;
    const listed =
      (absent().some(({ key }) => isUnfiltered || withIssue.has(key)) || this.mayHaveMoved()) &&
      (await this.told.list());
    followTests(run.history, launch.projectDir);
    if (!listed || !hasPassed || listed.hasOnly || !run.ledger.plan.playwright?.isWhole) return;
    // A group that skips itself for a whole worker never reaches a fixture.
    const exists = new Set([...listed.tests.values()].map(({ key }) => key));
    for (const test of absent()) if (exists.has(test.key)) await this.recordAbsent(test, 0);
  }

  /** Whether a test's file has gone since the tests were last listed. */
  private mayHaveMoved(): boolean {
    const { history } = this.run;
    const presenceOf = presenceIn(this.launch.projectDir, history);
    const listedAt = Math.max(0, ...[...history.listings.values()].map(({ order }) => order));
    return knownTests(history).some(
      (test) =>
        (history.attempts.latest(test)?.start?.order ?? 1) > listedAt &&
        presenceOf(test) === 'gone',
    );
  }

  /** With no step run, it counts as skipped; with -1, as cut short. */
  private async recordAbsent(test: Scenario | undefined, stepsRun: 0 | -1): Promise<void> {
    const attempt = test && (await this.told.methods.begin(test));
    if (attempt) await this.told.methods.end({ attempt, stepsRun });
  }

  /** Those of tests that are gone or skipped, or that ran to their end and did not ask. */
  private issuesWithNoQuestion(): Row[] {
    const { history, ledger } = this.run;
    const presenceOf = presenceIn(this.launch.projectDir, history);
    return allStandingIssues(history).filter((issue) => {
      const test = codedScenarioOf(issue);
      if (!test) return false;
      if (['gone', 'skipped'].includes(presenceOf(test))) return true;
      // Its project may have been renamed.
      if (presenceOf(test) === 'elsewhere') return ledger.plan.playwright?.isWhole;
      const { start, end, rows = [] } = history.attempts.latest(test) ?? {};
      return (
        start?.runId === ledger.runId &&
        end?.ranToEnd &&
        !rows.some(({ checkId }) => checkId === issue.checkId)
      );
    });
  }
}
