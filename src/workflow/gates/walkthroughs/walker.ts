// Runs walkthroughs for the checks of one `done`, each at most once on the same code.
import { appIdOf } from '../../../config/settings.js';
import type { Row } from '../../../core/entries.js';
import { isUserError } from '../../../core/errors.js';
import { cameThroughAgent } from '../../../core/origin.js';
import { type Scenario, titleOf } from '../../../core/scenario.js';
import { listSome, plural, shellWord } from '../../../core/text.js';
import { withoutLogin } from '../../../core/urls.js';
import type { History } from '../../../ledger/history/history.js';
import type { Run } from '../../../run/run.js';
import { readCatalog } from '../../../scenarios/catalog.js';
import { configArgs, playwrightLine, suiteIn } from '../../../scenarios/playwright-suite.js';
import { currentTests } from '../../../verdicts/coded-tests.js';
import { followMoves, followTests, readWalkthroughs } from '../../../verdicts/moves.js';
import { fail, type GateResult, pass, skip } from '../check.js';
import type { Command, CommandResult } from '../command.js';
import { runLine, walkthroughCommand } from '../nested.js';
import type { Workspace } from '../workspace.js';
import { Outdated } from './outdated.js';
import { type Problem, type Standing, StandingReader } from './standing.js';

export interface WalkOptions {
  /** Nobody is asked. Passes are still reused. */
  unattended?: boolean;
  /** The pathHashes of the automatic checks whose screens a judge is going to be shown. */
  pictured?: string[];
}

