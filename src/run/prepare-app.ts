import { readStorageState, settingsFor } from '../browser/context-options.js';
import { UserError } from '../core/errors.js';
import { duration } from '../core/text.js';
import { startCommand } from '../system/subprocess.js';
import { ensureApp } from './app-server.js';
import { type AppKeeper, lastOutput } from './start-app.js';

export async function runSetup(
  run: AppKeeper,
  { command, timeoutMs }: { command: string; timeoutMs: number },
): Promise<void> {
  const { paths, baseUrl } = run.settings;
  run.stopped.throwIfAborted();
  run.terminal.text(run.redact(`Setting up: ${command}`), { paint: run.terminal.c.dim });
  const env = { CABINET_VERIFY_DEV_URL: baseUrl, ...run.host.env };
  const setup = startCommand(command, { cwd: paths.root, env, timeoutMs });
  run.teardown.add(() => setup.stop());
  const { exitCode, output, timedOut } = await setup.ended;
  if (exitCode === 0) return;
  const what = timedOut
    ? `did not end within ${duration(timeoutMs)}. Raise setup.timeoutMs`
    : `failed (exit code ${exitCode})`;
  throw new UserError(`setup: "${command}" ${what}.${lastOutput(output)}`);
}

/**
 * Gets the app up, and then runs the project's set-up, once for all workers.
 * `variants` are those that the run uses. Promises the notices of `ensureApp`.
 */
export async function prepareApp(run: AppKeeper, variants: readonly string[]): Promise<string[]> {
  const { settings, host } = run;
  const notices = await ensureApp(run);
  if (settings.config.setup) await runSetup(run, settings.config.setup);
  // Only now, since the set-up may write it.
  for (const variant of variants.length > 0 ? variants : [undefined]) {
    const { storageState } = settingsFor({ variant }, settings, host.env).context;
    if (typeof storageState === 'string') readStorageState(storageState, settings.paths.root);
  }
  return notices;
}
