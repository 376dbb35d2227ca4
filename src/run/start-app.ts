import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import { UserError } from '../core/errors.js';
import { duration, uncoloured } from '../core/text.js';
import { withoutLogin } from '../core/urls.js';
import { startCommand } from '../system/subprocess.js';
import { appEnv } from './app-env.js';
import { probe, unreachable } from './preflight.js';
import type { Run } from './run.js';

const POLL_MS = 50;
const OUTPUT_LINES_SHOWN = 20;

/** Whoever starts the app: a run, or a command that keeps it up over several. */
export type AppKeeper = Pick<
  Run,
  'settings' | 'host' | 'terminal' | 'teardown' | 'stopped' | 'redact'
>;

export type WebServer = NonNullable<Settings['config']['webServer']>;

/** The end of a message about a command that went wrong. */
export function lastOutput(output: string): string {
  const lines = uncoloured(output).trim().split('\n').slice(-OUTPUT_LINES_SHOWN).join('\n');
  return lines && ` Its last output:\n${lines}`;
}

export function say(run: AppKeeper, text: string): void {
  run.terminal.text(run.redact(text), { paint: run.terminal.c.dim });
}

function launch(run: AppKeeper, command: string, port?: number) {
  run.stopped.throwIfAborted();
  say(run, `Starting the app: ${command}`);
  const { root } = run.settings.paths;
  const { env, leftToApp } = appEnv(root, command, run.host.env);
  for (const [name, file] of leftToApp)
    say(run, `${name} is not passed to the app, which can read it from ${file}.`);
  // Some servers, such as esbuild's, end when their standard input closes.
  return startCommand(command, {
    cwd: root,
    env: port ? { ...env, PORT: `${port}` } : env,
    keepsInputOpen: true,
  });
}

/**
 * Promises the URL at which the app came up, and a way to stop it. `otherUrlsIn` reads more URLs to
 * try from its output.
 */
export async function startApp(
  run: AppKeeper,
  { command, timeoutMs, port }: WebServer & { port?: number },
  url: string,
  otherUrlsIn: (output: string) => string[] = () => [],
) {
  const app = launch(run, command, port);
  let exitCode: number | null | undefined;
  const failure = (what: string) => `webServer: "${command}" ${what}.${lastOutput(app.output())}`;
  let isInUse = false;
  void app.ended.then((result) => {
    exitCode = result.exitCode;
    if (isInUse && exitCode !== 0 && !run.stopped.aborted)
      run.terminal.warn(run.redact(failure('ended during the run')));
  });
  const stop = () => {
    isInUse = false;
    return app.stop();
  };
  run.teardown.add(stop);
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    run.stopped.throwIfAborted();
    // A command such as `docker compose up -d` ends with 0 while the app is still starting.
    const hasFailed = exitCode !== undefined && exitCode !== 0;
    let lastProblem: string | undefined;
    for (const tried of [...otherUrlsIn(app.output()), url]) {
      const patienceMs = hasFailed ? 1000 : Math.ceil(Math.max(deadline - performance.now(), 1000));
      const { problem, remedy } = await probe(tried, patienceMs, run.settings.context);
      if (remedy) throw unreachable(tried, { answers: true, problem, remedy });
      isInUse = problem === undefined;
      if (isInUse) return { url: tried, stop, output: app.output };
      lastProblem = problem;
    }
    if (hasFailed)
      throw new UserError(
        failure(`ended (exit code ${exitCode}) before ${withoutLogin(url)} answered`),
      );
    if (performance.now() > deadline) {
      throw new UserError(
        failure(
          `left the stack unreachable at ${withoutLogin(url)} after ${duration(timeoutMs)} (${lastProblem}). Check the URL, or raise webServer.timeoutMs`,
        ),
      );
    }
    await sleep(POLL_MS);
  }
}
