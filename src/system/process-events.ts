import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Stop } from '../core/entries.js';
import {
  errorCode,
  explain,
  isDiskFull,
  messageOf,
  orUndefined,
  UserError,
} from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { INTERRUPTED, TERMINAL_CLOSED } from '../core/stops.js';

const SIGNALS: Record<string, Stop> = {
  SIGINT: INTERRUPTED,
  SIGTERM: { cause: 'SIGTERM', message: 'Told to stop.' },
  SIGHUP: TERMINAL_CLOSED,
};

/** Teardown has deadlines of its own; this one is for a bug in them. */
const GIVE_UP_AFTER_MS = 30_000;

/** Turns signals and stray errors into a stop, so that the run can tear down in order. */
export function watchProcess(process: NodeJS.Process): AbortSignal {
  const interrupt = new AbortController();
  for (const [signal, stop] of Object.entries(SIGNALS)) {
    // npm passes a Ctrl-C on, so one press can arrive twice. A repeat must not cut the teardown
    // short.
    process.on(signal, () => {
      interrupt.abort(stop);
      setTimeout(
        () => process.exit(signal === 'SIGINT' ? EXIT.sigint : EXIT.sigterm),
        GIVE_UP_AFTER_MS,
      ).unref();
    });
  }
  process.on('uncaughtException', (error) => {
    // While a step runs, Cucumber listens too, and fails that step.
    if (process.listenerCount('uncaughtException') > 1) return;
    const message =
      explain(error) ??
      `An error was thrown outside any step, perhaps by a promise that nobody awaited: ${messageOf(error)}`;
    interrupt.abort({ cause: 'fault', message } satisfies Stop);
  });
  return interrupt.signal;
}

/**
 * Steps run in this process, so one that calls `process.exit(0)` would end an unfinished run green.
 */
export async function withoutEarlySuccess<T>(
  process: NodeJS.Process,
  work: () => Promise<T>,
): Promise<T> {
  const onExit = (code: number) => {
    if (code !== EXIT.passed) return;
    process.stderr.write(
      'Incomplete: the process was ended before the run was. Does a step call process.exit()?\n',
    );
    process.exitCode = EXIT.incomplete;
  };
  process.on('exit', onExit);
  return work().finally(() => process.off('exit', onExit));
}

/** Output that was sent to a file and did not fit must not end as a success. */
export async function withWholeOutput<T>(
  { stdout }: NodeJS.Process,
  work: () => Promise<T>,
): Promise<T> {
  // Windows cannot describe every console and pipe.
  const isFile = orUndefined(() => fs.fstatSync(stdout.fd).isFile());
  let fault: unknown;
  stdout.on('error', (error) => {
    if (isFile || isDiskFull(error)) fault ??= error;
  });
  if (isFile) {
    // Node's own stream writes once, and does not look at how much was taken.
    stdout._write = (chunk, _encoding, done) => {
      try {
        fs.writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
  const result = await work();
  await nextTurn();
  if (fault)
    throw new UserError(
      `The output is cut short (${errorCode(fault)}). Make room for its file, then try again.`,
    );
  return result;
}
