import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { errorCode, explain, messageOf, UserError } from '../core/errors.js';
import { remove } from './files.js';

// biome-ignore lint/suspicious/noExplicitAny: each method has its own argument type
type Methods<T> = { [K in keyof T]: (argument: any) => unknown };

interface Message {
  id: number;
  method?: string;
  value?: unknown;
  error?: { message: string; forUser: boolean };
}

export class ChannelClosed extends Error {
  constructor() {
    super('the run has ended');
  }
}

/** One end of a connection on which both sides call each other's methods, one JSON message to a line. */
export class Peer {
  private readonly closing = new AbortController();
  private readonly waiting = new Map<number, (reply: Message | undefined) => void>();
  private readonly methods = new Map<string, (argument: unknown) => unknown>();
  private nextId = 1;
  private background = false;

  constructor(private readonly socket: net.Socket) {
    // Each scenario that the other side runs listens for it, and there may be many at once.
    setMaxListeners(0, this.closing.signal);
    // A broken socket also closes, which is where it is handled.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.closing.abort();
      for (const settle of this.waiting.values()) settle(undefined);
    });
    createInterface({ input: socket })
      .on('line', (line) => void this.receive(line))
      .on('error', () => {});
  }

  /** Aborts when the other side has gone. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  serve<T extends Methods<T>>(methods: T): void {
    for (const [name, method] of Object.entries(methods))
      this.methods.set(name, method as (argument: unknown) => unknown);
  }

  /** A typed caller for the methods that the other side serves. */
  remote<T extends Methods<T>>() {
    return <K extends keyof T & string>(method: K, argument?: Parameters<T[K]>[0]) =>
      this.call(method, argument) as Promise<Awaited<ReturnType<T[K]>>>;
  }

  /** From now on the connection keeps the process alive only while a call is under way. */
  unref(): void {
    this.background = true;
    if (this.waiting.size === 0) this.socket.unref();
  }

  close(): void {
    this.socket.destroySoon();
  }

  private async call(method: string, value: unknown): Promise<unknown> {
    if (this.closed.aborted) throw new ChannelClosed();
    const id = this.nextId++;
    this.socket.ref();
    const reply = await new Promise<Message | undefined>((settle) => {
      this.waiting.set(id, settle);
      this.send({ id, method, value });
    });
    this.waiting.delete(id);
    if (this.background) this.unref();
    if (!reply) throw new ChannelClosed();
    if (reply.error) throw new (reply.error.forUser ? UserError : Error)(reply.error.message);
    return reply.value;
  }

  private send(message: Message): void {
    // Node's line reader also splits at these two separators, which JSON leaves bare.
    const line = JSON.stringify(message).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
    if (this.socket.writable) this.socket.write(`${line}\n`);
  }

  private async receive(line: string): Promise<void> {
    let message: Message;
    try {
      message = { ...JSON.parse(line) };
    } catch {
      this.socket.destroy();
      return;
    }
    const { id, method, value } = message;
    if (method === undefined) return this.waiting.get(id)?.(message);
    try {
      const handler = this.methods.get(method);
      if (!handler)
        throw new UserError(`The run does not know "${method}". Use the same cabinet-verify version for both.`);
      this.send({ id, value: await handler(value) });
    } catch (error) {
      const forUser = explain(error);
      this.send({ id, error: { message: forUser ?? messageOf(error), forUser: forUser !== undefined } });
    }
  }
}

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

/** Removes what a channel left on disk, and nothing else: the address may come from a dead run's lock file. */
export function removeAddress(address: string): void {
  try {
    if (!path.basename(path.dirname(address)).startsWith(SOCKET_FOLDER_PREFIX) || !fs.statSync(address).isSocket())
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
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(address, resolve));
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
