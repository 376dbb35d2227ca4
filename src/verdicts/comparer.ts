// Where pictures are compared: in this thread, or in one that leaves this free to drive other scenarios.
import { builtFile } from '../system/package-info.js';
import { Worker } from 'node:worker_threads';
import { isDiskFull } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import { EvidenceStore } from '../ledger/evidence-store.js';

type Comparisons = typeof import('./changes/describe.js');
export type Task = 'compareEvidence' | 'mayBeSlow' | 'describeChange';
export type StorePaths = ConstructorParameters<typeof EvidenceStore>[0];

export type Comparer = <Name extends Task>(
  name: Name,
  judged: Evidence,
  current: Evidence,
) => Promise<ReturnType<Comparisons[Name]>>;

export interface ThreadRequest {
  id: number;
  name: Task;
  judged: Evidence;
  current: Evidence;
}

export type ThreadReply = { id: number } & ({ result: unknown } | { error: { message: string } });

let comparisons: Promise<Comparisons> | undefined;

export function comparerIn(store: EvidenceStore): Comparer {
  return async (name, judged, current) => {
    // Loaded on demand: gates and tasks never need the picture libraries.
    comparisons ??= import('./changes/describe.js');
    return (await comparisons)[name](store, judged, current) as never;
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
function haveSameFiles(judged: Evidence, current: Evidence): boolean {
  const files = ({ views }: Evidence) => views?.map(({ picture, plain }) => `${picture} ${plain}`).join();
  return files(judged) === files(current);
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
  return async (name, judged, current) => {
    if (name !== 'describeChange' && haveSameFiles(judged, current)) return here(name, judged, current);
    const request: ThreadRequest = { id: nextId++, name, judged, current };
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
