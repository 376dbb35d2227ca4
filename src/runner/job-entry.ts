// The program of each process, where scenarios that run side by side need more than one.
import { once } from 'node:events';
import type { Envelope } from '@cucumber/messages';
import { messageOf } from '../core/errors.js';
import { useDefinitionIds } from './cucumber-internals/definitions.js';
import { type CucumberResult, loadSupportCode, runJob } from './job.js';
import type { JobMessage, JobOrder } from './job-process.js';

const send = (message: JobMessage) => new Promise((resolve) => process.send?.(message, undefined, {}, resolve));

let unsent: Envelope[] = [];
let hasTestCases = false;

/** What comes before the first test case goes in one piece, so that no other process's messages get in between. */
function forward(envelope: Envelope): void {
  unsent.push(envelope);
  hasTestCases ||= envelope.testCase !== undefined;
  if (!hasTestCases) return;
  void send({ envelopes: unsent });
  unsent = [];
}

const [{ job, definitionIds }] = (await once(process, 'message')) as [JobOrder];
const result = await loadSupportCode(process.cwd(), process.env)
  .then((loaded) => {
    useDefinitionIds(loaded.support, definitionIds);
    return runJob(loaded, job, forward);
  })
  .catch((error): CucumberResult => ({ success: false, errors: [messageOf(error)] }));
await send({ envelopes: unsent });
await send({ result });
process.exit();
