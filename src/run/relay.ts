import type { Question, Reply } from '../core/question.js';
import type { Peer } from '../system/peer.js';
import { whenAborted } from '../system/waiting.js';
import { type Adapter, WITHDRAWN } from '../verdicts/questions/port.js';

/** Tells a command that was started by a run where that run listens. */
export const PARENT_VARIABLE = 'CABINET_VERIFY_PARENT';

interface RelayMethods {
  join(): { defers: boolean };
  relay(question: Question): Promise<Reply>;
  /** The nested run has recorded the reply. */
  recorded(): void;
}

type Ask = (
  question: Question,
  record: (reply: Reply) => Promise<void>,
  signal: AbortSignal,
) => Promise<void>;

/** The outer run's side: a nested run's questions join its queue. */
export function serveRelay(peer: Peer, ask: Ask, defers: boolean): void {
  let onRecorded = () => {};
  peer.serve<RelayMethods>({
    join: () => ({ defers }),
    relay: (question) =>
      new Promise((resolve, reject) => {
        const handOver = (reply: Reply) =>
          new Promise<void>((recorded, lost) => {
            onRecorded = recorded;
            void whenAborted(peer.closed).then(() =>
              lost(new Error('the nested run ended before it recorded the answer')),
            );
            resolve(reply);
          });
        ask(question, handOver, peer.closed).catch(reject);
      }),
    recorded: () => onRecorded(),
  });
}

/**
 * The nested run's side. It keeps its own ledger file, but has neither the lock nor the terminal.
 */
export async function joinRun(parent: Peer): Promise<{ adapter: Adapter; defers: boolean }> {
  const call = parent.remote<RelayMethods>();
  const { defers } = await call('join');
  parent.unref();
  const adapter: Adapter = {
    ask: (question, signal) =>
      Promise.race([
        call('relay', question).catch(
          (): Reply => ({ reason: 'stopped', why: 'Not answered: the outer run has ended.' }),
        ),
        whenAborted(signal).then(() => WITHDRAWN),
      ]),
    withdraw: () => void call('recorded').catch(() => {}),
  };
  return { adapter, defers };
}
