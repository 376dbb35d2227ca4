import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { Env } from '../core/host.js';
import { PACKAGE_ROOT } from '../system/package-info.js';

/**
 * Runs a flow as a smoke run, in a process of its own, so that nothing of the recording can help
 * it. Gives the exit code.
 */
export async function replay(
  args: string[],
  { cwd, env }: { cwd: string; env: Env },
): Promise<number | null> {
  const run = spawn(
    process.execPath,
    [path.join(PACKAGE_ROOT, 'bin/cabinet-verify.js'), 'run', ...args],
    {
      cwd,
      env: { ...env, HEADLESS: '1', CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' },
      stdio: ['ignore', 'inherit', 'inherit'],
    },
  );
  const [exitCode] = await once(run, 'exit');
  return exitCode;
}
