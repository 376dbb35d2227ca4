import type { Item, State } from '../protocol.js';
import { Client } from './client.js';
import { showContext } from './context.js';
import { button, byId, capitalised, element, fill, focusQuietly, toneOf } from './dom.js';
import { listenToKeys } from './keys.js';
import { Queue } from './queue.js';
import { Viewer } from './viewer.js';

type Choice = Item['choices'][number];

const client = new Client();
const viewer = new Viewer();
const queue = new Queue((id) => {
  showQueue(false);
  visit(queue.find(id));
});
const note = byId<HTMLTextAreaElement>('note');
/** Notes that were typed and not yet sent, by question. */
const drafts = new Map<string, string>();
/** The questions answered here, in order. */
const trail: string[] = [];
let current: Item | undefined;
/** A choice that waits for its compulsory note. */
let awaitingNote: Choice | undefined;
/** A choice that a key has picked, and that waits for Enter. */
let picked: Choice | undefined;
let running = false;

/** A picked choice lasts only as long as the message that names it. */
function say(message: string, tone: 'quiet' | 'open' = 'quiet'): void {
  picked = undefined;
  Object.assign(byId('status'), { textContent: message, className: tone });
}

/** Stays until the question that it is about is answered. */
function complain(message: string, id = ''): void {
  Object.assign(byId('problem'), { textContent: message, hidden: !message }).dataset.about = id;
}

function showQueue(open: boolean): void {
  document.body.classList.toggle('queue-open', open);
  byId('toggle-queue').setAttribute('aria-expanded', String(open));
}

function showChoices(item: Item): void {
  const buttons = item.choices.map((choice) =>
    button(
      {
        class: toneOf(choice.value),
        'aria-keyshortcuts': choice.key,
        'aria-pressed': String(choice.value === item.answer?.choice),
      },
      () => answer(item, choice),
      element('kbd', { 'aria-hidden': 'true' }, choice.key),
      element('span', {}, element('b', {}, capitalised(choice.label)), element('small', {}, choice.meaning)),
    ),
  );
  const areVerdicts = item.choices.every(({ value }) => /^[PISN]$/.test(value));
  fill(byId('choices'), buttons).classList.toggle('verdicts', areVerdicts);
}

function showRest(): void {
  const { items } = queue;
  const issues = items.filter((item) => item.answer?.choice === 'I').length;
  const title = running ? 'Waiting for the run' : items.length > 0 ? 'All answered' : 'Nothing to review';
  const count = `${items.length} answered${issues > 0 ? `, ${issues} with issues` : ''}.`;
  byId('rest-title').textContent = title;
  byId('rest-text').textContent = running
    ? 'Its next question will appear here.'
    : items.length > 0
      ? `${count} Backspace goes back to the last one.`
      : 'Questions appear here as soon as a run asks them.';
  byId('rest-signoff').hidden = running || items.length === 0;
}

function show(item: Item | undefined): void {
  current = item;
  awaitingNote = undefined;
  picked = undefined;
  byId('work').hidden = !item;
  byId('rest').hidden = Boolean(item);
  queue.select(item);
  if (item) {
    showContext(item);
    showChoices(item);
    viewer.show(item);
    viewer.preload(queue.nextOpen(item));
    note.value = drafts.get(item.id) ?? item.answer?.notes ?? '';
  } else showRest();
  byId('main').scrollTo(0, 0);
  // The arrow keys scroll the picture, and a button that was just replaced cannot keep the focus.
  if (!byId('questions').contains(document.activeElement)) focusQuietly(item ? 'stage' : 'rest');
}

function visit(item: Item | undefined): void {
  if (!item) return;
  show(item);
  say(item.answer ? `${item.checkId} is answered. Another key corrects it.` : '');
}

