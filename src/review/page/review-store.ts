import type { AnswerReply, Item } from '../protocol.js';
import type { Client } from './client.js';
import { fellowsOf, pinsFor, pinsOn, withAnswer, withMemberToggled } from './group-state.js';
import { LookClock } from './look-clock.js';
import { neighbour, nextOpen } from './question-order.js';
import {
  type Choice,
  findItem,
  INITIAL_STATE,
  noteFor,
  noteOn,
  othersIssues,
  type ReviewState,
  saying,
  showing,
  withDraft,
  withItem,
  withServerState,
} from './review-state.js';
import { capitalised } from './wording.js';

/**
 * An I whose note is being typed is saved after a pause this long, so that it counts even if Enter
 * never comes.
 */
const FIRST_SAVE_MS = 1000;
const LATER_SAVE_MS = 3000;

export const TYPING =
  'That looks like typing, so it was not taken as an answer. Press / to write a note.';

/** A gate, a task or a critique acts on its answer at once. */
const isCorrectable = ({ kind }: Item) => kind === 'check' || kind === 'checklist';

/** Holds the page's state, and does what the reviewer asks for. It knows nothing of the DOM. */
export class ReviewStore {
  state = INITIAL_STATE;
  readonly clock = new LookClock();
  private drawnVisit = 0;
  private saveTimer: ReturnType<typeof setTimeout> | undefined;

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

