import path from 'node:path';
import type { Browser, BrowserContext, Page } from 'playwright';
import type { Settings } from '../config/settings.js';
import type { LinkedFile } from '../core/question.js';
import { redactor } from '../core/redact.js';
import type { Scenario, Step } from '../core/scenario.js';
import { within } from '../system/waiting.js';
import { CheckClient } from './check-client.js';
import { rejectOnCloseOrTimeout } from './close-or-timeout.js';
import { Dialogs } from './dialogs.js';
import { Downloads } from './downloads.js';
import { PageFaults } from './faults/page-faults.js';
import { watchHandler } from './handler-state.js';
import { newContext } from './new-context.js';
import { PageErrors } from './page-errors.js';
import { keepListenersInScenario } from './playwright-internals.js';
import type { Place, RunLink, SignIn } from './protocol.js';
import { RecentProblems } from './recent-problems.js';
import type { SignInHandler } from './registry.js';
import { resumeSignIn, saveSignIn } from './shared-sign-in.js';
import type { ScenarioWorld } from './world.js';

const OPEN_MS = 60_000;
const CLOSE_PATIENCE_MS = 30_000;
/** The step number of a place in a hook. */
const IN_HOOK = -1;

/**
 * The role whose sign-in a scenario can share: only if it signs in before it does anything else in
 * the browser.
 */
