// The private socket on which a run listens for its workers, and for commands such as `answer`.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { errorCode, UserError } from '../core/errors.js';
import { remove } from './files.js';
import { Peer } from './peer.js';

export interface ChannelServer {
  address: string;
  close(): void;
}

const SOCKET_FOLDER_PREFIX = 'cabinet-verify-';
/** macOS allows a socket path 104 bytes. */
const LONGEST_TEMP_FOLDER = 70;

/** A socket in a folder that only this user can enter, or a named pipe on Windows. */
function privateAddress(): string {
  if (os.platform() === 'win32') return `\\\\.\\pipe\\${SOCKET_FOLDER_PREFIX}${randomUUID()}`;
  const parent = os.tmpdir().length > LONGEST_TEMP_FOLDER ? '/tmp' : os.tmpdir();
  try {
    return path.join(fs.mkdtempSync(path.join(parent, SOCKET_FOLDER_PREFIX)), 's');
  } catch (error) {
    // The code stays, so that a full disk is still known for one.
    const message = `Cannot write in the temporary folder ${parent} (${errorCode(error)}). Set TMPDIR to a folder that exists and has room.`;
    throw Object.assign(new UserError(message), { code: errorCode(error) });
  }
}

/**
 * Removes what a channel left on disk, and nothing else: the address may come from a dead run's
 * lock file.
 */
export function removeAddress(address: string): void {
  try {
    if (
      !path.basename(path.dirname(address)).startsWith(SOCKET_FOLDER_PREFIX) ||
      !fs.statSync(address).isSocket()
    )
      return;
    remove(address);
    fs.rmdirSync(path.dirname(address));
  } catch {
    // Already gone.
  }
}

export async function listen(onPeer: (peer: Peer) => void): Promise<ChannelServer> {
  const address = privateAddress();
  const peers = new Set<Peer>();
  const server = net.createServer((socket) => {
    const peer = new Peer(socket);
    peers.add(peer);
    peer.closed.addEventListener('abort', () => peers.delete(peer));
    onPeer(peer);
  });
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(address, resolve),
  );
  server.unref();
  return {
    address,
    close() {
      removeAddress(address);
      server.close();
      for (const peer of peers) peer.close();
    },
  };
}

/** Undefined when nobody listens there. */
export function connect(address: string): Promise<Peer | undefined> {
  return new Promise((resolve) => {
    const socket = net.connect(address);
    socket.once('connect', () => resolve(new Peer(socket))).once('error', () => resolve(undefined));
  });
}
