import type { Check, RoundSoFar } from './check.js';
import type { Job } from './job.js';
import { checkEarlierFailures, checkWalkthroughs } from './walkthroughs/stage.js';

/** The gate `walkthroughs`, which runs them whatever has changed. */
export function walkthroughsGate(job: Job): Pick<Check, 'run'>[] {
  return [{ run: (round) => checkWalkthroughs(job, { ...round, always: true }) }];
}

/** Stage 4. `gates` are the quality gates, among which the walkthroughs may be already. */
export function browserChecks(job: Job, gates: readonly Check[]): Check[] {
  const { enabled, runOnTaskComplete } = job.workspace.config.browserTesting;
  const since = job.run.history.latestOrder;
  const isWanted = enabled && runOnTaskComplete && !gates.some(({ name }) => name === 'walkthroughs');
  return [
    ...(isWanted ? [{ name: 'browser', run: (round: RoundSoFar) => checkWalkthroughs(job, round) }] : []),
    { name: 'failedWalkthroughs', isLate: true, run: async () => checkEarlierFailures(job, since) },
  ].map((check) => ({ ...check, stage: 'browser', required: true }));
}