/** What a run says about whose server it uses. */
const SERVER_NOTICE =
  /^(?:Attaching to the server at|The server at|This checkout's app is at) .*/gm;
const MOST_FILES_NAMED = 3;

const filesOf = (standings: readonly Pick<Standing, 'scenario'>[]) => [
  ...new Set(standings.map(({ scenario }) => scenario.file)),
];

/** Says of a pass which of these rows came through an agent. */
export function restingOn(
  rows: readonly Row[],
): Pick<GateResult, 'byAgent' | 'relayed' | 'verdicts'> {
  return {
    byAgent: rows.some((row) => row.by === 'agent') || undefined,
    relayed: rows.some((row) => row.relayed) || undefined,
    verdicts: rows
      .filter(cameThroughAgent)
      .map(({ id, checkId, by }) => ({ id, checkId, byAgent: by === 'agent' })),
  };
}

const walkers = new WeakMap<Workspace, Walker>();

export class Walker {
  /** The keys of the scenarios whose result one of `done`'s checks has given. */
  readonly reported = new Set<string>();
  /** By code fingerprint and scenario: the command that last ran it. */
  private readonly tried = new Map<string, { result: CommandResult; unattended: boolean }>();
  private readonly outdated: Outdated;
  private known: { history: History; scenarios: Scenario[] } | undefined;

  private constructor(
    private readonly workspace: Workspace,
    private readonly run: Run,
  ) {
    this.outdated = new Outdated(workspace, run);
  }

  static of(workspace: Workspace, run: Run): Walker {
    const walker = walkers.get(workspace) ?? new Walker(workspace, run);
    walkers.set(workspace, walker);
    return walker;
  }

  /** Those of every file that can be read. */
  get scenarios(): Scenario[] {
    const { history } = this.run;
    if (this.known?.history !== history) {
      const today = readWalkthroughs(this.workspace.projectDir);
      followMoves(history, () => today);
      this.known = { history, scenarios: [...today.scenarios] };
    }
    return this.known.scenarios;
  }

  /** The Playwright tests that the ledger knows. */
  get tests(): Scenario[] {
    const { projectDir } = this.workspace;
    followTests(this.run.history, projectDir);
    return currentTests(projectDir, this.run.history);
  }

  /** What is wrong with the files that cannot be read. */
  get fault(): string | undefined {
    try {
      readCatalog(this.workspace.projectDir);
      return undefined;
    } catch (error) {
      if (isUserError(error)) return error.message;
      throw error;
    }
  }

  /** In the given order. */
  standings(scenarios: readonly Scenario[]): Standing[] {
    const written = filesOf(
      scenarios.flatMap((scenario) => (scenario.isCoded ? [] : { scenario })),
    );
    const siblings = [
      ...written.flatMap((file) => this.scenariosIn(file)),
      ...scenarios.filter(({ isCoded }) => isCoded),
    ];
    const baseUrl = this.baseUrl && withoutLogin(this.baseUrl).replace(/\/+$/, '');
    const app = appIdOf(baseUrl ? { baseUrl } : this.run.settings);
    const byKey = new Map(
      new StandingReader(this.run, app, this.outdated)
        .read(siblings)
        .map((one) => [one.scenario.key, one]),
    );
    return scenarios.flatMap(({ key }) => byKey.get(key) ?? []);
  }

  /**
   * Runs those that have no result on this code, in the given order, and gives the result of them
   * all.
   */
  async walk(scenarios: readonly Scenario[], options: WalkOptions = {}): Promise<GateResult> {
    const due = this.standings(scenarios).filter((standing) => this.isDue(standing, options));
    const ran =
      due.length > 0 ? await this.workspace.run(this.commandFor(due, options)) : undefined;
    for (const { scenario } of due)
      if (ran)
        this.tried.set(this.keyOf(scenario), {
          result: ran,
          unattended: options.unattended ?? false,
        });
    const result = this.resultOf(this.standings(scenarios), scenarios.length - due.length, options);
    const notices =
      ran?.printed.match(SERVER_NOTICE)?.filter((line) => !result.output?.includes(line)) ?? [];
    const output = [...notices, result.output].filter(Boolean).join('\n') || undefined;
    return { ...result, output, durationMs: ran?.durationMs };
  }

  /** Gives the result of the Playwright tests, after `command` has run them if there is one. */
  async walkSuite(command: Command | undefined): Promise<GateResult> {
    const ran = command && (await this.workspace.run(command));
    const standings = this.standings(this.tests);
    for (const { scenario } of standings) this.reported.add(scenario.key);
    const result = this.resultOf(standings, ran ? 0 : standings.length, {});
    // Playwright also fails for an open question, which is no failure here.
    const isExplained = result.status === 'fail' || standings.some(({ open }) => open.length > 0);
    if (ran?.status === 'fail' && !isExplained) return fail(ran.detail, ran.output);
    return { ...result, durationMs: ran?.durationMs };
  }

  /** A failed check in full, with its picture. */
  describe(title: string, { text, row }: Problem): string {
    const picture = row?.screenshotPath && this.run.store.locate(row.screenshotPath);
    return [`${title}: ${text.trim()}`, ...(row?.pageProblems ?? []), picture]
      .filter(Boolean)
      .join('\n');
  }

  /** An agent cannot answer at a terminal, so it is told to defer as it did here. */
  lineToRun(files: string[]): string {
    const ofTests = new Set(this.tests.map(({ file }) => file));
    const [tests, written] = [true, false].map((wanted) =>
      files.filter((file) => ofTests.has(file) === wanted),
    ) as [string[], string[]];
    const config = tests.length > 0 && suiteIn(this.workspace.projectDir);
    return [
      ...(written.length > 0 ? [runLine(this.run.defers ? [...written, '--defer'] : written)] : []),
      ...(tests.length > 0
        ? [playwrightLine([...(config ? configArgs(config) : []), ...tests])]
        : []),
    ].join(' && ');
  }

  /** A criterion may name a file outside the usual folders. */
  private scenariosIn(file: string): Scenario[] {
    const known = this.scenarios.filter((scenario) => scenario.file === file);
    return known.length > 0 ? known : readCatalog(this.workspace.projectDir, [file]).scenarios;
  }

  private get baseUrl(): string | undefined {
    const { shell, config } = this.workspace;
    return shell.env.CABINET_VERIFY_DEV_URL || config.browserTesting.baseUrl;
  }

  private keyOf({ key }: Scenario): string {
    return `${this.workspace.fingerprint} ${key}`;
  }

  private isDue(
    { scenario, state, attempt }: Standing,
    { unattended, pictured = [] }: WalkOptions,
  ): boolean {
    const tried = this.tried.get(this.keyOf(scenario));
    if (state === 'failed' || state === 'skipped' || (tried && (unattended || !tried.unattended)))
      return false;
    if (!attempt?.end?.ranToEnd) return true;
    if (unattended) return false;
    if (attempt.rows.some((row) => pictured.includes(row.pathHash) && !row.evidence)) return true;
    return state === 'due' || (state === 'waiting' && !this.run.defers);
  }

  private commandFor(due: Standing[], { unattended, pictured = [] }: WalkOptions): Command {
    const { workspace } = this;
    const { timeout, screenshotOnFailure } = workspace.config.browserTesting;
    const { env } = workspace.shell;
    const keys = new Set(due.map(({ scenario }) => scenario.key));
    const files = filesOf(due);
    const paths = files.map((file) => {
      const inFile = this.scenariosIn(file);
      const chosen = inFile.filter(({ key }) => keys.has(key));
      const isWhole = chosen.length === inFile.length || inFile[0]?.flow;
      return isWhole ? file : [file, ...new Set(chosen.map(({ line }) => line))].join(':');
    });
    const command = walkthroughCommand(workspace, ['--', ...paths], {
      CABINET_VERIFY_DEV_URL: this.baseUrl,
      CABINET_VERIFY_STEP_TIMEOUT_MS: env.CABINET_VERIFY_STEP_TIMEOUT_MS || timeout?.toString(),
      CABINET_VERIFY_SCREENSHOT_ON_FAILURE:
        env.CABINET_VERIFY_SCREENSHOT_ON_FAILURE || String(screenshotOnFailure),
      CABINET_VERIFY_PICTURED_CHECKS: pictured.join(),
      ...(unattended && { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' }),
    });
    const more = paths.length > MOST_FILES_NAMED ? ' …' : '';
    return { ...command, name: runLine(paths.slice(0, MOST_FILES_NAMED)) + more };
  }

  private resultOf(
    standings: Standing[],
    notRunAgain: number,
    { unattended }: WalkOptions,
  ): GateResult {
    const inState = (...states: Standing['state'][]) =>
      standings.filter(({ state }) => states.includes(state));
    const failed = inState('failed');
    if (failed.length > 0) {
      const lines = failed.flatMap(({ scenario, problems }) =>
        problems.map((problem) =>
          this.describe(`${scenario.file} · ${titleOf(scenario)}`, problem),
        ),
      );
      const files = filesOf(failed);
      return fail(
        `${plural(files.length, 'walkthrough')} failed on this code: ${listSome(files)}`,
        [...lines, `Mend the app, or run again: ${this.lineToRun(files)}`].join('\n'),
      );
    }
    // The app did not start, a step is undefined, or something failed outside the scenarios.
    const broken = inState('due')
      .map(({ scenario }) => this.tried.get(this.keyOf(scenario))?.result)
      .find((result) => result?.status === 'fail');
    if (broken) return fail(broken.detail, broken.output);
    const unfinished = inState('waiting', 'due');
    if (unfinished.length > 0) {
      const waitsOn =
        inState('due').length > 0
          ? undefined
          : unfinished.flatMap(({ open }) => open.map(({ id }) => id));
      const what = unattended
        ? 'Nobody was asked about'
        : waitsOn
          ? 'Questions are open in'
          : 'There is no full result for';
      return {
        status: 'unanswered',
        detail: `${what} ${listSome(filesOf(unfinished).map(shellWord))}`,
        waitsOn,
      };
    }
    const passed = inState('passed');
    if (passed.length === 0) return skip('Every scenario skipped itself');
    const verdicts = passed.flatMap(({ checks }) => checks.flatMap(({ rows }) => rows));
    const remark = notRunAgain > 0 ? ` (${notRunAgain} had a result on this code already)` : '';
    return {
      ...pass(`${plural(passed.length, 'scenario')} passed${remark}`),
      ...restingOn(verdicts),
    };
  }
}