  visit(item: Item | undefined, options?: { alone: boolean }): void {
    if (!item) return;
    this.saveIssue();
    this.state = showing(this.state, item, options);
    this.say(
      item.answer
        ? `${this.state.group ? 'This group' : item.checkId} is answered. Another key corrects it.`
        : '',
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
    this.state = {
      ...this.state,
      trail: trail.at(-1) === current?.id ? trail.slice(0, -1) : trail,
    };
    this.visit(findItem(this.state, this.state.trail.at(-1)));
  }

  typeNote(text: string): void {
    const { current } = this.state;
    if (!current) return;
    this.set(withDraft(this.state, current.id, text));
    this.saveIssueSoon();
  }

  typePin(changeId: string, text: string): void {
    const { current, pinDrafts } = this.state;
    if (!current) return;
    const pins = { ...pinsOn(this.state, current), [changeId]: text };
    this.set({ ...this.state, pinDrafts: { ...pinDrafts, [current.id]: pins } });
  }

  /** A pin is saved with the answer, and so at once if there is one. */
  finishPin(): void {
    const { current } = this.state;
    const choice = current?.choices.find(({ value }) => value === current.answer?.choice);
    if (!current || !choice || othersIssues(this.state, current).length > 0)
      this.say('The pin is saved with your answer.');
    else if (!this.isSaved(current, choice)) void this.send(current, choice);
  }

  toggleMember(id: string): void {
    this.set(withMemberToggled(this.state, id));
  }

  /**
   * Typing that follows an answer is about that answer's screen, so the page goes back there with
   * it.
   */
  continueNote(text: string, isNote: boolean): void {
    const item = findItem(this.state, this.state.trail.at(-1));
    const choice = item?.choices.find(({ value }) => value === item.answer?.choice);
    if (!item || !choice || !isCorrectable(item)) return void this.say(TYPING, 'open');
    const message = isNote
      ? `Enter saves this note with the ${choice.label} on ${item.checkId}.`
      : `The first letter was taken as ${choice.label} on ${item.checkId}. Finish the note, press Enter, and then the key of your answer.`;
    const note = [noteOn(this.state, item), text].filter(Boolean).join(' ');
    const back = saying(showing(withDraft(this.state, item.id, note), item), message, 'open');
    this.set({ ...back, awaitingNote: isNote ? { ...choice } : undefined });
  }

  finishNote(): void {
    if (this.state.awaitingNote) this.confirm(this.state.awaitingNote);
    else this.say('Now press the key of your answer.');
  }

  /** Esc leaves the note. An I stays an I; a choice that needed the note is dropped. */
  leaveNote(): void {
    if (!this.state.awaitingNote) return;
    this.saveIssue();
    this.set({ ...saying(this.state, ''), awaitingNote: undefined });
  }

  /** Saves an I whose note is still being typed, and stays on its screen. */
  saveIssue(): void {
    clearTimeout(this.saveTimer);
    const { awaitingNote: choice, current } = this.state;
    const item = findItem(this.state, current?.id) ?? current;
    if (item && choice?.value === 'I' && isCorrectable(item) && !this.isSaved(item, choice))
      void this.send(item, choice);
  }

  /** False when the key picks none of the question's choices. `at` is when it was pressed. */
  chooseByKey(key: string, at: number): boolean {
    const { current } = this.state;
    const choice = current?.choices.find((candidate) => candidate.key === key.toUpperCase());
    if (!current || !choice) return false;
    if (!this.hasBeenSeen(at)) return true;
    // A task's answer acts at once and cannot be corrected, so the first letter of a stray note
    // must not give it.
    if (current.kind === 'task' && !choice.needsNote)
      this.pick(choice, `${capitalised(choice.label)}: ${choice.meaning}.`);
    else if (choice.value === 'I' && !noteOn(this.state, current).trim())
      this.askForNote(choice, 'What is wrong? Type a note, or just press Enter.');
    else if (choice.value === 'I' && this.state.drafts[current.id] === undefined)
      this.askForNote(choice, 'What is wrong? Change the note, then press Enter.');
    else this.choose(choice);
    return true;
  }

  chooseByButton(choice: Choice): void {
    if (this.state.picked?.value === choice.value) this.confirm(choice);
    else if (this.hasBeenSeen(performance.now())) this.choose(choice);
  }

  /**
   * Gives a choice that was picked, or whose note is finished. It moves on at once, unless the
   * server may refuse the note.
   */
  confirm(choice: Choice): void {
    const item = this.itemToAnswer(choice);
    if (!item) return void this.goOn();
    if (this.lacksNote(item, choice)) return;
    const isPicked = this.state.picked?.value === choice.value;
    if (choice.value !== 'I' && othersIssues(this.state, item).length > 0 && !isPicked)
      return void this.pick(
        choice,
        `An I stands on ${item.checkId}. ${capitalised(choice.label)} would replace it.`,
      );
    clearTimeout(this.saveTimer);
    if (this.isSaved(item, choice)) {
      const name = this.nameOf(item);
      this.goOn(item);
      return void this.say(`Saved: ${choice.label} on ${name}. Backspace goes back to it.`);
    }
    this.state = saying(this.state, '');
    void this.send(item, choice);
    if (!choice.needsNote) this.goOn(item);
  }

  /** Gives one answer to several questions that are in view together. */
  answerTogether(items: readonly Item[], value: string, note: string): void {
    this.saveIssue();
    this.state = { ...this.state, group: undefined };
    for (const item of items) {
      const choice = item.choices.find((candidate) => candidate.value === value);
      if (!choice || findItem(this.state, item.id)?.answer) continue;
      if (note.trim()) this.state = withDraft(this.state, item.id, note);
      void this.send(item, choice);
    }
    this.goOn(this.state.current);
  }

  private choose(choice: Choice): void {
    this.state = { ...this.state, picked: undefined };
    this.confirm(choice);
  }

  /** A question that was answered elsewhere takes no more answers, but for an I. */
  private itemToAnswer(choice: Choice): Item | undefined {
    const { current } = this.state;
    return findItem(this.state, current?.id) ?? (choice.value === 'I' ? current : undefined);
  }

  private hasBeenSeen(at: number): boolean {
    const { current } = this.state;
    if (current?.answer || !findItem(this.state, current?.id)) return true;
    if (this.page.isLoading())
      this.say('The picture is still loading. Answer once you have seen it.', 'open');
    else if (this.clock.isTooSoon(at))
      this.say('Not taken: this question has only just appeared. Look at it, then answer.', 'open');
    else return true;
    return false;
  }

  /** Asks for the note, if the choice needs one and there is none. */
  private lacksNote(item: Item, choice: Choice): boolean {
    const observation = choice.followUp?.required
      ? 'N passes the check; for "no", press Esc and use I. Type your observation.'
      : undefined;
    const prompt =
      choice.needsNote?.replace(/\.?$/, '.') ?? (choice.value === 'N' ? observation : undefined);
    if (!prompt || noteFor(this.state, item, choice)) return false;
    this.state = withDraft(this.state, item.id, '');
    this.askForNote(choice, `${prompt} Then press Enter.`);
    return true;
  }

  private askForNote(choice: Choice, message: string): void {
    this.set({ ...saying(this.state, message, 'open'), awaitingNote: { ...choice } });
    this.saveIssueSoon();
  }

  private pick(choice: Choice, message: string): void {
    const asking = saying(this.state, `${message} Enter confirms, and Esc cancels.`, 'open');
    this.set({ ...asking, picked: choice, awaitingNote: undefined });
  }

  private saveIssueSoon(): void {
    const isFirst = this.state.current?.answer?.choice !== 'I';
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.saveIssue(), isFirst ? FIRST_SAVE_MS : LATER_SAVE_MS);
  }

