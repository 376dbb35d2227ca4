import { leadingChoice } from '../../core/answer-line.js';
import type { Change } from '../../core/change.js';
import { groupOf } from '../../core/groups.js';
import type { DraftEdits, Drafts, GivenVerdict, Item, State } from '../protocol.js';
import { type ReviewClient, withEdits } from './client.js';
import { draftKey, draftsSpentBy, pinsOn, placesOf } from './drafts.js';
import {
  type Choice,
  isListed,
  lineOf,
  partFor,
  type ReviewState,
  tickedOf,
  type Visit,
  withAnswers,
} from './review-state.js';
import { indexOfStop, isOpenStop, nextOpen, type Stop, stopsOf } from './stops.js';
import { capitalised, nameOf } from './wording.js';

/** What the store needs to know of the window. */
export interface Viewport {
  pictures(): 'loading' | 'missing' | 'ready';
  /** Notes what is in view now, and counts the ticked screens that have a change which never was. */
  countUnviewed(): number;
  showUnviewed(): void;
}

export const GONE =
  'This question is no longer open: it was answered elsewhere, or its run has moved on.';

/** Holds the page's state, and does what the reviewer asks for. It knows nothing of the DOM. */
export class ReviewStore {
  state: ReviewState;
  private listed: Item[] = [];
  /** By question id: the answers that are not confirmed yet. */
  private readonly sending = new Map<string, GivenVerdict>();
  private visits = 0;
  private isCountDue = false;

  constructor(
    private readonly client: Pick<ReviewClient, 'answer' | 'loadDrafts' | 'saveDrafts'>,
    readonly page: { draw(state: ReviewState): void; inView: Viewport },
    drafts: Drafts,
  ) {
    this.state = {
      ...{ project: '', reviewer: null, running: false, items: [], stops: [], drafts },
      ...{
        isSaving: false,
        unviewed: 0,
        revealed: 0,
        status: { text: '', tone: 'quiet' },
        problems: [],
      },
    };
  }

  /** The questions in view never change by themselves. */
  takeState(server: State | undefined): void {
    if (!server) return void this.set({ online: false });
    const before = this.state;
    const { project, reviewer, running } = server;
    this.listed = server.items;
    this.set({ project, reviewer, running, online: true, ...this.itemsNow() });
    const { visit, items, stops } = this.state;
    if (!visit) {
      const unsaved = stops.find(({ lineKey }) => lineKey && before.online === undefined);
      const next = items.some(({ live }) => live) ? nextOpen(stops) : (unsaved ?? nextOpen(stops));
      if (next) this.show(next);
    } else if (visit.members.some((one) => isListed(before, one) && !isListed(this.state, one)))
      this.say(GONE, 'open');
    else if (items.some((item) => item.live && item.isOpen && !isListed(before, item)))
      this.say('A run is waiting for an answer. Its question comes next.', 'open');
  }

  /** Takes in what the reviewer has entered in another window. */
  async reloadDrafts(): Promise<void> {
    const before = this.state.drafts;
    const drafts = await this.client.loadDrafts();
    if (this.state.drafts === before)
      this.set({ drafts, stops: stopsOf(this.state.items, drafts) });
  }

  say(text: string, tone: 'quiet' | 'open' = 'quiet'): void {
    this.set({ status: { text, tone } });
  }

  countUnviewed(): void {
    const unviewed = this.page.inView.countUnviewed();
    if (unviewed !== this.state.unviewed) this.set({ unviewed });
  }

  /** For a caller in the middle of drawing. Many calls make one count. */
  countUnviewedSoon(): void {
    if (this.isCountDue) return;
    this.isCountDue = true;
    queueMicrotask(() => {
      this.isCountDue = false;
      this.countUnviewed();
    });
  }

  pointAt(keys: string[] | undefined): void {
    this.set({ pointedAt: keys });
  }

  /** Goes to the stop that has this question. */
  visit(id: string): void {
    this.show(this.state.stops[indexOfStop(this.state.stops, id)]);
  }

  /** An issue that was being typed for the group goes along: this is the screen that it is about. */
  visitAlone(item: Item): void {
    const { visit, stops } = this.state;
    const line = lineOf(this.state);
    const stop = stops[indexOfStop(stops, item.id)];
    this.show(stop?.members.length === 1 ? stop : groupOf([item]));
    if (!visit || lineOf(this.state) || leadingChoice(line, item.choices)?.choice.value !== 'I')
      return;
    this.edit({ [visit.lineKey]: null });
    this.typeLine(line);
  }

  step(direction: 1 | -1): void {
    const { stops, visit } = this.state;
    const at = visit ? this.indexInView() : stops.length;
    const next = at < 0 ? nextOpen(stops) : stops[at + direction];
    const isAllDone = direction > 0 && !stops.some(isOpenStop);
    if (next || isAllDone || at < 0) this.show(next);
  }

  goOn(): void {
    this.show(nextOpen(this.state.stops));
  }

  typeLine(text: string): void {
    const { visit } = this.state;
    if (!visit) return;
    const draft = { kind: 'line', places: placesOf(visit.members), text } as const;
    this.edit({ [visit.lineKey]: text ? draft : null }, { warnedOf: undefined });
  }

  /** Opens the pin on a change of these screens. */
  pin(change: Change, screens: readonly Item[]): void {
    const known = pinsOn(this.state.drafts, screens).find((pin) => pin.change.id === change.id);
    const key = known?.key ?? draftKey(`pin ${change.id}`, screens);
    const draft = {
      kind: 'pin',
      places: placesOf(screens),
      changeId: change.id,
      text: '',
    } as const;
    this.edit(known ? {} : { [key]: draft }, { focus: { pin: key } });
  }

