import type { Env } from '../core/host.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { connect, removeAddress } from '../system/channel.js';
import { remove } from '../system/files.js';
import { acquireLock, type Lock, liveHolder } from '../system/lock.js';
import type { Peer } from '../system/peer.js';
import type { Teardown } from '../system/teardown.js';
import { PARENT_VARIABLE } from './relay.js';

/** The run that started this process. It must hold this folder's lock: a test's temporary project never joins the real one. */
export async function connectToParent(paths: ProjectPaths, env: Env): Promise<Peer | undefined> {
  const address = env[PARENT_VARIABLE];
  return address && liveHolder(paths.lock)?.address === address ? connect(address) : undefined;
}

/** Removes what the folder's last run left behind, if it was killed. */
function clearLeftovers(paths: ProjectPaths, { takenFrom }: Lock): void {
  if (takenFrom) removeAddress(takenFrom.address);
  remove(paths.pending);
  remove(paths.response);
}

/** Takes the folder for the run that listens at `address`, until `teardown` runs. */
export async function lockFolder(paths: ProjectPaths, address: string, teardown: Teardown): Promise<void> {
  const lock = await acquireLock(paths.lock, address);
  teardown.add(() => lock.release());
  clearLeftovers(paths, lock);
}
