import path from 'node:path';
import type { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { loadConfiguration, runCucumber } from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import { withVariables } from '../config/browser-context.js';
import type { Settings } from '../config/settings.js';
import { throwProblems } from '../core/errors.js';
import { PARENT_VARIABLE } from '../run/relay.js';
import type { Run } from '../run/run.js';
import type { Batch } from '../run/schedule.js';
import { describeParseError } from '../scenarios/gherkin.js';
import { builtFile } from '../system/package-info.js';
import type { CucumberCall, LoadedSupport } from './call-cucumber.js';
import { asGlob, callCucumber, loadSupportCode, SILENT_FORMATTER } from './call-cucumber.js';
import type { DefinedSteps } from './cucumber-internals/definitions.js';
import { definedSteps, withoutRunHooks } from './cucumber-internals/definitions.js';
import type { Format } from './formats/formats.js';
import { MESSAGES } from './formats/replay-formatter.js';
import { type Loader, WORKER_VARIABLE, type WorkerLaunch } from './worker-launch.js';

const REPLAY = pathToFileURL(builtFile('runner/formats/replay-formatter')).href;

export interface CucumberResult {
  success: boolean;
  /** Failures outside any scenario and any worker, which no row tells of. */
  errors: string[];
}

/**
 * Cucumber, with the project's steps loaded. Everything that it would print comes from the ledger
 * instead.
 */
export class Cucumber {
  private constructor(
    private readonly loaded: LoadedSupport,
    private readonly settings: Settings,
  ) {}

  static async load(run: Run, loader: Loader): Promise<Cucumber> {
    const { paths, config } = run.settings;
    const launch: WorkerLaunch = {
      address: run.folder.address,
      pid: process.pid,
      projectDir: paths.root,
      loader,
      stepTimeoutMs: config.stepTimeoutMs,
      logsToStderr: run.settings.onlyCaptures,
    };
    // The entry file and the project's steps run in this process too, and read its real
    // environment.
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
    { scenarios, workers, limits }: Batch,
    { retry, onEnvelope }: { retry: number; onEnvelope(envelope: Envelope): void },
  ): Promise<CucumberResult> {
    const { environment } = this.loaded;
    const call: CucumberCall = {
      paths: [...new Set(scenarios.map(({ gherkin }) => gherkin.path))],
      order: scenarios.map(({ gherkin }) => `${gherkin.path}:${gherkin.line}`),
      flows: Object.fromEntries(
        scenarios
          .filter(({ flow }) => flow)
          .map(({ gherkin, steps }) => [gherkin.path, steps.map((step) => !step.callsProjectStep)]),
      ),
      retry,
      worldParameters: withVariables(
        this.settings.config.cucumber.worldParameters,
        environment.env ?? {},
      ),
      parallel: workers > 1 ? workers : 0,
      limits,
    };
    const problems: string[] = [];
    const errors: string[] = [];
    const onMessage = (envelope: Envelope) => {
      onEnvelope(envelope);
      const { parseError, testRunHookFinished, testRunFinished } = envelope;
      const hook = testRunHookFinished?.result;
      if (String(hook?.status) === 'FAILED')
        errors.push(hook?.exception?.message ?? hook?.message ?? 'A hook failed.');
      if (testRunFinished?.exception)
        errors.push(testRunFinished.exception.message ?? testRunFinished.exception.type);
      if (!parseError) return;
      const { uri, location } = parseError.source;
      problems.push(
        `${uri}:${location?.line ?? 1} this version of Cucumber cannot read it: ${describeParseError(parseError.message)}`,
      );
    };
    const success = await callCucumber(this.loaded, call, onMessage);
    throwProblems(problems);
    return { success, errors };
  }

  /**
   * Has one of Cucumber's formatters write out these messages. `name` is a built-in one, or what to
   * import.
   */
  async format(
    { name, file }: Format,
    envelopes: readonly Envelope[],
    stdout: Writable,
  ): Promise<void> {
    const { paths, config } = this.settings;
    const { environment, support } = this.loaded;
    const { runConfiguration } = await loadConfiguration({ file: false }, environment);
    const formats = {
      stdout: file ? SILENT_FORMATTER : name,
      files: { [path.join(paths.state, 'replay')]: REPLAY, ...(file && { [file]: name }) },
      publish: false as const,
      options: { ...config.cucumber.formatOptions, [MESSAGES]: [...envelopes] } as never,
    };
    const sources = {
      ...runConfiguration.sources,
      paths: [asGlob(path.join(paths.state, 'no-such.feature'))],
    };
    const { success } = await runCucumber(
      { ...runConfiguration, sources, formats, support: withoutRunHooks(support) },
      { ...environment, stdout },
    );
    if (!success) throw new Error('its output could not be written');
  }
}
