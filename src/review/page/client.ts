import pLimit from 'p-limit';
import type { AnswerReply, AnswerRequest, State } from '../protocol.js';

const POLL_MS = 500;
const KEEPALIVE_CHARACTERS = 16_000;

/**
 * The page's line to its server. One request is under way at a time, so that answers arrive in
 * order.
 */
export class Client {
  private readonly inTurn = pLimit(1);
  private version = '';
  /** Answers that the server has yet to confirm. */
  unsaved = 0;

  /** `onState` gets each new state, and undefined while the server cannot be reached. */
  async watch(onState: (state: State | undefined) => void): Promise<never> {
    for (;;) {
      await this.inTurn(() => this.poll(onState));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** `answer` is called when its turn comes, and `onReply` before the next request's does. */
  send(answer: () => AnswerRequest, onReply: (reply: AnswerReply) => void): Promise<AnswerReply> {
    this.unsaved++;
    return this.inTurn(async () => {
      try {
        const headers = { 'content-type': 'application/json' };
        const body = JSON.stringify(answer());
        // With `keepalive` it also arrives when the tab is being closed. That takes no large body.
        const keepalive = body.length < KEEPALIVE_CHARACTERS;
        const reply: AnswerReply = await (
          await fetch('answer', { method: 'POST', headers, body, keepalive })
        ).json();
        onReply(reply);
        return reply;
      } catch {
        return { refused: 'The review server cannot be reached.' };
      } finally {
        this.unsaved--;
        this.version = '';
      }
    });
  }

  private async poll(onState: (state: State | undefined) => void): Promise<void> {
    const response = await fetch(`state?${this.version}`).catch(() => undefined);
    if (response?.status === 204) return;
    const state: State | undefined = response?.ok
      ? await response.json().catch(() => undefined)
      : undefined;
    // This state is from before an answer that the page already shows as given.
    if (state && this.unsaved > 0) return;
    this.version = state?.version ?? '';
    onState(state);
  }
}
