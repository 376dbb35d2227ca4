// Where pictures are compared: in this thread, or in one that leaves this free to drive other
// scenarios.

import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { isDiskFull } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { builtFile } from '../system/package-info.js';

type Comparisons = typeof import('./changes/describe.js');
type Task = 'compareEvidence' | 'mayBeSlow' | 'describeChange';
type StorePaths = ConstructorParameters<typeof EvidenceStore>[0];

export type Comparer = <Name extends Task>(
  name: Name,
  baseline: Evidence,
  current: Evidence,
) => Promise<ReturnType<Comparisons[Name]>>;

let comparisons: Promise<Comparisons> | undefined;

export function comparerIn(store: EvidenceStore): Comparer {
  return async (name, baseline, current) => {
    // Loaded on demand: gates and tasks never need the picture libraries.
    comparisons ??= import('./changes/describe.js');
    return (await comparisons)[name](store, baseline, current) as never;
  };
}

/**
 * Comparing can never end a run: the caller goes on with `fallback`. Only a full disk must, since
 * nothing can be recorded.
 */
export function orElse<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (isDiskFull(error)) throw error;
    return fallback;
  };
}

/** Then no picture needs decoding. */
export function haveSameFiles(baseline: Evidence, current: Evidence): boolean {
  const files = ({ views }: Evidence) =>
    views.map(({ picture, plain }) => `${picture} ${plain}`).join();
  return files(baseline) === files(current);
}

/** The thread starts with the first screen that differs. */
export function comparerInThread(paths: StorePaths): Comparer {
  const here = comparerIn(new EvidenceStore(paths));
  let thread: { worker: Worker; rpc: BirpcReturn<{ compare: Comparer }> } | undefined;
  let underWay = 0;
  const start = () => {
    const worker = new Worker(builtFile('verdicts/comparer-thread'), {
      workerData: paths,
      execArgv: [],
    });
    const rpc = createBirpc<{ compare: Comparer }>(
      {},
      {
        post: (message) => worker.postMessage(message),
        on: (receive) => void worker.on('message', receive),
        timeout: -1,
      },
    );
    worker.on('error', (error) => {
      thread = undefined;
      rpc.$close(error);
    });
    return { worker, rpc };
  };
  return async (name, baseline, current) => {
    if (name !== 'describeChange' && haveSameFiles(baseline, current))
      return here(name, baseline, current);
    thread ??= start();
    const { worker, rpc } = thread;
    underWay++;
    worker.ref();
    try {
      return (await rpc.compare(name, baseline, current)) as never;
    } finally {
      if (--underWay === 0) worker.unref();
    }
  };
}
