import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Env } from '../core/host.js';
import { builtFile } from '../system/package-info.js';
import type { EndDifference, EndState } from './end-state.js';

/**
 * Runs a flow as a smoke run, in a process of its own, so that nothing of the recording can help
 * it. `end` goes by message and not by file, since it holds what was typed.
 */
export async function replay(
  args: string[],
  end: EndState | undefined,
  { cwd, env }: { cwd: string; env: Env },
): Promise<{ exitCode: number | null; difference?: EndDifference }> {
  const run = fork(builtFile('cli/replay'), args, {
    cwd,
    env: { ...env, HEADLESS: '1', CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' },
    execArgv: [],
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  let difference: EndDifference | undefined;
  run.once('message', (found: EndDifference) => {
    difference = found;
  });
  run.send({ end });
  const [exitCode] = await once(run, 'close');
  return { exitCode, difference };
}
