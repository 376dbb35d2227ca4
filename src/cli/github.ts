import { isGitHubActions } from '../core/host.js';
import { tellGitHub } from '../report/github.js';
import type { Ending } from '../run/execute-run.js';
import type { Context } from './context.js';

/**
 * Under GitHub Actions, turns an outcome into annotations and a step summary. Elsewhere it does
 * nothing.
 */
export async function reportToGitHub(
  context: Context,
  ending: Pick<Ending, 'results' | 'stop'>,
): Promise<void> {
  const { host, stdout, stderr } = context;
  if (!isGitHubActions(host.env)) return;
  tellGitHub(ending, {
    env: host.env,
    projectDir: (await context.settings()).paths.root,
    stdout,
    stderr,
  });
}
