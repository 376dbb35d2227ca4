import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { AnswerBar } from './answer-bar.js';
import { focusQuietly } from './button.js';
import { Context, GroupHeading, QuestionHeading } from './context.js';
import { shownItems } from './group-state.js';
import { Header } from './header.js';
import { Help } from './help.js';
import { answerKeys, onKey } from './keys.js';
import { Members } from './members.js';
import { NothingOpen } from './nothing-open.js';
import type { Mode } from './pictures.js';
import { QuestionList } from './question-list.js';
import { nextOpen, stopOf } from './question-order.js';
import { findItem, othersIssues, type ReviewState } from './review-state.js';
import type { ReviewStore } from './review-store.js';
import { Variants } from './variants.js';
import { modeFor, Viewer } from './viewer.js';

const MOST_PRELOADED = 12;

/** Holds the next question's pictures ready. */
function usePreload(next: Item | undefined): void {
  const images = useRef<HTMLImageElement[]>([]);
  useEffect(() => {
    const cutOuts =
      next?.changes?.flatMap(({ before, after }) => [before?.path, after?.path]) ?? [];
    const views = next?.views.flatMap((view) => [view.path, view.earlierPath, view.diffPath]) ?? [];
    const urls = [...views, ...cutOuts].filter(Boolean);
    const loading = urls.slice(0, MOST_PRELOADED).map((src) => Object.assign(new Image(), { src }));
    images.current = [...images.current, ...loading].slice(-2 * MOST_PRELOADED);
  }, [next?.id]);
}

export function App({ store, state }: { store: ReviewStore; state: ReviewState }) {
  const { current, items, visit, status, problem } = state;
  const [isListOpen, setListOpen] = useState(false);
  const [mode, setMode] = useState<Mode>('Changes');
  const main = useRef<HTMLElement>(null);
  const stage = useRef<HTMLElement>(null);
  const rest = useRef<HTMLDivElement>(null);
  const note = useRef<HTMLTextAreaElement>(null);
  const help = useRef<HTMLDialogElement>(null);
  const [focus] = useState({
    toNote: () => note.current?.focus(),
    toStage: () => focusQuietly(stage.current ?? rest.current),
    toHelp: () => help.current?.showModal(),
  });

  usePreload(current && nextOpen(items, current));
  useLayoutEffect(() => onKey(answerKeys(store, focus)), [store]);
  useLayoutEffect(
    () => void document.body.classList.toggle('queue-open', isListOpen),
    [isListOpen],
  );
  useLayoutEffect(() => {
    if (state.project) document.title = `Review · ${state.project}`;
  }, [state.project]);
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    // The arrow keys scroll the picture, so the focus goes there unless it is in the list.
    if (!document.activeElement?.closest('#questions')) focus.toStage();
  }, [visit]);
  useLayoutEffect(() => {
    if (state.picked) focus.toStage();
    else if (state.awaitingNote) focus.toNote();
  }, [state.awaitingNote, state.picked]);

  const issues = current ? othersIssues(state, current) : [];
  const pick = (id: string) => {
    setListOpen(false);
    store.visit(findItem(store.state, id));
  };
  return (
    <>
      <Header
        state={state}
        isListOpen={isListOpen}
        onToggleList={() => setListOpen(!isListOpen)}
        onHelp={focus.toHelp}
      />
      <QuestionList
        items={items}
        currentId={stopOf(items, current)?.members[0]?.id}
        onPick={pick}
      />
      <main id="main" ref={main}>
        {state.online === false && (
          <p class="alert" role="alert">
            The review server cannot be reached, so no answer can be saved. Start{' '}
            <code>cabinet-verify review</code> again, and open its new address.
          </p>
        )}
        {problem && !(problem.id === current?.id && issues.length > 0) && (
          <p id="problem" class="alert" role="alert">
            {problem.text}
          </p>
        )}
        {issues.map(({ id, judge, notes }) => (
          <p key={id} class="alert" role="alert">
            <b>I by {judge}</b>
            {notes ? `: ${notes}` : ', with no note'}
          </p>
        ))}
        {current && (
          <div id="work">
            {state.group ? (
              <GroupHeading members={shownItems(state)} />
            ) : (
              <QuestionHeading item={current}>
                <Variants store={store} item={current} />
              </QuestionHeading>
            )}
            <Viewer
              store={store}
              item={current}
              visit={visit}
              stage={stage}
              mode={mode}
              onMode={setMode}
            />
            {state.group ? (
              <Members store={store} item={current} />
            ) : (
              <Context item={current} hasCards={modeFor(current, mode) === 'Changes'} />
            )}
            <AnswerBar store={store} item={current} note={note} />
          </div>
        )}
        {!current && state.online !== undefined && <NothingOpen state={state} box={rest} />}
        <p id="status" role="status" class={status.tone}>
          {status.text}
        </p>
      </main>
      <Help dialog={help} />
    </>
  );
}
