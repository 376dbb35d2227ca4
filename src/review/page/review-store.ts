import type { Item } from '../protocol.js';
import type { Client } from './client.js';
import { neighbour, nextOpen } from './question-order.js';
import {
  type Choice,
  findItem,
  INITIAL_STATE,
  noteOn,
  type ReviewState,
  saying,
  showing,
  withAnswer,
  withServerState,
} from './review-state.js';
import { capitalised } from './wording.js';

/** Holds the page's state, and does what the reviewer asks for. It knows nothing of the DOM. */
export class ReviewStore {
  state = INITIAL_STATE;

  constructor(
    private readonly client: Client,
    private readonly page: { draw(state: ReviewState): void; isLoading(): boolean },
  ) {}

  watchServer(): Promise<never> {
    return this.client.watch((server) =>
      this.set(server ? withServerState(this.state, server) : { ...this.state, online: false }),
    );
  }

  say(text: string, tone?: 'quiet' | 'open'): void {
    this.set(saying(this.state, text, tone));
  }

  visit(item: Item | undefined): void {
    if (!item) return;
    this.set(
      saying(showing(this.state, item), item.answer ? `${item.checkId} is answered. Another key corrects it.` : ''),
    );
  }

  goOn(from?: Item): void {
    this.set(showing(this.state, nextOpen(this.state.items, from)));
  }

  step(direction: 1 | -1): void {
    this.visit(neighbour(this.state.items, this.state.current, direction));
  }

  /** Returns to the last question that was answered here. */
  back(): void {
    const { trail, current } = this.state;
    this.state = { ...this.state, trail: trail.at(-1) === current?.id ? trail.slice(0, -1) : trail };
    this.visit(findItem(this.state, this.state.trail.at(-1)));
  }

  typeNote(text: string): void {
    const { current, drafts } = this.state;
    if (current) this.set({ ...this.state, drafts: { ...drafts, [current.id]: text } });
  }

  finishNote(): void {
    if (this.state.awaitingNote) void this.answer(this.state.awaitingNote);
    else this.say('Now press the key of your answer.');
  }

  /** False when the key picks none of the question's choices. */
  chooseByKey(key: string): boolean {
    const { current } = this.state;
    const choice = current?.choices.find((candidate) => candidate.key === key.toUpperCase());
    if (!current || !choice) return false;
    // A task's answer acts at once and cannot be corrected, so the first letter of a stray note must not give it.
    if (current.kind !== 'task' || choice.needsNote) void this.answer(choice);
    else {
      const message = `${capitalised(choice.label)}: ${choice.meaning}. Enter confirms, and Esc cancels.`;
      this.set({ ...saying(this.state, message, 'open'), picked: choice });
    }
    return true;
  }

  /** Answers the question in view. It moves on at once, unless the answer needs a note, which the server may refuse. */
  async answer(choice: Choice): Promise<void> {
    const item = findItem(this.state, this.state.current?.id);
    if (!item) return this.goOn();
    const notes = noteOn(this.state, item).trim();
    if (this.page.isLoading()) return this.say('The picture is still loading. Answer once you have seen it.', 'open');
    if (choice.needsNote && !notes) {
      const message = `${choice.needsNote.replace(/\.?$/, '.')} Then press Enter.`;
      return this.set({ ...saying(this.state, message, 'open'), awaitingNote: { ...choice } });
    }
    if (item.answer?.choice === choice.value && item.answer.notes === notes) return this.goOn(item);

    const { trail, problem } = this.state;
    const answered = saying(withAnswer(this.state, item.id, { choice: choice.value, notes }), '');
    this.state = { ...answered, trail: [...trail, item.id], problem: problem?.id === item.id ? undefined : problem };
    if (choice.needsNote) this.set(this.state);
    else this.goOn(item);

    const correct = item.answer !== undefined;
    const reply = await this.client.send({ id: item.id, verdict: choice.value, notes, correct });
    if ('refused' in reply) this.onRefused(item, choice, reply.refused);
    else this.onSaved(item, choice, reply.warning);
  }

  /** The next question stays in view: a key meant for it must not land on the refused one. */
  private onRefused(item: Item, choice: Choice, why: string): void {
    const undone = withAnswer(this.state, item.id, item.answer);
    const state = undone.current ? undone : showing(undone, item);
    const wayBack = state.current?.id === item.id ? '' : ' Backspace goes back to it.';
    const text = `${capitalised(choice.label)} on ${item.checkId} was not saved. ${why}${wayBack}`;
    this.set({ ...state, problem: { text, id: item.id } });
  }

  private onSaved(item: Item, choice: Choice, warning: string | undefined): void {
    const { [item.id]: _saved, ...drafts } = this.state.drafts;
    this.set({ ...this.state, drafts });
    if (choice.needsNote && this.state.current?.id === item.id) this.goOn(item);
    if (this.state.awaitingNote) return;
    this.say(
      `Saved: ${choice.label} on ${item.checkId}. ${warning ?? 'Backspace goes back to it.'}`,
      warning ? 'open' : 'quiet',
    );
  }

  private set(state: ReviewState): void {
    this.state = state;
    this.page.draw(state);
  }
}
