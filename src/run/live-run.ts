import type { Settings } from '../config/settings.js';
import { UserError } from '../core/errors.js';
import { connect } from '../system/channel.js';
import { liveHolder } from '../system/lock.js';
import { packageVersion } from '../system/package-info.js';
import { ChannelClosed, type Peer } from '../system/peer.js';
import type { ControlMethods } from './run.js';

type Call = ReturnType<typeof Peer.prototype.remote<ControlMethods>>;

/** Calls the run that is under way in the project folder. Undefined when there is none. */
export async function withLiveRun<T>(
  { paths }: Pick<Settings, 'paths'>,
  use: (call: Call) => Promise<T>,
): Promise<T | undefined> {
  const holder = liveHolder(paths.lock);
  if (holder && holder.version !== packageVersion())
    throw new UserError(
      'Another version of cabinet-verify is running in this folder. Use that version, or wait for its run to end.',
    );
  const peer = holder && (await connect(holder.address));
  try {
    return await (peer && use(peer.remote<ControlMethods>()));
  } catch (error) {
    if (error instanceof ChannelClosed) return undefined;
    throw error;
  } finally {
    peer?.close();
  }
}
