import { fork } from 'node:child_process';
import type { Envelope } from '@cucumber/messages';
import { definitionIds } from './cucumber-internals/definitions.js';
import type { CucumberResult, Job, LoadedSupport } from './job.js';

/** What the process of a job sends to the run. */
export type JobMessage = { envelopes: Envelope[] } | { result: CucumberResult };

/** What the run sends to it. */
export interface JobOrder {
  job: Job;
  definitionIds: string[];
}

/** Runs a job in a process of its own. */
export function runJobElsewhere(
  { environment: { cwd, env }, support }: LoadedSupport,
  job: Job,
  onEnvelope: (envelope: Envelope) => void,
): Promise<CucumberResult> {
  const child = fork(new URL('./job-entry.js', import.meta.url), { cwd, env });
  let result: CucumberResult = { success: false, errors: [] };
  child.on('message', (message: JobMessage) => {
    if ('result' in message) result = message.result;
    else for (const envelope of message.envelopes) onEnvelope(envelope);
  });
  child.send({ job, definitionIds: definitionIds(support) } satisfies JobOrder);
  return new Promise((resolve, reject) => child.on('error', reject).on('close', () => resolve(result)));
}
