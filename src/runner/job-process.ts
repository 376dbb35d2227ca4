import { fork } from 'node:child_process';
import type { IRunEnvironment } from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import type { CucumberResult, Job } from './job.js';

/** What the process of a job sends to the run. */
export type JobMessage = { envelopes: Envelope[] } | { result: CucumberResult };

/** Runs a job in a process of its own. */
export function runJobElsewhere(
  { cwd, env }: IRunEnvironment,
  job: Job,
  onEnvelope: (envelope: Envelope) => void,
): Promise<CucumberResult> {
  const child = fork(new URL('./job-entry.js', import.meta.url), { cwd, env });
  let result: CucumberResult = { success: false, errors: [] };
  child.on('message', (message: JobMessage) => {
    if ('result' in message) result = message.result;
    else for (const envelope of message.envelopes) onEnvelope(envelope);
  });
  child.send(job);
  return new Promise((resolve, reject) => child.on('error', reject).on('close', () => resolve(result)));
}
