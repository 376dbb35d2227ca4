import type { RunMethods, WorkerSetup } from '../../browser/protocol.js';
import { loadSettings } from '../../config/settings.js';
import { deferredQuestion, type Row } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import { shortHash } from '../../core/hash.js';
import type { Env, Host } from '../../core/host.js';
import { portablePath, projectPaths } from '../../core/project-paths.js';
import { withPaths } from '../../core/question.js';
import type { Scenario } from '../../core/scenario.js';
import type { RunPlan } from '../../ledger/writer.js';
import { type Ending, executeRun } from '../../run/execute-run.js';
import { Run } from '../../run/run.js';
import { markUnstarted, noteUnstarted } from '../../run/unstarted.js';
import { WorkerServer } from '../../run/worker-server.js';
import { codedScenarioOf } from '../../scenarios/coded.js';
import type { Peer } from '../../system/peer.js';
import { allStandingIssues } from '../../verdicts/check-verdicts.js';
import type { Asking } from '../../verdicts/coded-tests.js';
import { followTests } from '../../verdicts/moves.js';
import { type Listed, listTests } from './list-tests.js';
import type { HostLaunch, HostMethods, SuiteEnding, Unsettled } from './protocol.js';
import { describeIssue, type PlaywrightResult, RunEnding, type Try } from './run-ending.js';

/** The first line of a Playwright run's ledger. */
function planOf(run: Run, { configFile, commandLine, shard }: HostLaunch): RunPlan {
  const config = portablePath(run.settings.paths.root, configFile);
  const filters = commandLine?.filters;
  return {
    command: 'run',
    smokePasses: !run.nested,
    playwright: { config, isWhole: filters?.length === 0 && !shard },
    shard: shard && { ...shard, of: shortHash([config, ...(filters ?? [])].join('\n')) },
  };
}

/** One `playwright test`, as a run of ours. */
export class SuiteRun {
  private readonly server: WorkerServer;
  private readonly runEnding: RunEnding;
  /** The latest try at each test, by Playwright's id. */
  private readonly tries = new Map<string, Try>();
  private readonly scenarios = new Map<number, Scenario>();
  private readonly notices = new Set<string>();
  private readonly ending: Promise<Ending>;
  private setResult: (result: PlaywrightResult) => void = () => {};
  private listing: Promise<Listed | undefined> | undefined;

  private constructor(
    private readonly run: Run,
    private readonly launch: HostLaunch,
    /** Playwright's own, without what .env.local adds. */
    private readonly env: Env,
    interrupt: AbortSignal,
  ) {
    if (!run.nested) noteUnstarted(run, launch.shard, 'playwright');
    followTests(run.history, launch.projectDir);
    run.begin(planOf(run, launch));
    this.server = new WorkerServer(run);
    const { tries, scenarios } = this;
    this.runEnding = new RunEnding(run, launch, {
      tries,
      scenarios,
      methods: this.server.methodsFor(),
      list: () => this.list(),
    });
    const result = new Promise<PlaywrightResult>((resolve) => {
      this.setResult = resolve;
    });
    this.ending = executeRun(run, async () => this.runEnding.conclude(await result), {
      interrupt,
    });
  }

  static async open(launch: HostLaunch, host: Host, interrupt: AbortSignal): Promise<SuiteRun> {
    const env = { ...host.env };
    let run: Run | undefined;
    try {
      // Nobody is ever waited for, so without reuse no test could pass.
      const settings = loadSettings(host);
      const skipFreshPasses = !settings.smoke || settings.skipFreshPasses;
      run = await Run.open({ ...settings, skipFreshPasses }, host, { defer: !settings.smoke });
      return new SuiteRun(run, launch, env, interrupt);
    } catch (error) {
      await run?.finish();
      markUnstarted(projectPaths(launch.projectDir), launch.shard, 'playwright');
      throw error;
    }
  }

