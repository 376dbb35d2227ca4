import type { ITestCaseHookParameter, ITestStepHookParameter } from '@cucumber/cucumber';
import type { GherkinDocument, Pickle } from '@cucumber/messages';
import { isUserError } from '../../core/errors.js';
import type { Scenario } from '../../core/scenario.js';
import { Desk } from '../desk.js';
import { withoutFlowMark } from '../flow-mark.js';
import { pickleLine } from '../pickle-line.js';
import type { CallRun, SignIn, WorkerSetup } from '../protocol.js';
import { unlessLost } from '../unless-lost.js';
import type { CabinetVerifyWorld } from '../world.js';
import type { WorkerBrowser } from './browser.js';
import { ScenarioContext } from './scenario-context.js';

const OPEN_MS = 60_000;

/** The role whose sign-in a scenario can share: only if it signs in before it does anything else in the browser. */
function sharedRole({ steps, tags }: Scenario): string | undefined {
  if (tags.includes('@own-session') || tags.includes('@as-fresh')) return undefined;
  const first = steps.find((step) => step.text !== 'the local dev stack is up');
  return /^I am signed in as the ["'](.+)["'] role$/.exec(first?.text ?? '')?.[1];
}

/** A failure that no step reported came from one of the project's hooks. */
function hookFailure(result: ITestCaseHookParameter['result']): string | undefined {
  if (!result || ['PASSED', 'SKIPPED'].includes(result.status)) return undefined;
  return result.exception?.message ?? result.message ?? `A hook ended as ${result.status}.`;
}

function forgottenAwait({ unfinished: [first] }: Desk): string | undefined {
  return first && `"${first.name}" had no result yet when the scenario ended. Put \`await\` before its call.`;
}

interface Current {
  context?: ScenarioContext;
  stepsRun: number;
  stepBegan: number;
  failed: boolean;
  /** Until the sign-in step has used it: the role that is shared, and its state if another scenario has signed in. */
  sharing?: { role: string; signIn?: SignIn };
}

/** One Cucumber worker: its browser, and the scenario that it is in. */
export class Worker {
  readonly desk: Desk;
  private current: Current | undefined;

  constructor(
    private readonly call: CallRun,
    private readonly setup: WorkerSetup,
    readonly browser: WorkerBrowser,
  ) {
    this.desk = new Desk(call, setup.settings, setup.runId);
  }

  async beginScenario(
    world: CabinetVerifyWorld,
    { pickle, gherkinDocument }: ITestCaseHookParameter,
  ): Promise<'skipped' | undefined> {
    const { call, setup, desk } = this;
    const browser = await this.browser.get().catch(async (error) => {
      if (!isUserError(error)) throw error;
      await call('abort', { cause: 'could-not-run', message: error.message });
    });
    if (!browser) return 'skipped';
    const line = pickleLine(gherkinDocument as GherkinDocument, pickle as Pickle);
    const begun = await call('begin', {
      path: pickle.uri.replaceAll('\\', '/'),
      line,
      steps: pickle.steps.map((step) => withoutFlowMark(step.text)),
    });
    if (!begun) return 'skipped';

    const { attempt, scenario } = begun;
    const place = { attempt, step: -1 };
    const current: Current = { stepsRun: 0, stepBegan: 0, failed: false };
    this.current = current;
    desk.underway = { scenario, place, downloads: async () => (await current.context?.downloads()) ?? [] };
    const role = setup.settings.config.reuseSignIn ? sharedRole(scenario) : undefined;
    if (role) current.sharing = { role, signIn: await call('claimSignIn', { attempt, role }) };
    const tell = (text: string) => void call('tell', { place, text }).catch(() => {});
    const open = async () => {
      const signIn = current.sharing?.signIn;
      current.context = await ScenarioContext.open(browser, { setup, scenario, attempt, signIn, tell });
      world.context = current.context.context;
      world.page = await world.context.newPage();
    };
    await unlessLost(open(), { what: 'opening a page', source: browser, event: 'disconnected', limitMs: OPEN_MS });
    world.role = scenario.role;
    world.baseUrl ||= setup.settings.baseUrl ?? '';
    return undefined;
  }

  async beginStep({ pickle, pickleStep }: ITestStepHookParameter): Promise<void> {
    if (!this.current) return;
    this.moveTo(pickle.steps.findIndex((step) => step.id === pickleStep.id));
    this.current.stepBegan = performance.now();
    if (this.setup.settings.narrate) await this.call('narrate', this.desk.place);
  }

  async endStep(world: CabinetVerifyWorld, { result, error }: ITestStepHookParameter): Promise<void> {
    const { current, desk } = this;
    if (!current) return;
    const status = String(result?.status);
    if (status === 'PASSED') current.stepsRun++;
    if (status === 'FAILED' || status === 'PENDING') {
      current.failed = true;
      const durationMs = Math.round(performance.now() - current.stepBegan);
      if (!desk.recordedErrors.has(error))
        await desk.recordFailure(world.page, error ?? 'The step is pending: its definition is not written yet.', {
          durationMs,
        });
    }
    this.moveTo(-1);
  }

  async endScenario(world: CabinetVerifyWorld, { result }: ITestCaseHookParameter): Promise<void> {
    const { current, desk } = this;
    if (!current || !desk.underway) return;
    const failure = current.failed ? undefined : (hookFailure(result) ?? forgottenAwait(desk));
    if (failure !== undefined) await desk.recordFailure(world.page, failure, {});
    await current.context?.close();
    const { attempt } = desk.underway.place;
    this.current = undefined;
    desk.underway = undefined;
    desk.recordedErrors.clear();
    desk.unfinished.clear();
    await this.call('end', { attempt, stepsRun: current.stepsRun });
  }

  /** Signs in through `handler`, or lands where the role's shared sign-in landed. */
  async signIn(world: CabinetVerifyWorld, role: string, handler: () => unknown): Promise<void> {
    const sharing = this.current?.sharing?.role === role ? this.current.sharing : undefined;
    if (this.current) this.current.sharing = undefined;
    if (sharing?.signIn) {
      await world.page.goto(sharing.signIn.landedOn);
      return;
    }
    await handler();
    if (!sharing) return;
    const state = await world.context.storageState({ indexedDB: true });
    await this.call('shareSignIn', { role, signIn: { state, landedOn: world.page.url() } });
  }

  private moveTo(step: number): void {
    const { underway } = this.desk;
    if (underway) underway.place = { ...underway.place, step };
  }
}
