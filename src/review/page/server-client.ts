import pLimit from 'p-limit';
import type { AnswerReply, AnswerRequest, DraftEdits, Drafts, State } from '../protocol.js';
import { type ReviewClient, withEdits } from './client.js';

const POLL_MS = 500;
const KEEPALIVE_CHARACTERS = 16_000;
const UNREACHABLE = 'The review server cannot be reached.';
/** The path is the server's token, so no other reviewer's server finds these. */
const UNSENT_KEY = `unsent drafts ${location.pathname}`;

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

async function get(url: string): Promise<Response | undefined> {
  const response = await fetch(url).catch(() => undefined);
  return response?.ok ? response : undefined;
}

async function post<T>(url: string, value: unknown): Promise<T> {
  const body = JSON.stringify(value);
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
    // With `keepalive` it also arrives when the tab is being closed. That takes no large body.
    keepalive: body.length < KEEPALIVE_CHARACTERS,
  }).catch(() => undefined);
  if (!response?.ok) throw new Error(response ? await response.text() : UNREACHABLE);
  return response.json();
}

/** The page's line to `cabinet-verify review`. */
export class ServerClient implements ReviewClient {
  /** One request at a time, so that answers arrive in order, and no state is older than the last. */
  private readonly inTurn = pLimit(1);
  private readonly draftsInTurn = pLimit(1);
  private onState: (state: State | undefined) => void = () => {};
  private version = '';
  private unconfirmedAnswers = 0;
  /** The tab keeps a copy, for a reload that comes before the server has them. */
  private unsent: DraftEdits = JSON.parse(sessionStorage.getItem(UNSENT_KEY) ?? '{}');
  private areDraftsStuck = false;

  /** Whether leaving now could lose something. */
  get isBehind(): boolean {
    return this.unconfirmedAnswers > 0 || this.areDraftsStuck;
  }

  async watch(onState: (state: State | undefined) => void): Promise<never> {
    this.onState = onState;
    for (;;) {
      await this.inTurn(() => this.poll());
      await this.sendDrafts();
      await pause();
    }
  }

  answer(request: AnswerRequest): Promise<AnswerReply> {
    this.unconfirmedAnswers++;
    return this.inTurn(async () => {
      const reply = await post<AnswerReply>('answer', request).catch(({ message }: Error) => ({
        refused: Object.fromEntries(request.questions.map(({ id }) => [id, message])),
      }));
      this.unconfirmedAnswers--;
      await this.poll();
      return reply;
    });
  }

  async loadDrafts(): Promise<Drafts> {
    for (;;) {
      const response = await get('drafts');
      if (response) return withEdits(await response.json(), this.unsent);
      await pause();
    }
  }

  saveDrafts(edits: DraftEdits): void {
    this.keepUnsent({ ...this.unsent, ...edits });
    void this.sendDrafts();
  }

  pictureUrl(path: string): string {
    return path;
  }

  async readText(url: string): Promise<string | undefined> {
    return (await get(url))?.text();
  }

  private keepUnsent(edits: DraftEdits): void {
    this.unsent = edits;
    sessionStorage.setItem(UNSENT_KEY, JSON.stringify(edits));
  }

  private sendDrafts(): Promise<void> {
    return this.draftsInTurn(async () => {
      const sent = this.unsent;
      if (Object.keys(sent).length === 0) return;
      this.areDraftsStuck = await post('drafts', sent).then(
        () => false,
        () => true,
      );
      const editedSince = Object.entries(this.unsent).filter(([key, draft]) => draft !== sent[key]);
      if (!this.areDraftsStuck) this.keepUnsent(Object.fromEntries(editedSince));
    });
  }

  private async poll(): Promise<void> {
    const response = await get(`state?${this.version}`);
    if (response?.status === 204) return;
    const state: State | undefined = await response?.json().catch(() => undefined);
    this.version = state?.version ?? '';
    this.onState(state);
  }
}
