import { findBrowser } from '../browser/find-browser.js';
import { launchAhead } from '../browser/launch.js';
import { loadExpect, loadPlaywright } from '../browser/playwright-internals.js';
import { loadSettings } from '../config/settings.js';
import type { Host } from '../core/host.js';
import { stepFiles } from '../runner/step-files.js';
import type { Loader } from '../runner/worker-launch.js';

/**
 * Does ahead of a run what would take most of its start: it loads the libraries and starts the
 * browser. It loads none of the project's files, so the run sees them as they are by then.
 */
export async function warmUp({ cwd, env }: Host, loader: Loader): Promise<void> {
  const ownEnv = { ...env };
  const settings = loadSettings({ cwd, env: ownEnv });
  loadPlaywright();
  const launching = launchAhead({ settings, executablePath: findBrowser(settings, ownEnv) }).catch(
    () => {},
  );
  // One after another: Cucumber requires a module that we import, and Node cannot do both at once.
  await import('../runner/run-walkthroughs.js');
  await import('../runner/cucumber.js');
  await import('../runner/validate.js');
  await import('../runner/attach.js');
  const { useTsx } = await import('../runner/load-steps.js');
  await loadExpect();
  await launching;
  if (loader === 'tsx' && stepFiles(settings.paths.root).length > 0) await useTsx();
}