  /** Undefined removes the pin. */
  typePin(key: string, text: string | undefined): void {
    const draft = this.state.drafts[key];
    if (draft?.kind === 'pin') this.edit({ [key]: text === undefined ? null : { ...draft, text } });
  }

  /** Leaves a member out of the group's answer, or takes it back in. */
  toggle(item: Item): void {
    const ticked = tickedOf(this.state);
    const isIn = ticked.some(({ id }) => id === item.id);
    if (isIn && ticked.length === 1) return;
    const draft = { kind: 'untick' as const, places: [item.place] };
    this.edit({ [draftKey('untick', [item])]: isIn ? draft : null }, { warnedOf: undefined });
  }

  isSending(id: string): boolean {
    return this.sending.has(id);
  }

  /** The page goes on at once. What is refused becomes a draft again. */
  async send(
    visit: Visit,
    targets: readonly Item[],
    choice: Choice,
    notes: string,
    leftOut: readonly Item[],
  ): Promise<void> {
    const { stops, drafts, reviewer, problems } = this.state;
    const questions = targets.map((item) => partFor(drafts, visit, item, choice, notes));
    const group = visit.members.length > 1 ? visit.id : undefined;
    const pins = pinsOn(drafts, targets);
    const line = lineOf(this.state);
    const order = this.state.items
      .flatMap(({ verdicts }) => verdicts)
      .reduce((last, verdict) => Math.max(last, verdict.order + 1), Date.now());
    for (const part of questions)
      this.sending.set(part.id, {
        ...{ choice: choice.value, judge: reviewer ?? 'a person', notes: part.notes },
        pins: Object.entries(part.pins).map(([changeId, note]) => ({
          changeId,
          note,
          summary: '',
        })),
        ...{ isOwn: true, order, group },
      });
    const earlier = stops
      .slice(0, Math.max(0, this.indexInView()))
      .flatMap(({ members }) => members);
    const walkedPast = new Set(earlier.map(({ id }) => id));
    for (const { id } of visit.members) walkedPast.delete(id);
    const answered = visit.members
      .filter((one) => !one.isOpen)
      .map((one) => draftKey('untick', [one]));
    const replying = this.client.answer({ verdict: choice.value, group, questions });
    this.edit(
      {
        ...draftsSpentBy(drafts, targets),
        ...Object.fromEntries([visit.lineKey, ...answered].map((key) => [key, null])),
      },
      { problems: problems.filter(({ ids }) => !questions.some(({ id }) => ids.includes(id))) },
    );
    this.state = { ...this.state, ...this.itemsNow() };
    this.show(nextOpen(this.state.stops, walkedPast));

    const { refused, warning } = await replying;
    for (const { id } of questions) this.sending.delete(id);
    this.set(this.itemsNow());
    const failed = targets.filter(({ id }) => id in refused);
    const saved = targets.filter(({ id }) => !(id in refused));
    if (failed.length > 0) {
      const why = refused[failed[0]?.id ?? ''];
      const text = `${capitalised(choice.label)} on ${nameOf(failed)} was not saved. ${why}`;
      const restored: DraftEdits = {};
      if (line.trim())
        restored[draftKey('line', failed)] = { kind: 'line', places: placesOf(failed), text: line };
      for (const { change, screens, text } of pins) {
        const on = screens.filter((screen) => failed.includes(screen));
        const draft = { kind: 'pin', places: placesOf(on), changeId: change.id, text } as const;
        if (on.length > 0) restored[draftKey(`pin ${change.id}`, on)] = draft;
      }
      const ids = failed.map(({ id }) => id);
      this.edit(restored, { problems: [...this.state.problems, { text, ids }] });
    }
    // Any other question stays in view: a line meant for it must not land on the refused one.
    if (!this.state.visit) this.show(nextOpen(this.state.stops));
    if (saved.length === 0 || this.state.status.tone === 'open') return;
    const remark = leftOut.length > 0 ? `The issue on ${nameOf(leftOut)} still stands.` : warning;
    this.say(`Saved: ${choice.label} on ${nameOf(saved)}. ${remark ?? ''}`.trim());
  }

  private indexInView(): number {
    return indexOfStop(this.state.stops, tickedOf(this.state)[0]?.id);
  }

  private show(stop: Stop | undefined): void {
    const visit = stop && {
      ...stop,
      lineKey: stop.lineKey ?? draftKey('line', stop.members),
      number: ++this.visits,
      latest: Object.fromEntries(stop.members.map(({ id, latest }) => [id, latest])),
    };
    this.set({
      visit,
      warnedOf: undefined,
      pointedAt: undefined,
      status: { text: '', tone: 'quiet' },
    });
  }

  private itemsNow(): Pick<ReviewState, 'items' | 'stops' | 'visit' | 'isSaving'> {
    const { visit, drafts } = this.state;
    const items = withAnswers(this.listed, this.sending);
    const byId = new Map(items.map((item) => [item.id, item]));
    return {
      items,
      isSaving: this.sending.size > 0,
      stops: stopsOf(items, drafts),
      visit: visit && { ...visit, members: visit.members.map((one) => byId.get(one.id) ?? one) },
    };
  }

  private edit(edits: DraftEdits, more: Partial<ReviewState> = {}): void {
    const before = this.state;
    const drafts = withEdits(before.drafts, edits);
    // One more letter in a draft regroups nothing.
    const isRegrouped = Object.keys(edits).some((key) => key in drafts !== key in before.drafts);
    this.client.saveDrafts(edits);
    this.set({
      drafts,
      stops: isRegrouped ? stopsOf(before.items, drafts) : before.stops,
      status: { text: '', tone: 'quiet' },
      ...more,
    });
  }

  set(fields: Partial<ReviewState>): void {
    this.state = { ...this.state, ...fields };
    this.page.draw(this.state);
  }
}
