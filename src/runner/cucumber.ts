import { builtFile } from '../system/package-info.js';
import { pathToFileURL } from 'node:url';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { loadConfiguration, runCucumber } from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import { withVariables } from '../config/browser-context.js';
import type { Settings } from '../config/settings.js';
import { throwProblems } from '../core/errors.js';
import type { Scenario } from '../core/scenario.js';
import { PARENT_VARIABLE } from '../run/relay.js';
import type { Run } from '../run/run.js';
import type { Batch } from '../run/schedule.js';
import { describeParseError } from '../scenarios/gherkin.js';
import type { DefinedSteps } from './cucumber-internals/definitions.js';
import { definedSteps, withoutRunHooks } from './cucumber-internals/definitions.js';
import type { Format } from './formats/formats.js';
import { MESSAGES } from './formats/replay-formatter.js';
import type { CucumberResult, Job, LoadedSupport } from './job.js';
import { asGlob, loadSupportCode, runJob, SILENT_FORMATTER } from './job.js';
import { runJobElsewhere } from './job-process.js';
import type { Loader, WorkerLaunch } from './worker-launch.js';
import { WORKER_VARIABLE } from './worker-launch.js';

const REPLAY = pathToFileURL(builtFile('runner/formats/replay-formatter')).href;

/** In turn, as cards are dealt. The longest come first, so each hand takes about as long. */
function deal(scenarios: readonly Scenario[], hands: number): Scenario[][] {
  return Array.from({ length: hands }, (_, hand) => scenarios.filter((_scenario, at) => at % hands === hand));
}

/** Cucumber, with the project's steps loaded. Everything that it would print comes from the ledger instead. */
export class Cucumber {
  private constructor(
    private readonly loaded: LoadedSupport,
    private readonly settings: Settings,
  ) {}

  static async load(run: Run, loader: Loader): Promise<Cucumber> {
    const { paths, config } = run.settings;
    const launch: WorkerLaunch = {
      address: run.address,
      pid: process.pid,
      projectDir: paths.root,
      loader,
      stepTimeoutMs: config.stepTimeoutMs,
      logsToStderr: run.settings.findsMasks,
    };
    // The entry file and the project's steps run in this process too, and read its real environment.
    const env = Object.assign(run.host.env, {
      [WORKER_VARIABLE]: JSON.stringify(launch),
      [PARENT_VARIABLE]: run.childEnv[PARENT_VARIABLE],
    });
    return new Cucumber(await loadSupportCode(paths.root, env), run.settings);
  }

  get steps(): DefinedSteps {
    return definedSteps(this.loaded.support);
  }

  /** Runs the scenarios in the given order. Promises what Cucumber itself holds against the run. */
  async run(
    { scenarios, workers, pace }: Batch,
    { retry, onEnvelope }: { retry: number; onEnvelope(envelope: Envelope): void },
  ): Promise<CucumberResult> {
    const { environment } = this.loaded;
    const jobOf = (share: readonly Scenario[]): Job => ({
      paths: [...new Set(share.map(({ gherkin }) => gherkin.path))],
      order: share.map(({ gherkin }) => `${gherkin.path}:${gherkin.line}`),
      flows: Object.fromEntries(
        share
          .filter(({ flow }) => flow)
          .map(({ gherkin, steps }) => [gherkin.path, steps.map((step) => !step.callsProjectStep)]),
      ),
      retry,
      worldParameters: withVariables(this.settings.config.cucumber.worldParameters, environment.env ?? {}),
      parallel: workers > 1 && !pace ? workers : 0,
      pace,
    });
    const problems: string[] = [];
    const errors: string[] = [];
    const onMessage = (envelope: Envelope) => {
      onEnvelope(envelope);
      const { parseError, testRunHookFinished, testRunFinished } = envelope;
      const hook = testRunHookFinished?.result;
      if (String(hook?.status) === 'FAILED') errors.push(hook?.exception?.message ?? hook?.message ?? 'A hook failed.');
      if (testRunFinished?.exception) errors.push(testRunFinished.exception.message ?? testRunFinished.exception.type);
      if (!parseError) return;
      const { uri, location } = parseError.source;
      problems.push(
        `${uri}:${location?.line ?? 1} this version of Cucumber cannot read it: ${describeParseError(parseError.message)}`,
      );
    };
    const results = await Promise.all(
      pace && workers > 1
        ? deal(scenarios, workers).map((share) => runJobElsewhere(this.loaded, jobOf(share), onMessage))
        : [runJob(this.loaded, jobOf(scenarios), onMessage)],
    );
    throwProblems(problems);
    return {
      success: results.every(({ success }) => success),
      errors: [...errors, ...results.flatMap((result) => result.errors)],
    };
  }

  /** Has one of Cucumber's formatters write out these messages. `name` is a built-in one, or what to import. */
  async format({ name, file }: Format, envelopes: readonly Envelope[], stdout: Writable): Promise<void> {
    const { paths, config } = this.settings;
    const { environment, support } = this.loaded;
    const { runConfiguration } = await loadConfiguration({ file: false }, environment);
    const formats = {
      stdout: file ? SILENT_FORMATTER : name,
      files: { [path.join(paths.state, 'replay')]: REPLAY, ...(file && { [file]: name }) },
      publish: false as const,
      options: { ...config.cucumber.formatOptions, [MESSAGES]: [...envelopes] } as never,
    };
    const sources = { ...runConfiguration.sources, paths: [asGlob(path.join(paths.state, 'no-such.feature'))] };
    const { success } = await runCucumber(
      { ...runConfiguration, sources, formats, support: withoutRunHooks(support) },
      { ...environment, stdout },
    );
    if (!success) throw new Error('its output could not be written');
  }
}
