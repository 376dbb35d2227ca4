import path from 'node:path';
import { shellWord } from '../../core/text.js';
import { PACKAGE_ROOT } from '../../system/package-info.js';
import type { Command } from './command.js';
import type { Workspace } from './workspace.js';

/**
 * `cabinet-verify run` as a child. It joins this run, so its questions come through the same queue.
 */
export function walkthroughCommand(
  workspace: Workspace,
  args: string[],
  env: Command['env'] = {},
): Command {
  return {
    line: [process.execPath, path.join(PACKAGE_ROOT, 'bin', 'cabinet-verify.js'), 'run', ...args],
    name: runLine(args),
    cwd: workspace.projectDir,
    env: {
      CABINET_VERIFY_SKIP_FRESH_PASSES: workspace.shell.env.CABINET_VERIFY_SKIP_FRESH_PASSES || '1',
      ...env,
    },
    // Each step has its own timeout.
    untimed: true,
  };
}

/** The command as a person would type it. */
export function runLine(args: string[]): string {
  return ['cabinet-verify run', ...args.map(shellWord)].join(' ');
}
