// Turns the answer line, or a button, into an answer, unless the reviewer must first add a note,
// look at a change or confirm.
import { leadingChoice } from '../../core/answer-line.js';
import { checkOf } from '../../core/groups.js';
import { type Choice, isListed, lineOf, tickedOf } from './review-state.js';
import { GONE, type ReviewStore } from './review-store.js';
import { isIssue, isPass } from './stops.js';
import { nameOf, noteRequestFor } from './wording.js';

/** Enter on the answer line. */
export function submit(store: ReviewStore): void {
  const line = lineOf(store.state);
  const { choices = [] } = tickedOf(store.state)[0] ?? {};
  const read = leadingChoice(line, choices);
  if (read) return void answer(store, read.choice, read.notes);
  const keys = new Intl.ListFormat('en', { type: 'disjunction' }).format(
    choices.map(({ key, label }) => `${key.toLowerCase()} (${label})`),
  );
  if (!line.trim()) return void store.say(`Type ${keys}, then press Enter.`, 'open');
  store.typeLine(` ${line.trimStart()}`);
  store.set({ focus: { caret: 'start' } });
  store.say(`What does this note go with? Type ${keys} before it, or press a button.`, 'open');
}

/** A choice's button. Whatever the line holds is its note. */
export function choose(store: ReviewStore, choice: Choice): void {
  const line = lineOf(store.state);
  const read = leadingChoice(line, tickedOf(store.state)[0]?.choices ?? []);
  const isItsOwn = read?.choice.value === choice.value;
  const notes = read && (isItsOwn || !read.notes) ? read.notes : line.trim();
  if (read?.choice.value === 'I' && read.notes && !isItsOwn)
    store.say('The line reports an issue. Press Enter to record it, or change the line.', 'open');
  else if (choice.value === 'I' && !notes && !isItsOwn) askForNote(store, choice);
  else answer(store, choice, notes);
}

function askForNote(store: ReviewStore, choice: Choice): void {
  store.typeLine(`${choice.key.toLowerCase()} `);
  store.set({ focus: { caret: 'end' } });
  store.say(noteRequestFor(choice), 'open');
}

function answer(store: ReviewStore, choice: Choice, notes: string): void {
  const { visit } = store.state;
  if (!visit) return;
  if (!notes && (choice.needsNote || (choice.value === 'N' && choice.followUp?.required)))
    return void askForNote(store, choice);
  const verdict = { choice: choice.value };
  // An issue is never too late.
  const ticked = tickedOf(store.state).filter(
    (one) => isIssue(verdict) || isListed(store.state, one),
  );
  if (ticked.length === 0) {
    store.goOn();
    return void store.say(`Nothing was recorded. ${GONE}`, 'open');
  }
  if (ticked.some(({ id }) => store.isSending(id)))
    return void store.say('Your last answer to this is still being saved. Try again.', 'open');
  if (isPass(verdict) && !hasBeenInView(store)) {
    // What comes into view may be a fault, and "i" must then replace the "p".
    if (!notes) store.set({ focus: { caret: 'all' } });
    return;
  }

  if (isIssue(verdict) && visit.isGallery && new Set(ticked.map(checkOf)).size > 1) {
    const question = `Which screen is it about? Open that one alone, or answer once more to report it on all ${ticked.length}.`;
    if (!isConfirmed(store, 'gallery', question)) return;
  }
  const disputed = isIssue(verdict) ? [] : ticked.filter(({ verdicts }) => verdicts.some(isIssue));
  if (disputed.length < ticked.length) {
    const targets = ticked.filter((one) => !disputed.includes(one));
    return void store.send(visit, targets, choice, notes, disputed);
  }
  if (!isPass(verdict))
    return void store.say('Only a pass takes back an issue. Nothing was recorded.', 'open');
  const latest = Object.fromEntries(disputed.map(({ id, latest }) => [id, latest]));
  const warning = `An issue stands on ${nameOf(disputed)}, and a pass would replace it. Answer once more to confirm.`;
  if (isConfirmed(store, `${choice.value} ${Object.values(latest)}`, warning))
    void store.send({ ...visit, latest }, disputed, choice, notes, []);
}

/** Warns the first time, and is true the second. */
function isConfirmed(store: ReviewStore, subject: string, warning: string): boolean {
  if (store.state.warnedOf === subject) return true;
  store.set({ warnedOf: subject, status: { text: warning, tone: 'open' } });
  return false;
}

/** If not, it brings the next change into view. */
function hasBeenInView(store: ReviewStore): boolean {
  const { inView } = store.page;
  const pictures = inView.pictures();
  if (pictures === 'loading')
    store.say('Not passed yet: a picture is still loading. Answer once you have seen it.', 'open');
  else if (pictures === 'missing')
    store.say('A picture is missing or damaged, so nobody can pass this. Run it again.', 'open');
  else if (inView.countUnviewed() === 0) return true;
  else {
    store.set({ revealed: store.state.revealed + 1 });
    inView.showUnviewed();
    store.countUnviewed();
    store.say('Not passed yet: this had not been in view. Look, then answer again.', 'open');
  }
  return false;
}
