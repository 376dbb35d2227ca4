// The process that holds the run of one `playwright test`. Each worker that finds none starts one,
// and all but the first end at once.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { isUserError } from '../../core/errors.js';
import { hostOf } from '../../core/host.js';
import { listen } from '../../system/channel.js';
import { readJsonIfValid, statIfPresent } from '../../system/files.js';
import { isRunning } from '../../system/is-running.js';
import { acquireLock } from '../../system/lock.js';
import { registerOwnFile } from '../../system/own-files.js';
import type { Peer } from '../../system/peer.js';
import { watchProcess } from '../../system/process-events.js';
import { type HostLaunch, type HostMethods, hostLock } from './protocol.js';
import type { PlaywrightResult } from './run-ending.js';

const LOOK_EVERY_MS = 100;
/** Where Playwright outlives its runs, one is over once no test has run for this long. */
const IDLE_MS = 5000;

const lastRunSchema = z.object({ status: z.string(), failedTests: z.array(z.string()) });

/**
 * Gives the result that Playwright has written for `--last-failed` since now. It may go on to serve
 * its HTML report for hours, and the folder must be free meanwhile.
 */
function watchLastRun(outputDirs: string[]): () => PlaywrightResult | undefined {
  const writtenAt = (file: string) => statIfPresent(file)?.mtimeMs;
  const files = outputDirs.map((dir) => path.join(dir, '.last-run.json'));
  const before = files.map(writtenAt);
  return () => {
    const file = files.find((one, at) => writtenAt(one) !== before[at]);
    return file ? lastRunSchema.safeParse(readJsonIfValid(file)).data : undefined;
  };
}

async function host(launch: HostLaunch): Promise<void> {
  const lastRun = watchLastRun(launch.outputDirs);
  const peers = new Set<Peer>();
  let lastBusy = performance.now();
  let isDismissed = false;
  const channel = await listen((peer) => {
    peers.add(peer);
    peer.closed.addEventListener('abort', () => peers.delete(peer));
    peer.serve<Pick<HostMethods, 'open' | 'finish'>>({
      open: async () => (await opening).serve(peer),
      finish: async (exitCode) => {
        peer.closed.addEventListener('abort', () => {
          isDismissed = true;
        });
        const status = { 0: 'passed', 130: 'interrupted' }[exitCode] ?? 'failed';
        const ending = await (await opening).finish(lastRun() ?? { status }, exitCode);
        // Playwright exits on this reply, and must leave no lock behind.
        (await locking).release();
        return ending;
      },
    });
  });
  const locking = acquireLock(hostLock(launch.projectDir, launch.runnerPid), channel.address);
  const opening = locking.then(async () => {
    const interrupt = watchProcess(process);
    for (const file of launch.reportFiles) registerOwnFile(launch.projectDir, file);
    // Only now, so that a host which has lost the lock ends without loading it.
    const { SuiteRun } = await import('./suite-run.js');
    return SuiteRun.open(launch, { ...hostOf(process), cwd: launch.projectDir }, interrupt);
  });
  const suite = await opening.catch(() => undefined);
  try {
    const lock = await locking;
    const isIdle = () => !launch.commandLine && performance.now() - lastBusy > IDLE_MS;
    while (!isDismissed && isRunning(launch.runnerPid) && !isIdle()) {
      await sleep(LOOK_EVERY_MS);
      if (peers.size > 0) lastBusy = performance.now();
      const result = lastRun();
      if (!result) continue;
      await suite?.end(result);
      if (!launch.commandLine) break;
    }
    await suite?.end({ status: isIdle() ? 'unknown' : 'killed' });
    lock.release();
  } catch (error) {
    if (!isUserError(error)) throw error;
  } finally {
    channel.close();
  }
}

await host(JSON.parse(process.argv[2] ?? ''));
process.exit();