  /** Lets a worker record one test. */
  serve(peer: Peer): WorkerSetup {
    const { run } = this;
    if (run.stopped.aborted) throw new UserError(String(run.stopped.reason));
    // A call gets no reply once the run has stopped, so the worker must hear of that another way.
    run.stopped.addEventListener('abort', () => peer.close(), { signal: peer.closed });
    const methods = this.server.methodsFor(peer);
    peer.serve(methods);
    peer.serve<
      Omit<HostMethods, 'open' | 'finish'> & {
        reusableScreens(request: Parameters<RunMethods['reusableScreens']>[0]): unknown;
      }
    >({
      beginTest: async ({ id, scenario, isRetry }) => {
        const { left } = this.tries.get(id) ?? {};
        if (isRetry && left && left.questions.length > 0) return left;
        const attempt = await methods.begin(scenario);
        if (attempt === null)
          throw new UserError('An earlier try failed in a way that no retry mends.');
        run.history.goneScenarios.delete(scenario.key);
        this.tries.set(id, { attempt });
        this.scenarios.set(attempt, scenario);
        return attempt;
      },
      reusableScreens: async (request) => {
        const test = 'attempt' in request.place && this.scenarios.get(request.place.attempt);
        if (test) await this.followRename({ test, checkId: request.checkId });
        return methods.reusableScreens(request);
      },
      endTest: async ({ id, attempt, stepsRun }) => {
        const left = this.unsettledIn(attempt, stepsRun > 0);
        this.tries.set(id, { attempt, left });
        await methods.end({ attempt, stepsRun });
        return left;
      },
      notice: (text) => !this.notices.has(text) && Boolean(this.notices.add(text)),
    });
    return { settings: run.settings, runId: run.ledger.runId };
  }

  /** The first result stands. */
  end(result: PlaywrightResult): Promise<Ending> {
    this.setResult(result);
    return this.ending;
  }

  /** Playwright is about to exit with `exitCode`. */
  async finish(result: PlaywrightResult, exitCode: number): Promise<SuiteEnding> {
    const ending = await this.end(result);
    const { outcome, results } = ending;
    const hasOpen = results?.rows.some((row) => row.open);
    let playwrightExitCode = exitCode;
    if (
      hasOpen ||
      this.runEnding.hasIssuesLeft ||
      outcome === 'failed' ||
      outcome === 'could-not-run'
    )
      playwrightExitCode ||= EXIT.failed;
    // A gate that started Playwright can then tell an open question from a failure.
    if (hasOpen && outcome === 'incomplete' && this.run.nested)
      playwrightExitCode = EXIT.incomplete;
    return { ...ending, notices: [...this.notices], playwrightExitCode };
  }

  private list(): Promise<Listed | undefined> {
    this.listing ??= listTests(this.run, this.launch, this.env);
    return this.listing;
  }

  /** Listing the tests takes a second or more, so it waits for a sign that one was renamed. */
  private async followRename(asking: Asking): Promise<void> {
    const { history, settings } = this.run;
    const { test, checkId } = asking;
    const rows = history.judgedRows();
    if (settings.smoke || rows.some((row) => row.scenario === test.key && row.checkId === checkId))
      return;
    const running = new Set([...this.scenarios.values()].map(({ key }) => key));
    const isLead = (row: Row) =>
      row.checkId === checkId &&
      !running.has(row.scenario) &&
      row.exampleKey === test.exampleKey &&
      codedScenarioOf(row);
    if (!rows.some(isLead)) return;
    await this.list();
    followTests(history, this.launch.projectDir, { asking });
  }

  private unsettledIn(attempt: number, ranToEnd: boolean): Unsettled {
    const { history, store, settings } = this.run;
    const rows = this.server.rowsOf(attempt);
    const key = this.scenarios.get(attempt)?.key;
    const isDropped = (issue: Row) =>
      issue.scenario === key && !rows.some(({ checkId }) => checkId === issue.checkId);
    const dropped = ranToEnd && !settings.smoke ? allStandingIssues(history).filter(isDropped) : [];
    return {
      questions: rows.flatMap((row) => {
        const question = deferredQuestion(row);
        return question ? withPaths(question, (file) => store.locate(file)) : [];
      }),
      issues: dropped.map(describeIssue),
    };
  }
}
