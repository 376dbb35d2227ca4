// Where pictures are compared: in this thread, or in one that leaves this free to drive other scenarios.

import { Worker } from 'node:worker_threads';
import { isDiskFull } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { builtFile } from '../system/package-info.js';

type Comparisons = typeof import('./changes/describe.js');
export type Task = 'compareEvidence' | 'mayBeSlow' | 'describeChange';
export type StorePaths = ConstructorParameters<typeof EvidenceStore>[0];

export type Comparer = <Name extends Task>(
  name: Name,
  baseline: Evidence,
  current: Evidence,
) => Promise<ReturnType<Comparisons[Name]>>;

export interface ThreadRequest {
  id: number;
  name: Task;
  baseline: Evidence;
  current: Evidence;
}

export type ThreadReply = { id: number } & ({ result: unknown } | { error: { message: string } });

let comparisons: Promise<Comparisons> | undefined;

export function comparerIn(store: EvidenceStore): Comparer {
  return async (name, baseline, current) => {
    // Loaded on demand: gates and tasks never need the picture libraries.
    comparisons ??= import('./changes/describe.js');
    return (await comparisons)[name](store, baseline, current) as never;
  };
}

/** Comparing can never end a run: the caller goes on with `fallback`. Only a full disk must, since nothing can be recorded. */
export function orElse<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (isDiskFull(error)) throw error;
    return fallback;
  };
}

/** Then no picture needs decoding. */
function haveSameFiles(baseline: Evidence, current: Evidence): boolean {
  const files = ({ views }: Evidence) => views.map(({ picture, plain }) => `${picture} ${plain}`).join();
  return files(baseline) === files(current);
}

/** The thread starts with the first screen that differs. */
export function comparerInThread(paths: StorePaths): Comparer {
  const here = comparerIn(new EvidenceStore(paths));
  const waiting = new Map<number, (reply: ThreadReply) => void>();
  let thread: Worker | undefined;
  let nextId = 0;
  const start = () =>
    new Worker(builtFile('verdicts/comparer-thread'), { workerData: paths, execArgv: [] })
      .on('message', (reply: ThreadReply) => waiting.get(reply.id)?.(reply))
      .on('error', (error) => {
        thread = undefined;
        for (const [id, settle] of waiting) settle({ id, error: { message: error.message } });
      });
  return async (name, baseline, current) => {
    if (name !== 'describeChange' && haveSameFiles(baseline, current)) return here(name, baseline, current);
    const request: ThreadRequest = { id: nextId++, name, baseline, current };
    thread ??= start();
    thread.ref();
    thread.postMessage(request);
    const reply = await new Promise<ThreadReply>((settle) => waiting.set(request.id, settle));
    waiting.delete(request.id);
    if (waiting.size === 0) thread?.unref();
    if ('error' in reply) throw Object.assign(new Error(reply.error.message), reply.error);
    return reply.result as never;
  };
}
