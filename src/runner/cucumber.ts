import path from 'node:path';
import { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import {
  type IRunEnvironment,
  type ISupportCodeLibrary,
  loadConfiguration,
  loadSupport,
  runCucumber,
} from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import { withVariables } from '../config/browser-context.js';
import type { Settings } from '../config/settings.js';
import { throwProblems } from '../core/errors.js';
import type { Scenario } from '../core/scenario.js';
import { PARENT_VARIABLE } from '../run/relay.js';
import type { Run } from '../run/run.js';
import { describeParseError } from '../scenarios/gherkin.js';
import type { DefinedSteps } from './cucumber-internals.js';
import { definedSteps, withoutRunHooks } from './cucumber-internals.js';
import type { Format } from './formats/formats.js';
import { MESSAGES } from './formats/replay-formatter.js';
import type { Loader, WorkerLaunch } from './worker-launch.js';
import { WORKER_VARIABLE } from './worker-launch.js';

const ENTRY = fileURLToPath(new URL('./support-entry.js', import.meta.url));
const FORMATTER = new URL('./silent-formatter.js', import.meta.url).href;
const REPLAY = new URL('./formats/replay-formatter.js', import.meta.url).href;
const PLUGIN = new URL('./pickle-plugin.js', import.meta.url).href;

/** Cucumber reads every path as a glob, with no way to escape. `?` matches the odd character itself. */
function asGlob(file: string): string {
  return file.replaceAll(path.sep, '/').replace(/[*[\]{}()!@+]/g, '?');
}

export interface CucumberResult {
  success: boolean;
  /** Failures outside any scenario and any worker, which no row tells of. */
  errors: string[];
}

/** Cucumber, with the project's steps loaded. Everything that it would print comes from the ledger instead. */
export class Cucumber {
  private constructor(
    private readonly environment: IRunEnvironment,
    private readonly support: ISupportCodeLibrary,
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
    };
    // The entry file and the project's steps run in this process too, and read its real environment.
    const env = Object.assign(run.host.env, {
      [WORKER_VARIABLE]: JSON.stringify(launch),
      [PARENT_VARIABLE]: run.childEnv[PARENT_VARIABLE],
    });
    const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
    const environment = { cwd: paths.root, env, stdout: silent, stderr: silent };
    const sources = {
      paths: [asGlob(ENTRY)],
      defaultDialect: 'en',
      names: [],
      tagExpression: '',
      order: 'defined' as const,
    };
    return new Cucumber(
      environment,
      await loadSupport({ sources, support: { importPaths: [asGlob(ENTRY)] } }, environment),
      run.settings,
    );
  }

  get steps(): DefinedSteps {
    return definedSteps(this.support);
  }

  /** Runs the scenarios in the given order. Promises what Cucumber itself holds against the run. */
  async run(
    scenarios: readonly Scenario[],
    { workers, retry, onEnvelope }: { workers: number; retry: number; onEnvelope(envelope: Envelope): void },
  ): Promise<CucumberResult> {
    const paths = [...new Set(scenarios.map((scenario) => asGlob(scenario.gherkin.path)))];
    const provided = {
      paths,
      retry,
      worldParameters: withVariables(
        this.settings.config.cucumber.worldParameters,
        this.environment.env ?? {},
      ) as never,
      parallel: workers > 1 ? workers : 0,
    };
    const { runConfiguration } = await loadConfiguration({ file: false, provided }, this.environment);
    const order = scenarios.map(({ gherkin }) => `${gherkin.path}:${gherkin.line}`);
    const flows = Object.fromEntries(
      scenarios
        .filter(({ flow }) => flow)
        .map(({ gherkin, steps }) => [gherkin.path, steps.map((step) => !step.callsProjectStep)]),
    );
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
    const formats = { ...runConfiguration.formats, stdout: FORMATTER, publish: false as const };
    const { success } = await runCucumber(
      {
        ...runConfiguration,
        formats,
        support: this.support,
        plugins: { specifiers: [PLUGIN], options: { order, flows } },
      },
      this.environment,
      onMessage as never,
    );
    throwProblems(problems);
    return { success, errors };
  }

  /** Has one of Cucumber's formatters write out these messages. `name` is a built-in one, or what to import. */
  async format({ name, file }: Format, envelopes: readonly Envelope[], stdout: Writable): Promise<void> {
    const { paths, config } = this.settings;
    const { runConfiguration } = await loadConfiguration({ file: false }, this.environment);
    const formats = {
      stdout: file ? FORMATTER : name,
      files: { [path.join(paths.state, 'replay')]: REPLAY, ...(file && { [file]: name }) },
      publish: false as const,
      options: { ...config.cucumber.formatOptions, [MESSAGES]: [...envelopes] } as never,
    };
    const sources = { ...runConfiguration.sources, paths: [asGlob(path.join(paths.state, 'no-such.feature'))] };
    const { success } = await runCucumber(
      { ...runConfiguration, sources, formats, support: withoutRunHooks(this.support) },
      { ...this.environment, stdout },
    );
    if (!success) throw new Error('its output could not be written');
  }
}