/** Moves on at once, unless the answer has a compulsory note, which the server may well refuse. */
async function answer(shown: Item, choice: Choice): Promise<void> {
  const item = queue.find(shown.id);
  const notes = note.value.trim();
  if (!item) return show(queue.nextOpen());
  if (viewer.isLoading) return say('The picture is still loading. Answer once you have seen it.', 'open');
  if (choice.needsNote && !notes) {
    awaitingNote = choice;
    note.focus();
    return say(`${choice.needsNote.replace(/\.?$/, '.')} Then press Enter.`, 'open');
  }
  const earlier = item.answer;
  if (earlier?.choice === choice.value && earlier.notes === notes) return show(queue.nextOpen(item));
  item.answer = { choice: choice.value, notes };
  trail.push(item.id);
  queue.mark(item);
  if (byId('problem').dataset.about === item.id) complain('');
  say('');
  if (!choice.needsNote) show(queue.nextOpen(item));

  const reply = await client.send({ id: item.id, verdict: choice.value, notes, correct: earlier !== undefined });
  if ('refused' in reply) {
    // The next question stays in view: a key meant for it must not land on this one.
    item.answer = earlier;
    queue.mark(item);
    if (!current) show(item);
    const wayBack = current?.id === item.id ? '' : ' Backspace goes back to it.';
    complain(`${capitalised(choice.label)} on ${item.checkId} was not saved. ${reply.refused}${wayBack}`, item.id);
    return;
  }
  drafts.delete(item.id);
  if (choice.needsNote && current?.id === item.id) show(queue.nextOpen(item));
  const saved = `Saved: ${choice.label} on ${item.checkId}.`;
  if (!awaitingNote) say(`${saved} ${reply.warning ?? 'Backspace goes back to it.'}`, reply.warning ? 'open' : 'quiet');
}

/** The answer to a task acts at once and cannot be corrected, so the first letter of a stray note must not give it. */
function chooseByKey(item: Item, choice: Choice): void {
  if (item.kind !== 'task' || choice.needsNote) return void answer(item, choice);
  say(`${capitalised(choice.label)}: ${choice.meaning}. Enter confirms, and Esc cancels.`, 'open');
  focusQuietly('stage');
  picked = choice;
}

function update(state: State | undefined): void {
  byId('offline').hidden = state !== undefined;
  if (!state) return;
  running = state.running;
  byId('project').textContent = state.project;
  byId('reviewer').textContent = state.reviewer ? `Judging as ${state.reviewer}` : '';
  document.title = `Review · ${state.project}`;
  const wasListed = queue.find(current?.id) !== undefined;
  const known = new Set(queue.items.map((item) => item.id));
  queue.set(state.items);
  if (!current) {
    show(queue.nextOpen());
    return;
  }
  // The question in view never changes by itself, or a key could land on one that nobody has read.
  const listed = queue.find(current.id);
  current = listed ?? current;
  if (known.size !== queue.items.length || queue.items.some((item) => !known.has(item.id))) queue.select(listed);
  if (wasListed && !listed) {
    fill(
      byId('choices'),
      button({ class: 'quiet' }, () => show(queue.nextOpen()), element('b', {}, 'Go on')),
    );
    say('This question is no longer open: it was answered elsewhere, or its run has moved on.', 'open');
  } else if (queue.items.some((item) => item.live && !item.answer && !known.has(item.id)))
    say('A run is waiting for an answer. Its question comes next.', 'open');
}

listenToKeys(
  {
    choose(key) {
      const choice = current?.choices.find((candidate) => candidate.key === key.toUpperCase());
      if (current && choice) chooseByKey(current, choice);
      return choice !== undefined;
    },
    awaitsEnter: () => picked !== undefined,
    confirm() {
      if (current && picked) void answer(current, picked);
    },
    cancel: () => picked && say(''),
    typedAstray: () =>
      say('That looks like typing, so it was not taken as an answer. Press / to write a note.', 'open'),
    step: (direction) => visit(queue.neighbour(current, direction)),
    back() {
      if (trail.at(-1) === current?.id) trail.pop();
      visit(queue.find(trail.at(-1)));
    },
    finishNote() {
      if (current && awaitingNote) void answer(current, awaitingNote);
      else say('Now press the key of your answer.');
    },
  },
  viewer,
);
note.addEventListener('input', () => current && drafts.set(current.id, note.value));
byId('toggle-queue').addEventListener('click', () => showQueue(!document.body.classList.contains('queue-open')));
window.addEventListener('beforeunload', (event) => client.unsaved > 0 && event.preventDefault());
void client.watch(update);
