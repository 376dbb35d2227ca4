import type { Check, RoundSoFar } from './check.js';
import type { GateContext } from './context.js';
import { checkEarlierFailures, checkWalkthroughs } from './walkthroughs/stage.js';

/** The gate `walkthroughs`, which runs them whatever has changed. */
export function walkthroughsGate(context: GateContext): Pick<Check, 'run'>[] {
  return [{ run: (round) => checkWalkthroughs(context, { ...round, always: true }) }];
}

/** Stage 4. `gates` are the quality gates, among which the walkthroughs may be already. */
export function browserChecks(context: GateContext, gates: readonly Check[]): Check[] {
  const { enabled, runOnTaskComplete } = context.workspace.config.browserTesting;
  const since = context.run.history.latestOrder;
  const isWanted =
    enabled && runOnTaskComplete && !gates.some(({ name }) => name === 'walkthroughs');
  return [
    ...(isWanted
      ? [{ name: 'browser', run: (round: RoundSoFar) => checkWalkthroughs(context, round) }]
      : []),
    {
      name: 'failedWalkthroughs',
      isLate: true,
      run: async () => checkEarlierFailures(context, since),
    },
  ].map((check) => ({ ...check, stage: 'browser', required: true }));
}
