// One side of a comparison: what the walkthroughs show of one app.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import type { AppKeeper } from '../run/start-app.js';
import type { Selection } from '../scenarios/selection.js';
import { builtFile } from '../system/package-info.js';

export interface SideRequest {
  selection: Selection;
  /** Where its evidence and its ledger go. */
  folder: string;
  /** The app of the base, which is up. Without it, the work tree's is used. */
  base?: { url: string; copy?: string };
}

export interface Walked {
  key: string;
  stepsHash: string;
  file: string;
  line: number;
  name: string;
  example: Record<string, string> | null;
  variant?: string;
  /** What ended it early. */
  failure?: string;
  screens: { checkId: string; description: string; evidence: Evidence }[];
}

export type SideReply = { walked: Walked[] } | { error: string };

/** A project's steps load once in a process and may keep state, so each side gets its own. */
export async function captureSide(keeper: AppKeeper, request: SideRequest): Promise<Walked[]> {
  keeper.stopped.throwIfAborted();
  const child = fork(builtFile('cli/compare-side'), {
    cwd: keeper.settings.paths.root,
    env: keeper.host.env,
    execArgv: [],
    // What steps print must not get into --json.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const closed = once(child, 'close');
  keeper.teardown.add(() => {
    if (child.connected) child.disconnect();
    return closed;
  });
  let reply: SideReply = { error: 'The browser run ended with no result.' };
  child.once('message', (sent: SideReply) => {
    reply = sent;
  });
  child.send(request);
  await closed;
  if ('error' in reply) throw new UserError(reply.error);
  return (reply as { walked: Walked[] }).walked;
}
