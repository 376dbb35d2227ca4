import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { type BirpcReturn, createBirpc } from 'birpc';
import { explain, messageOf, UserError } from '../core/errors.js';

// biome-ignore lint/suspicious/noExplicitAny: each method has its own argument type
type Methods<T> = { [K in keyof T]: (argument: any) => unknown };
type AnyMethods = Record<string, (argument: unknown) => unknown>;

export class ChannelClosed extends Error {
  constructor() {
    super('the run has ended');
  }
}

/** birpc puts a thrown error in `e`, and JSON would lose its message. */
function serialize({ e: error, ...message }: { e?: unknown }): string {
  const forUser = explain(error);
  const e = error && { message: forUser ?? messageOf(error), forUser: forUser !== undefined };
  // Node's line reader also splits at these two separators, which JSON leaves bare.
  return JSON.stringify({ ...message, e }).replace(
    /[\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16)}`,
  );
}

function deserialize(line: string): object {
  const { e, ...message } = JSON.parse(line);
  if (!message.t) throw new Error('not a call or a reply');
  return { ...message, e: e && new (e.forUser ? UserError : Error)(e.message) };
}

/**
 * One end of a connection on which both sides call each other's methods, one JSON message to a
 * line.
 */
export class Peer {
  private readonly closing = new AbortController();
  private readonly methods = new Map<string, AnyMethods[string]>();
  private readonly rpc: BirpcReturn<AnyMethods, object>;
  private callsUnderWay = 0;
  private background = false;

  constructor(private readonly socket: Socket) {
    // Each scenario that the other side runs listens for it, and there may be many at once.
    setMaxListeners(0, this.closing.signal);
    const lines = createInterface({ input: socket }).on('error', () => {});
    this.rpc = createBirpc<AnyMethods, object>(
      {},
      {
        post: (line) => void (socket.writable && socket.write(`${line}\n`)),
        // Whoever sends a line that cannot be read is not one of our processes.
        on: (receive) =>
          void lines.on('line', (line) =>
            Promise.resolve(receive(line)).catch(() => socket.destroy()),
          ),
        serialize,
        deserialize,
        resolver: (name) => (argument) => this.run(name, argument),
        // A question may wait for its judge for hours.
        timeout: -1,
      },
    );
    // A broken socket also closes, which is where it is handled.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.closing.abort();
      this.rpc.$close(new ChannelClosed());
    });
  }

  /** Aborts when the other side has gone. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  serve<T extends Methods<T>>(methods: T): void {
    for (const [name, method] of Object.entries(methods as AnyMethods))
      this.methods.set(name, method);
  }

  /** A typed caller for the methods that the other side serves. */
  remote<T extends Methods<T>>() {
    return <K extends keyof T & string>(method: K, argument?: Parameters<T[K]>[0]) =>
      this.call(method, argument) as Promise<Awaited<ReturnType<T[K]>>>;
  }

  /** From now on the connection keeps the process alive only while a call is under way. */
  unref(): void {
    this.background = true;
    if (this.callsUnderWay === 0) this.socket.unref();
  }

  close(): void {
    this.socket.destroySoon();
  }

  private run(name: string, argument: unknown): unknown {
    const method = this.methods.get(name);
    if (!method)
      throw new UserError(
        `The run does not know "${name}". Use the same cabinet-verify version for both.`,
      );
    return method(argument);
  }

  private async call(method: string, argument: unknown): Promise<unknown> {
    if (this.closed.aborted) throw new ChannelClosed();
    this.callsUnderWay++;
    this.socket.ref();
    try {
      // In a JSON array, undefined would arrive as null.
      return await this.rpc.$callRaw({ method, args: argument === undefined ? [] : [argument] });
    } finally {
      this.callsUnderWay--;
      if (this.background) this.unref();
    }
  }
}
