import type { ITestCaseHookParameter, ITestStepHookParameter } from '@cucumber/cucumber';
import type { GherkinDocument, Pickle } from '@cucumber/messages';
import type { Page } from 'playwright';
import { CheckClient } from '../browser/check-client.js';
import { settingsFor } from '../browser/context-options.js';
import type { WorkerBrowser } from '../browser/launch.js';
import type { RunLink, UncaughtError } from '../browser/protocol.js';
import { SCRIPT_SOURCE } from '../browser/registry.js';
import { ScenarioSession } from '../browser/scenario-session.js';
import { runningSteps } from '../browser/step-clock.js';
import { StepLibrary } from '../browser/step-library.js';
import { watchPasswordFields } from '../browser/typed-passwords.js';
import type { ScenarioWorld } from '../browser/world.js';
import { isUserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { asTypedSecret, redactor } from '../core/redact.js';
import { printable, uncoloured } from '../core/text.js';
import { currentScenario } from '../system/idling.js';
import { withoutFlowMark } from './flow-mark.js';
import { pickleLine } from './pickle-line.js';
import type { PickleMethods } from './pickles.js';
import { UncaughtErrors } from './uncaught-errors.js';
import { guest } from './visitor.js';

/** A failure that no step reported came from one of the project's hooks. */
function hookFailure(result: ITestCaseHookParameter['result']): string | undefined {
  if (!result || ['PASSED', 'SKIPPED'].includes(result.status)) return undefined;
  return result.exception?.message ?? result.message ?? `A hook ended as ${result.status}.`;
}

/**
 * One Cucumber worker. It turns Cucumber's hooks into calls on a session for each scenario that is
 * under way.
 */
export class Worker {
  private readonly libraries = new Map<object, StepLibrary>();
  /** For checks that are made in no scenario, as in a BeforeAll hook. */
  private readonly outsideChecks: CheckClient;
  readonly uncaught = new UncaughtErrors((error) => this.recordUncaught(error));

  constructor(
    readonly run: RunLink,
    readonly browser: WorkerBrowser,
    private readonly scenarioOf: PickleMethods['scenarioOf'],
    private readonly env: Env,
  ) {
    this.outsideChecks = new CheckClient(run, SCRIPT_SOURCE);
  }

  sessionOf(world: unknown): ScenarioSession | undefined {
    return this.libraryOf(world)?.session;
  }

  libraryOf(world: unknown): StepLibrary | undefined {
    return this.libraries.get(world as object);
  }

  /**
   * A call from a step is that step's. One from an event listener goes by its page, or to the only
   * scenario there is.
   */
  checksFor(page?: Page | null): CheckClient {
    const open = [...this.libraries.values()].map(({ session }) => session);
    const place = runningSteps.getStore()?.place;
    const session =
      open.find(({ attempt }) => place && 'attempt' in place && place.attempt === attempt) ??
      (open.length === 1 ? open[0] : open.find(({ context }) => context === page?.context()));
    return session?.checks ?? this.outsideChecks;
  }

  async beginScenario(
    world: ScenarioWorld,
    { pickle, gherkinDocument }: ITestCaseHookParameter,
  ): Promise<'skipped' | undefined> {
    const { call } = this.run;
    const errors = this.uncaught.begin(world, pickle.name, {
      sharesProcess: currentScenario.getStore() !== undefined,
    });
    const browser = await this.browser.get().catch(async (error) => {
      if (!isUserError(error)) throw error;
      await call('abort', { cause: 'could-not-run', message: error.message });
    });
    if (!browser) return 'skipped';
    const scenario = await this.scenarioOf({
      path: pickle.uri.replaceAll('\\', '/'),
      line: pickleLine(gherkinDocument as GherkinDocument, pickle as Pickle),
      steps: pickle.steps.map((step) => withoutFlowMark(step.text)),
    });
    const attempt = await call('begin', scenario);
    if (attempt === null) return 'skipped';
    errors.id = attempt;
    // A list of its own, because page text must read the same whatever passwords other scenarios
    // have typed.
    const secrets = [...this.run.settings.secrets];
    const settings = { ...settingsFor(scenario, this.run.settings, this.env), secrets };
    const session = new ScenarioSession({ ...this.run, settings }, scenario, attempt, world);
    const library = new StepLibrary(session, this.env);
    this.libraries.set(world, library);
    await session.open(browser);
    const keepIfSecret = (typed: string) => {
      if (asTypedSecret(typed, this.env)) session.checks.keepSecret(typed).catch(() => {});
    };
    if (session.context) await watchPasswordFields(session.context, keepIfSecret);
    if (session.context) await guest.visitor?.prepare(session.context);
    return undefined;
  }

  async beginStep(
    world: ScenarioWorld,
    { pickle, pickleStep }: ITestStepHookParameter,
  ): Promise<void> {
    await this.sessionOf(world)?.beginStep(
      pickle.steps.findIndex((step) => step.id === pickleStep.id),
    );
  }

  async endStep(
    world: ScenarioWorld,
    { result, error, pickle, pickleStep }: ITestStepHookParameter,
  ): Promise<void> {
    const library = this.libraryOf(world);
    if (!library) return;
    const { session } = library;
    const status = String(result?.status);
    if (status !== 'PASSED') {
      const failure = { error: error ?? 'The step is pending: its definition is not written yet.' };
      for (const message of session.dialogs.takeUnexpected()) session.tell(message);
      return session.endStep(['FAILED', 'PENDING'].includes(status) ? failure : 'skipped');
    }
    const isLast = pickleStep.id === pickle.steps.at(-1)?.id;
    await library.afterStep(isLast).catch(async (fault) => {
      await session.endStep({ error: fault });
      throw fault;
    });
    await session.endStep('passed');
    if (isLast) await guest.visitor?.takeOver(session);
  }

  async endScenario(world: ScenarioWorld, { result }: ITestCaseHookParameter): Promise<void> {
    const session = this.sessionOf(world);
    const lateError = await this.uncaught.end(world, async () =>
      session?.close(hookFailure(result)),
    );
    if (lateError) await this.recordUncaught({ ...lateError, onlyIfPassed: session?.hasFailed });
    const failure = (await session?.end()) ?? lateError?.notes;
    this.libraries.delete(world);
    // Cucumber retries only what it has seen fail.
    if (failure !== undefined && hookFailure(result) === undefined) throw new Error(failure);
  }

  async end(): Promise<void> {
    await this.browser.quit();
    const { config, secrets } = this.run.settings;
    await this.uncaught.awaitPendingWork(config.stepTimeoutMs, (text) =>
      console.error(printable(redactor(secrets)(text))),
    );
    await this.uncaught.stop();
  }

  private async recordUncaught(error: UncaughtError): Promise<void> {
    // If the run has gone, its closed channel ends this worker.
    await this.run
      .call('recordUncaught', { ...error, notes: uncoloured(error.notes) })
      .catch(() => {});
  }
}
