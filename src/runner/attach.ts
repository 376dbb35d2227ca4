import { After, AfterAll, AfterStep, Before, BeforeAll, BeforeStep } from '@cucumber/cucumber';
import { WorkerBrowser } from '../browser/launch.js';
import type { RunMethods, WorkerMethods } from '../browser/protocol.js';
import { registry } from '../browser/registry.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { uncoloured } from '../core/text.js';
import { decode } from '../scenarios/flows/quoting.js';
import { connect } from '../system/channel.js';
import { ChannelClosed, type Peer } from '../system/peer.js';
import { defineBuiltInSteps } from './built-in-steps.js';
import { adjustSupportLibrary, setDefaults } from './cucumber-internals/adjust.js';
import { builtInStep } from './cucumber-internals/definitions.js';
import type { PickleMethods } from './pickles.js';
import { Worker } from './worker.js';
import { CabinetVerifyWorld } from './world.js';

interface AttachOptions {
  env: Env;
  stepTimeoutMs: number;
  /** Where the run listens. Asked for when the worker starts. */
  address(): string | Promise<string>;
  /**
   * Starts the browser while the project's steps load. Otherwise it starts with the first scenario.
   */
  startsAtOnce?: boolean;
  /** The run has gone, and this worker's browser is closed. */
  onOrphaned?(): void;
  /** Sees what a step or hook threw, before Cucumber does. */
  onStepError?(error: unknown): void;
}

const NO_TIMEOUT = builtInStep({ timeout: -1 });

async function joinAndLaunch({
  address,
  onOrphaned,
}: AttachOptions): Promise<{ peer: Peer; browser: WorkerBrowser }> {
  const peer = await connect(await address());
  const joined = await peer
    ?.remote<RunMethods>()('join')
    .catch(() => undefined);
  if (!peer || !joined) {
    onOrphaned?.();
    throw new UserError('The run that started this worker has ended.');
  }
  const browser = new WorkerBrowser(joined);
  peer.serve<WorkerMethods>({ stop: () => browser.close() });
  peer.closed.addEventListener('abort', () => void browser.close().then(onOrphaned));
  // It starts while the app does. The first scenario reports a failure.
  browser.get().catch(() => {});
  return { peer, browser };
}

/**
 * If the run ends first, its closed channel ends this worker. An error thrown meanwhile would be
 * printed with its stack.
 */
function waitForExit(error: unknown): Promise<never> {
  if (error instanceof ChannelClosed) return new Promise(() => {});
  throw error;
}

async function startWorker(joining: ReturnType<typeof joinAndLaunch>, env: Env): Promise<Worker> {
  const { peer, browser } = await joining;
  const call = peer.remote<RunMethods>();
  const setup = await call('setup').catch(waitForExit);
  const worker = new Worker(
    { call, ...setup },
    browser,
    (pickle) => peer.remote<PickleMethods>()('scenarioOf', pickle),
    env,
  );
  registry.run = { ...worker.run, checksFor: (page) => worker.checksFor(page) };
  return worker;
}

/** Gives Cucumber our World, hooks and steps. Our hooks enclose the project's own. */
export function attachToCucumber(options: AttachOptions): void {
  const joining = options.startsAtOnce ? joinAndLaunch(options) : undefined;
  joining?.catch(() => {});
  let started: Worker | undefined;
  const worker = () => {
    if (!started) throw new Error('the worker has not started');
    return started;
  };

  registry.attached = true;
  setDefaults(CabinetVerifyWorld, options.stepTimeoutMs);
  BeforeAll(NO_TIMEOUT, async () => {
    started ??= await startWorker(joining ?? joinAndLaunch(options), options.env);
  });
  Before(NO_TIMEOUT, function (this: CabinetVerifyWorld, hook) {
    return worker().beginScenario(this, hook);
  });
  BeforeStep(NO_TIMEOUT, function (this: CabinetVerifyWorld, hook) {
    return worker().beginStep(this, hook);
  });
  AfterStep(NO_TIMEOUT, function (this: CabinetVerifyWorld, hook) {
    return worker().endStep(this, hook);
  });
  After(NO_TIMEOUT, function (this: CabinetVerifyWorld, hook) {
    return worker().endScenario(this, hook);
  });
  AfterAll(NO_TIMEOUT, () => worker().end());
  const libraryOf = (world: object) => {
    const library = worker().libraryOf(world);
    if (!library) throw new Error('the scenario has not begun');
    return library;
  };
  defineBuiltInSteps(libraryOf, options.env);

  adjustSupportLibrary({
    placeOf: (world) => started?.sessionOf(world)?.place,
    stepArgument(world, value) {
      const library = started?.libraryOf(world);
      return library?.session.step?.callsProjectStep ? decode(value, library.variables) : value;
    },
    onStepStart: () => started?.uncaught.start(),
    onStepError: options.onStepError,
    async onRunHookFailure(hook, { uri, line }, error) {
      if (!started) throw error;
      const { call } = started.run;
      const result = {
        verdict: 'auto:fail',
        by: 'auto',
        checkId: hook,
        description: `the hook at ${uri}:${line}`,
        notes: uncoloured(messageOf(error)),
      } as const;
      await call('record', {
        place: { file: uri, title: `${hook} hook`, role: 'unknown' },
        result,
      }).catch(waitForExit);
      if (hook === 'BeforeAll')
        await call('abort', {
          cause: 'aborted',
          message: 'A BeforeAll hook failed, so no more scenarios ran.',
        }).catch(waitForExit);
    },
  });
}
