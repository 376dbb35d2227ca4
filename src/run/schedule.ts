import os from 'node:os';
import type { Settings } from '../config/settings.js';
import type { Scenario } from '../core/scenario.js';
import type { History } from '../ledger/history.js';

const MEMORY_PER_WORKER = 768 * 1024 * 1024;
/** Past this, one app server is usually the limit. */
const MOST_AUTO_WORKERS = 8;
/** A worker takes about as long to start as this many short scenarios take to run. */
const FEWEST_SCENARIOS_PER_WORKER = 2;
/** For each worker. With fewer, the spare worker's start costs more than it gains. */
const FEWEST_SCENARIOS_FOR_A_SPARE = 5;

export interface Batch {
  scenarios: Scenario[];
  workers: number;
}

/** What `auto` means on a machine with this many cores and bytes of memory. */
export function autoWorkers(scenarios: number, { cores, memory }: { cores: number; memory: number }): number {
  // A scenario often waits for its page. One worker more than there are cores uses that time.
  const spare = scenarios >= (cores + 1) * FEWEST_SCENARIOS_FOR_A_SPARE ? 1 : 0;
  const limits = [
    cores + spare,
    memory / MEMORY_PER_WORKER,
    scenarios / FEWEST_SCENARIOS_PER_WORKER,
    MOST_AUTO_WORKERS,
  ];
  return Math.max(1, Math.floor(Math.min(...limits)));
}

function workerCount(wanted: number | 'auto', scenarios: number, { headless }: Settings): number {
  if (wanted !== 'auto') return Math.min(wanted, scenarios);
  if (!headless) return 1;
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return autoWorkers(scenarios, { cores: os.availableParallelism(), memory });
}

/** One worker keeps the written order. Several start the longest scenarios first; `@serial` ones then run alone. */
export function schedule(
  scenarios: Scenario[],
  wanted: number | 'auto',
  settings: Settings,
  history: History,
): Batch[] {
  const isSerial = (scenario: Scenario) => scenario.tags.includes('@serial');
  const parallel = scenarios.filter((scenario) => !isSerial(scenario));
  const workers = workerCount(wanted, parallel.length, settings);
  if (workers <= 1) return [{ scenarios, workers: 1 }];
  const lengthOf = (scenario: Scenario) => history.latestAttempt(scenario)?.end?.durationMs ?? Number.MAX_SAFE_INTEGER;
  const batches = [
    { scenarios: parallel.sort((a, b) => lengthOf(b) - lengthOf(a)), workers },
    { scenarios: scenarios.filter(isSerial), workers: 1 },
  ];
  return batches.filter((batch) => batch.scenarios.length > 0);
}
