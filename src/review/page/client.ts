import type { AnswerReply, AnswerRequest, State } from '../protocol.js';

const POLL_MS = 500;

/** The page's line to its server. One request is under way at a time, so that answers arrive in order. */
export class Client {
  private last: Promise<unknown> = Promise.resolve();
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

  send(answer: AnswerRequest): Promise<AnswerReply> {
    this.unsaved++;
    return this.inTurn(async () => {
      try {
        const headers = { 'content-type': 'application/json' };
        return await (await fetch('answer', { method: 'POST', headers, body: JSON.stringify(answer) })).json();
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
    const state: State | undefined = response?.ok ? await response.json().catch(() => undefined) : undefined;
    // This state is from before an answer that the page already shows as given.
    if (state && this.unsaved > 0) return;
    this.version = state?.version ?? '';
    onState(state);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => {});
    return turn;
  }
}
