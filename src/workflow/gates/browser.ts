import type { Check, RoundSoFar } from './check.js';
import type { GateContext } from './context.js';
import { checkEarlierFailures, checkWalkthroughs } from './walkthroughs/stage.js';
import { checkSuite } from './walkthroughs/suite.js';

/** The gate `walkthroughs`, which runs them whatever has changed. */
export function walkthroughsGate(context: GateContext): Pick<Check, 'run'>[] {
  return [{ run: (round) => checkWalkthroughs(context, { ...round, always: true }) }];
}

/** Stage 4. `gates` are the quality gates, among which the walkthroughs may be already. */
export function browserChecks(context: GateContext, gates: readonly Check[]): Check[] {
  const { enabled, runOnTaskComplete } = context.workspace.config.browserTesting;
  const since = context.run.history.latestOrder;
  const isGate = gates.some(({ name }) => name === 'walkthroughs');
  const isWanted = enabled && runOnTaskComplete && !isGate;
  const suite = () => checkSuite(context, { always: isGate });
  return [
    ...(isWanted
      ? [{ name: 'browser', run: (round: RoundSoFar) => checkWalkthroughs(context, round) }]
      : []),
    ...(isWanted || isGate ? [{ name: 'playwright', run: suite }] : []),
    {
      name: 'failedWalkthroughs',
      isLate: true,
      run: async () => checkEarlierFailures(context, since),
    },
  ].map((check) => ({ ...check, stage: 'browser', required: true }));
}
