import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import { httpUrl } from '../config/values.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import type { Scenario } from '../core/scenario.js';
import { duration, uncoloured } from '../core/text.js';
import { NO_BASE_URL, urlUnder, withoutLogin } from '../core/urls.js';
import { decode } from '../scenarios/flows/quoting.js';
import { unsetVariables } from '../scenarios/flows/step-needs.js';
import { startCommand } from '../system/subprocess.js';
import { appEnv } from './app-env.js';
import { probe, unreachable } from './preflight.js';
import type { Run } from './run.js';

const PROBE_TIMEOUT_MS = 5000;
const POLL_MS = 50;
const OUTPUT_LINES_SHOWN = 20;

/** Whoever starts the app: a run, or a command that keeps it up over several. */
export type AppKeeper = Pick<Run, 'settings' | 'host' | 'terminal' | 'teardown' | 'stopped' | 'redact'>;

/** The URL that tells whether the app is up. */
export function healthUrl({ baseUrl, config }: Settings): string | undefined {
  const serverUrl = config.webServer?.url;
  // A base URL from the environment points at another app than the one that `webServer` starts.
  const isOwnServer = config.baseUrl
    ? baseUrl === withoutLogin(config.baseUrl).replace(/\/+$/, '')
    : baseUrl === (serverUrl && new URL(serverUrl).origin);
  if (serverUrl && isOwnServer && !config.healthEndpoint) return serverUrl;
  return baseUrl && urlUnder(baseUrl, config.healthEndpoint);
}

/** The end of a message about a command that went wrong. */
export function lastOutput(output: string): string {
  const lines = uncoloured(output).trim().split('\n').slice(-OUTPUT_LINES_SHOWN).join('\n');
  return lines && ` Its last output:\n${lines}`;
}

async function startApp(
  run: AppKeeper,
  url: string,
  { command, timeoutMs }: { command: string; timeoutMs: number },
): Promise<void> {
  run.stopped.throwIfAborted();
  run.terminal.text(run.redact(`Starting the app: ${command}`), { paint: run.terminal.c.dim });
  const { root } = run.settings.paths;
  const { env, leftToApp } = appEnv(root, command, run.host.env);
  for (const [name, file] of leftToApp)
    run.terminal.text(`${name} is not passed to the app, which can read it from ${file}.`, {
      paint: run.terminal.c.dim,
    });
  const app = startCommand(command, { cwd: root, env });
  run.teardown.add(() => app.stop());
  let exitCode: number | null | undefined;
  const failure = (what: string) => `webServer: "${command}" ${what}.${lastOutput(app.output())}`;
  let isUp = false;
  void app.ended.then((result) => {
    exitCode = result.exitCode;
    if (isUp && exitCode !== 0 && !run.stopped.aborted) run.terminal.warn(run.redact(failure('ended during the run')));
  });
  const deadline = performance.now() + timeoutMs;
  while (!run.stopped.aborted) {
    const { problem, remedy } = await probe(
      url,
      Math.ceil(Math.max(deadline - performance.now(), 1000)),
      run.settings.context,
    );
    if (remedy) throw unreachable(url, { answers: true, problem, remedy });
    isUp = problem === undefined;
    if (isUp) return;
    // A command such as `docker compose up -d` ends with 0 while the app is still starting.
    if (exitCode !== undefined && exitCode !== 0)
      throw new UserError(failure(`ended (exit code ${exitCode}) before ${withoutLogin(url)} answered`));
    if (performance.now() > deadline) {
      throw new UserError(
        failure(
          `left the stack unreachable at ${withoutLogin(url)} after ${duration(timeoutMs)} (${problem}). Check the URL, or raise webServer.timeoutMs`,
        ),
      );
    }
    await sleep(POLL_MS);
  }
}

/** Starts the app from `webServer` unless it already answers, and has it stopped with the run. Then preflight has passed. */
export async function ensureApp(run: AppKeeper): Promise<void> {
  const { webServer } = run.settings.config;
  const url = healthUrl(run.settings);
  if (!url) {
    if (webServer) throw new UserError(`webServer has no URL to wait for. ${NO_BASE_URL}`);
    return;
  }
  const first = await probe(url, PROBE_TIMEOUT_MS, run.settings.context);
  if (!first.answers && webServer) return startApp(run, url, webServer);
  if (first.problem) throw unreachable(url, first);
}

/** With no base URL configured, each flow's own must answer. */
export async function ensureFlowApps(scenarios: readonly Scenario[], settings: Settings, env: Env): Promise<void> {
  if (settings.baseUrl) return;
  for (const [written, { file }] of new Map(scenarios.map((scenario) => [scenario.flow?.baseUrl, scenario]))) {
    if (!written) continue;
    const url = decode(written, env);
    const [unset] = unsetVariables([written], env);
    if (unset) throw new UserError(`${file}: baseUrl: ${unset}`);
    if (!httpUrl.safeParse(url).success)
      throw new UserError(`${file}: baseUrl ${written} is not a URL such as http://localhost:3000.`);
    const { answers, problem } = await probe(url, PROBE_TIMEOUT_MS, settings.context);
    if (!answers)
      throw new UserError(
        `${file}: dev stack unreachable at ${withoutLogin(url)}: ${problem}. Start the app, or correct the flow's baseUrl.`,
      );
  }
}
