// The program of the thread that compares pictures.
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { type Comparer, comparerIn } from './comparer.js';

const here = comparerIn(new EvidenceStore(workerData));
// Sent as an Error, it would lose its code, by which a full disk is known.
const compare: Comparer = (...args) => here(...args).catch((error) => Promise.reject({ ...error }));

createBirpc(
  { compare },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => void parentPort?.on('message', receive),
  },
);
