// For those who start `cucumber-js` themselves. It has no top-level await, so that `require` can load it too.
import { isMainThread } from 'node:worker_threads';
import { After, AfterAll, Status } from '@cucumber/cucumber';
import { GuestRun, giveUp } from './cli/guest-run.js';
import { messageOf, UserError } from './core/errors.js';
import { registry } from './walkthrough/registry.js';
import { attachToCucumber } from './walkthrough/worker/attach.js';
import { builtInStep } from './walkthrough/worker/support-library.js';

const NOT_UNDER_CUCUMBER =
  'cabinet-verify/register was loaded outside the Cucumber that is running. Import it from a support file, not with `node --import`, and see that `npm ls @cucumber/cucumber` shows one copy.';

function register(): void {
  if (process.env.CUCUMBER_WORKER_ID !== undefined || !isMainThread) {
    throw new UserError(
      'cabinet-verify/register cannot run under `cucumber-js --parallel`: the workers would each need the one ledger and question queue. Drop --parallel, or use `cabinet-verify run --workers N`.',
    );
  }
  const guest = new GuestRun();
  // Defined before the others, so these run last. An I throws nothing, and Cucumber must not show its scenario green.
  After(builtInStep({ name: 'cabinet-verify verdicts' }), ({ result }) => {
    const { failure, incomplete } = guest.takeScenarioResult();
    if (result?.status === Status.FAILED) return undefined;
    if (failure) throw Object.assign(new Error(failure), { stack: failure });
    return incomplete ? 'pending' : undefined;
  });
  AfterAll(builtInStep({ timeout: -1 }), () => guest.end());
  attachToCucumber({
    env: process.env,
    stepTimeoutMs: guest.settings.config.stepTimeoutMs,
    address: () => guest.start(),
    onStepError: (error) => guest.redactError(error),
  });
}

// Under `cabinet-verify run` all is in place already, so a support file may import this for editors' sake.
if (!registry.attached) {
  try {
    register();
  } catch (error) {
    const isTooEarly = messageOf(error).includes("instance of Cucumber that isn't running");
    giveUp(isTooEarly ? new UserError(NOT_UNDER_CUCUMBER) : error);
  }
}
