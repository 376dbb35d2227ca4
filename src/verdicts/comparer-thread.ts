// The program of the thread that compares pictures.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../core/errors.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { comparerIn, type ThreadReply, type ThreadRequest } from './comparer.js';

const compare = comparerIn(new EvidenceStore(workerData));

parentPort?.on('message', async ({ id, name, baseline, current }: ThreadRequest) => {
  const reply: ThreadReply = await compare(name, baseline, current).then(
    (result) => ({ id, result }),
    // Sent as an Error, it would lose its code, by which a full disk is known.
    (error) => ({ id, error: { ...error, message: messageOf(error) } }),
  );
  parentPort?.postMessage(reply);
});
