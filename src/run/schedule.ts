import os from 'node:os';
import type { Settings } from '../config/settings.js';
import type { WrittenScenario } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';

const MEMORY_PER_WORKER = 768 * 1024 * 1024;
/** Past this, one app server is usually the limit. */
const MOST_AUTO_WORKERS = 8;
/** A worker takes about as long to start as this many short scenarios take to run. */
const FEWEST_SCENARIOS_PER_WORKER = 2;
/** For each worker. With fewer, the spare worker's start costs more than it gains. */
const FEWEST_SCENARIOS_FOR_A_SPARE = 5;
const MEMORY_PER_CONTEXT = 384 * 1024 * 1024;
/**
 * A scenario that waits for its page to be quiet uses no processor, so several can take turns on a
 * core.
 */
const MOST_UNDER_WAY_PER_CORE = 4;

interface Machine {
  cores: number;
  /** In bytes. */
  memory: number;
}

/** How many scenarios one process runs side by side. */
export interface ConcurrencyLimits {
  /**
   * Another starts only while fewer than this many are at work. One that waits for quiet or for a
   * judge is not.
   */
  busy: number;
  /**
   * The most, which is reached only while the processors have time to spare or judges are waited
   * for.
   */
  underWay: number;
}

export interface Batch {
  scenarios: WrittenScenario[];
  /** The number of processes. */
  workers: number;
  /** For scenarios that share one process. Without it, each process runs one at a time. */
  limits?: ConcurrencyLimits;
}

/** What `auto` means where each worker has a process of its own. */
export function autoWorkers(scenarios: number, { cores, memory }: Machine): number {
  // A scenario often waits for its page. One worker more than there are cores uses that time.
  const spare = scenarios >= (cores + 1) * FEWEST_SCENARIOS_FOR_A_SPARE ? 1 : 0;
  const bounds = [
    cores + spare,
    memory / MEMORY_PER_WORKER,
    scenarios / FEWEST_SCENARIOS_PER_WORKER,
    MOST_AUTO_WORKERS,
  ];
  return Math.max(1, Math.floor(Math.min(...bounds)));
}

/** The limits for scenarios that share one process. */
export function sharedLimits(
  wanted: number | 'auto',
  scenarios: number,
  { cores, memory }: Machine,
): ConcurrencyLimits {
  const most =
    wanted === 'auto'
      ? Math.min(cores * MOST_UNDER_WAY_PER_CORE, memory / MEMORY_PER_CONTEXT)
      : wanted;
  const underWay = Math.max(1, Math.floor(Math.min(most, scenarios)));
  return {
    busy: wanted === 'auto' ? Math.min(underWay, cores + 1, MOST_AUTO_WORKERS) : underWay,
    underWay,
  };
}

function spread(
  { wanted, sharesProcess }: Wishes,
  scenarios: number,
  settings: Settings,
): Omit<Batch, 'scenarios'> {
  if (wanted === 'auto' && !settings.headless) return { workers: 1 };
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const machine = { cores: os.availableParallelism(), memory };
  if (sharesProcess) return { workers: 1, limits: sharedLimits(wanted, scenarios, machine) };
  return {
    workers: wanted === 'auto' ? autoWorkers(scenarios, machine) : Math.min(wanted, scenarios),
  };
}

interface Wishes {
  wanted: number | 'auto';
  sharesProcess: boolean;
}

/**
 * One worker keeps the written order. Several start the longest scenarios first; `@serial` ones
 * then run alone.
 */
export function schedule(
  scenarios: WrittenScenario[],
  wishes: Wishes,
  settings: Settings,
  history: History,
): Batch[] {
  const isSerial = (scenario: WrittenScenario) => scenario.tags.includes('@serial');
  const parallel = scenarios.filter((scenario) => !isSerial(scenario));
  const { workers, limits } = spread(wishes, parallel.length, settings);
  if (workers * (limits?.underWay ?? 1) <= 1) return [{ scenarios, workers: 1 }];
  const lengthOf = (scenario: WrittenScenario) =>
    history.attempts.latest(scenario)?.end?.durationMs ?? Number.MAX_SAFE_INTEGER;
  const batches = [
    { scenarios: parallel.sort((a, b) => lengthOf(b) - lengthOf(a)), workers, limits },
    { scenarios: scenarios.filter(isSerial), workers: 1 },
  ];
  return batches.filter((batch) => batch.scenarios.length > 0);
}