  private isSaved(item: Item, choice: Choice): boolean {
    const { answer } = item;
    const hasNewPins = item.id in this.state.pinDrafts;
    return (
      answer?.choice === choice.value &&
      answer.notes === noteFor(this.state, item, choice) &&
      !hasNewPins
    );
  }

  /** What an answer to this question is for. */
  private nameOf(item: Item): string {
    const fellows = fellowsOf(this.state, item).length;
    return fellows > 0 ? `${fellows + 1} screens` : item.checkId;
  }

  /** The page shows the answer as given at once, and takes it back if the server refuses. */
  private async send(item: Item, choice: Choice): Promise<void> {
    const notes = noteFor(this.state, item, choice);
    const { trail, problem, drafts } = this.state;
    const [pins, fellows, name] = [
      pinsFor(this.state, item, choice),
      fellowsOf(this.state, item),
      this.nameOf(item),
    ];
    const group = this.state.group?.memberIds.has(item.id) ? this.state.group.id : undefined;
    const { [item.id]: _, ...pinDrafts } = this.state.pinDrafts;
    this.set({
      ...withAnswer(this.state, [item, ...fellows], { choice: choice.value, notes, group, pins }),
      pinDrafts,
      trail: [...trail.filter((id) => id !== item.id), item.id],
      problem: problem?.id === item.id ? undefined : problem,
    });
    // An answer of this tab's that is still on its way counts as seen, so `latest` is read when
    // this one's turn comes.
    const asSeen = (one: Item) => ({
      id: one.id,
      seen: (findItem(this.state, one.id) ?? one).latest,
    });
    const reply = await this.client.send(
      () => ({
        ...{
          ...asSeen(item),
          verdict: choice.value,
          notes,
          pins,
          correct: item.answer !== undefined,
        },
        group: group ? { id: group, others: fellows.map(asSeen) } : undefined,
      }),
      (saved) => this.noteOwnVerdicts({ ...saved.others, [item.id]: saved }),
    );
    if ('refused' in reply && Object.keys(pins).length > 0)
      this.state = { ...this.state, pinDrafts: { ...this.state.pinDrafts, [item.id]: pins } };
    if (!('refused' in reply))
      this.onSaved(item, `${choice.label} on ${name}`, choice, drafts[item.id], reply.warning);
    for (const one of [...fellows, item]) {
      const own = reply.others?.[one.id] ?? reply;
      if ('refused' in own) this.onRefused(one, choice, own.refused);
    }
  }

  private noteOwnVerdicts(replies: Record<string, AnswerReply>): void {
    for (const [id, reply] of Object.entries(replies)) {
      if ('refused' in reply || !reply.latest) continue;
      const { latest } = reply;
      this.state = {
        ...withItem(this.state, id, { latest }),
        ownVerdicts: [...this.state.ownVerdicts, latest],
      };
    }
  }

  /** The next question stays in view: a key meant for it must not land on the refused one. */
  private onRefused(item: Item, choice: Choice, why: string): void {
    const undone = withItem(this.state, item.id, { answer: item.answer });
    const state = undone.current ? undone : showing(undone, findItem(undone, item.id) ?? item);
    const wayBack =
      state.current?.id !== item.id && state.trail.includes(item.id)
        ? ' Backspace goes back to it.'
        : '';
    const text = `${capitalised(choice.label)} on ${item.checkId} was not saved. ${why}${wayBack}`;
    this.set({ ...state, problem: { text, id: item.id } });
  }

  private onSaved(
    item: Item,
    what: string,
    choice: Choice,
    sentDraft: string | undefined,
    warning: string | undefined,
  ): void {
    const { [item.id]: draft, ...others } = this.state.drafts;
    const isInView = this.state.current?.id === item.id;
    const isStillTyping =
      isInView && !choice.needsNote && (this.state.awaitingNote || draft !== sentDraft);
    if (isStillTyping) return;
    this.set({ ...this.state, drafts: others });
    if (choice.needsNote && isInView) this.goOn(item);
    if (this.state.awaitingNote || this.state.picked) return;
    const wayBack = this.state.current?.id === item.id ? '' : 'Backspace goes back to it.';
    this.say(`Saved: ${what}. ${warning ?? wayBack}`, warning ? 'open' : 'quiet');
  }

  private set(state: ReviewState): void {
    const isNewInView = state.visit !== this.drawnVisit;
    this.state = state;
    this.drawnVisit = state.visit;
    this.page.draw(state);
    if (isNewInView) this.clock.restart();
  }
}
