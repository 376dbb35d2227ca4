import { Teardown } from '../system/teardown.js';
import { prepareApp } from './prepare-app.js';
import type { Run } from './run.js';
import type { AppKeeper } from './start-app.js';

/**
 * Gives a function that gets the run's app ready. A later call first stops whatever the one before
 * it started.
 */
export function restartableApp(run: Run, variants: readonly string[]): () => Promise<string[]> {
  const { settings, host, terminal, stopped, redact } = run;
  const { CABINET_VERIFY_DEV_URL } = host.env;
  const teardown = new Teardown();
  const stop = () => teardown.run((error) => run.fail(error));
  run.teardown.add(stop);
  return async () => {
    await stop();
    // An earlier start may have moved the app to another port.
    if (CABINET_VERIFY_DEV_URL) Object.assign(host.env, { CABINET_VERIFY_DEV_URL });
    const keeper: AppKeeper = { settings, host, terminal, stopped, redact, teardown };
    const notices = await prepareApp(keeper, variants);
    run.settings = keeper.settings;
    return notices;
  };
}
