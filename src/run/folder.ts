// A run's hold on its project folder, and the channel on which other processes reach it.
import type { Env } from '../core/host.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { connect, listen, removeAddress } from '../system/channel.js';
import { remove } from '../system/files.js';
import { acquireLock, liveHolder } from '../system/lock.js';
import type { Peer } from '../system/peer.js';
import { Teardown } from '../system/teardown.js';
import { joinRun, PARENT_VARIABLE } from './relay.js';

export interface HeldFolder {
  /** Where the channel listens. */
  address: string;
  /** The run that holds the lock, if that one started this process. */
  parent?: Awaited<ReturnType<typeof joinRun>>;
  onPeer(listener: (peer: Peer) => void): void;
  release(): Promise<void>;
}

/** Takes the folder's lock, or joins the run that started this process. */
export async function holdFolder(paths: ProjectPaths, env: Env): Promise<HeldFolder> {
  const [resources, listeners] = [new Teardown(), new Set<(peer: Peer) => void>()];
  const { address, close } = await listen((peer) => {
    for (const listener of listeners) listener(peer);
  });
  resources.add(close);
  const held: HeldFolder = {
    address,
    onPeer: (listener) => listeners.add(listener),
    release: () => resources.run(() => {}),
  };
  try {
    // The parent must hold this folder's lock, so that a test's temporary project never joins the
    // real one.
    const named = env[PARENT_VARIABLE];
    const parent = named && liveHolder(paths.lock)?.address === named && (await connect(named));
    if (parent) {
      resources.add(() => parent.close());
      return { ...held, parent: await joinRun(parent) };
    }
    const lock = await acquireLock(paths.lock, address);
    resources.add(() => lock.release());
    // The last run leaves these behind if it is killed.
    if (lock.takenFrom) removeAddress(lock.takenFrom.address);
    for (const file of [paths.pending, paths.response]) remove(file);
    return held;
  } catch (error) {
    await held.release();
    throw error;
  }
}