function sharedRole({ steps, tags }: Scenario): string | undefined {
  if (tags.includes('@own-session') || tags.includes('@as-fresh')) return undefined;
  const first = steps.find((step) => step.text !== 'the local dev stack is up');
  return /^I am signed in as the ["'](.+)["'] role$/.exec(first?.text ?? '')?.[1];
}

/**
 * All the state of one attempt at a scenario: its browser context, downloads, errors, and the
 * checks under way. Nothing of it is kept anywhere else, so several can share a process.
 */
export class ScenarioSession {
  readonly checks: CheckClient;
  readonly dialogs = new Dialogs();
  readonly faults: PageFaults;
  readonly problems = new RecentProblems();
  /** Undefined until one is attached. */
  context: BrowserContext | undefined;
  /** Set by a built-in step that only checks or asks. */
  isLookingOnly = false;
  private readonly savedFiles: Downloads;
  private readonly errors = new PageErrors((text) =>
    this.tell(this.checks.evidence.texts.clean(text)),
  );
  private ownsContext = false;
  private stepIndex = IN_HOOK;
  private stepBegan = 0;
  private stepsPassed = 0;
  private lastActionEnded = performance.now();
  private failed = false;
  /** A failure that came to light only after the last step. */
  private endFailure: string | undefined;
  /** Says that a page crashed, which a step notices only if it uses that page. */
  private crash: string | undefined;
  /**
   * Until the sign-in step has used it: the role that is shared, and its state if another scenario
   * has signed in.
   */
  private sharing: { role: string; signIn?: SignIn } | undefined;

  constructor(
    private readonly run: RunLink,
    readonly scenario: Scenario,
    /** The run's number for this attempt. */
    readonly attempt: number,
    /** The project's own `this`, whose page its steps may replace. */
    readonly world: ScenarioWorld,
  ) {
    this.checks = new CheckClient(run, this);
    const { config, secrets } = run.settings;
    this.faults = new PageFaults({
      config,
      world,
      isFlow: scenario.flow !== undefined,
      redact: redactor(secrets),
    });
    this.savedFiles = new Downloads(
      path.join(run.settings.paths.downloads, run.runId),
      (name) => this.checks.evidence.texts.cleanName(name),
      (text) => this.tell(text),
    );
  }

  get settings(): Settings {
    return this.run.settings;
  }

  get place(): Place {
    return { attempt: this.attempt, step: this.stepIndex };
  }

  /** Undefined in a hook. */
  get step(): Step | undefined {
    return this.scenario.steps[this.stepIndex];
  }

  /**
   * When the scenario last did something that the page may yet react to. A check does not, but a
   * project's code may.
   */
  get actedAt(): number {
    return this.isLookingOnly ? this.lastActionEnded : performance.now();
  }

  downloads(): Promise<LinkedFile[]> {
    return this.savedFiles.saved();
  }

  /** Shows a line to the person who watches the run. */
  tell(text: string): void {
    this.run.call('tell', { place: this.place, text }).catch(() => {});
  }

  /** Follows all that happens in a context from now on. Whoever made the context closes it. */
  async attach(context: BrowserContext, { failsBrokenPages = true } = {}): Promise<void> {
    this.context = context;
    const { evidence } = this.checks;
    await evidence.watch(context, { films: this.scenario.tags.includes('@video') });
    this.dialogs.onDialog = (dialog) => evidence.events.addDialog(dialog);
    this.dialogs.watch(context);
    this.problems.watch(context);
    if (failsBrokenPages) await this.faults.watch(context);
    context.on('page', (page) => this.watch(page));
  }

  /** Gives the world a page in a fresh context. */
  async open(browser: Browser): Promise<void> {
    const { settings, scenario, attempt, world } = this;
    const role = settings.config.reuseSignIn ? sharedRole(scenario) : undefined;
    if (role)
      this.sharing = {
        role,
        signIn: await this.run.call('claimSignIn', { attempt, role: this.signInName(role) }),
      };
    const openPage = async () => {
      const context = await newContext(browser, settings, this.sharing?.signIn);
      this.ownsContext = true;
      keepListenersInScenario(context);
      await this.attach(context);
      if (settings.trace)
        await context.tracing.start({ screenshots: true, snapshots: true, title: scenario.name });
      world.context = context;
      world.page = await context.newPage();
    };
    await rejectOnCloseOrTimeout(openPage(), {
      what: 'opening a page',
      source: browser,
      event: 'disconnected',
      limitMs: OPEN_MS,
    });
    world.role = scenario.role;
    world.baseUrl ||= settings.baseUrl ?? '';
  }

  async beginStep(index: number): Promise<void> {
    this.stepIndex = index;
    this.stepBegan = performance.now();
    if (!this.scenario.steps.slice(index).some(({ text }) => /\bremember/.test(text)))
      this.errors.release();
    // A project's Before hook may have acted.
    if (index === 0) this.lastActionEnded = this.stepBegan;
    if (this.settings.narrate) await this.run.call('narrate', this.place);
  }

  /** A failure gets a row here, unless a check has given it one. */
  async endStep(result: 'passed' | 'skipped' | { error: unknown }): Promise<void> {
    if (result === 'passed') this.stepsPassed++;
    else if (result !== 'skipped') {
      this.failed = true;
      const durationMs = Math.round(performance.now() - this.stepBegan);
      if (!this.checks.recordedErrors.has(result.error))
        await this.checks.recordFailure(this.world.page, result.error, { durationMs });
    }
    if (!this.isLookingOnly) this.lastActionEnded = performance.now();
    this.isLookingOnly = false;
    this.stepIndex = IN_HOOK;
  }

  /**
   * Closes the context that `open` made. `hookFailure` is the message of a hook of the project's
   * that failed.
   */
  async close(hookFailure: string | undefined): Promise<void> {
    this.endFailure = this.failed
      ? undefined
      : (hookFailure ?? this.crash ?? this.forgottenAwait() ?? (await this.lateFault()));
    if (this.endFailure !== undefined)
      await this.checks.recordFailure(this.world.page, this.endFailure, {});
    if (this.context) await this.closeContext(this.context);
  }

  get hasFailed(): boolean {
    return this.failed || this.endFailure !== undefined;
  }

  /** Promises the scenario's failure, if no step has had one. */
  async end(): Promise<string | undefined> {
    await this.run.call('end', { attempt: this.attempt, stepsRun: this.stepsPassed });
    return this.endFailure;
  }

  /** Signs in through `handler`, or lands where the role's shared sign-in landed. */
  async signIn(role: string, handler: SignInHandler): Promise<void> {
    const { world } = this;
    const sharing = this.sharing?.role === role ? this.sharing : undefined;
    this.sharing = undefined;
    if (sharing?.signIn) return resumeSignIn(world, sharing.signIn);
    const hasLeftState = watchHandler(world, handler);
    await handler(world, role);
    if (!sharing) return;
    const signIn = (await hasLeftState()) ? undefined : await saveSignIn(world);
    await this.run.call('shareSignIn', { role: this.signInName(role), signIn });
  }

  /**
   * Variants share no sign-in, since it would carry one's stored theme or language into another.
   */
  private signInName(role: string): string {
    return `${role} ${this.scenario.variant ?? ''}`;
  }

  private forgottenAwait(): string | undefined {
    const [first] = this.checks.unfinished;
    return (
      first &&
      `"${first.name}" had no result yet when the scenario ended. Put \`await\` before its call.`
    );
  }

  /**
   * A page that an After hook opens must work. One that is merely left open may break as the hook
   * removes its data.
   */
  private async lateFault(): Promise<string | undefined> {
    if (!this.faults.hasNavigated) return undefined;
    await this.faults.waitForEffects(this.lastActionEnded);
    return this.faults.take();
  }

  private watch(page: Page): void {
    page.on('download', (download) => this.savedFiles.add(download));
    page.on('crash', () => {
      this.crash = `The page crashed at ${page.url()}.`;
    });
    if (this.settings.forwardConsole) this.errors.watch(page);
  }

  private async closeContext(context: BrowserContext): Promise<void> {
    this.errors.release();
    await this.downloads();
    if (!this.ownsContext) return;
    if (this.settings.trace) await this.saveTrace(context);
    // A browser that has crashed has nothing left to close.
    await within(
      CLOSE_PATIENCE_MS,
      context.close().catch(() => {}),
    );
  }

  private async saveTrace(context: BrowserContext): Promise<void> {
    const slug = this.scenario.name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .slice(0, 60);
    const file = path.join(
      this.settings.paths.traces,
      `${this.run.runId}-${this.attempt}-${slug}.zip`,
    );
    await context.tracing.stop({ path: file }).then(
      () => this.tell(`trace: ${file}`),
      () => this.tell('the trace could not be saved'),
    );
  }
}
