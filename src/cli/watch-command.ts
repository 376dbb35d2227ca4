import { UserError } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { redactor } from '../core/redact.js';
import { builtFile } from '../system/package-info.js';
import { Teardown } from '../system/teardown.js';
import { watchAndRun } from '../watch/watch.js';
import type { Context } from './context.js';
import type { RunFlags } from './run-flags.js';

function asArguments({
  tags = [],
  name = [],
  variant = [],
  format = [],
  ...flags
}: RunFlags): string[] {
  const { workers, retry, loader, defer, demo, trace } = flags;
  const formats = format.map((one) => (one.file ? `"${one.name}":"${one.file}"` : `"${one.name}"`));
  const valued = Object.entries({
    tags,
    name,
    variant,
    format: formats,
    workers: workers ?? [],
    retry,
    loader,
  });
  return [
    ...valued.flatMap(([flag, values]) => [values].flat().map((value) => `--${flag}=${value}`)),
    ...Object.entries({ defer, demo, trace }).flatMap(([flag, isOn]) => (isOn ? `--${flag}` : [])),
  ];
}

export async function watchCommand(
  paths: string[],
  flags: RunFlags,
  context: Context,
): Promise<void> {
  if (flags.shard || flags.failed)
    throw new UserError(
      '--watch runs what is saved, so it cannot go with --shard or --failed. Drop one of them.',
    );
  const { host, stderr: terminal } = context;
  // From before .env.local is added, so that each run reads that file anew.
  const standby = {
    program: builtFile('cli/standby'),
    loader: flags.loader,
    cwd: host.cwd,
    env: { ...host.env },
  };
  const settings = await context.settings();
  const ending = new AbortController();
  const [teardown, stopped] = [
    new Teardown(),
    AbortSignal.any([context.interrupt(), ending.signal]),
  ];
  const keeper = {
    settings,
    host,
    terminal,
    teardown,
    stopped,
    redact: redactor(settings.secrets),
  };
  const tearDown = () => teardown.run(() => {});
  // A run that is under way must hear of a signal that was sent to this process alone.
  const torn = new Promise((resolve) =>
    stopped.addEventListener('abort', () => resolve(tearDown())),
  );
  try {
    await watchAndRun(keeper, { paths, flags: asArguments(flags), standby });
    context.exitCode = stopped.reason?.cause === 'SIGTERM' ? EXIT.sigterm : EXIT.sigint;
  } finally {
    ending.abort();
    await torn;
    await tearDown();
  }
}
