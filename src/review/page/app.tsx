import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { exhibitsOf, picturesOf } from '../../core/exhibits.js';
import { AnswerBar } from './answer-bar.js';
import { Button } from './button.js';
import { Context } from './context.js';
import { Header } from './header.js';
import { Heading, isOneCheck } from './heading.js';
import { Help } from './help.js';
import { listenForKeys } from './keys.js';
import { NothingOpen } from './nothing-open.js';
import { usePage } from './page-context.js';
import { QuestionList } from './question-list.js';
import type { ReviewState, Visit } from './review-state.js';
import { indexOfStop, type Stop } from './stops.js';
import { Viewer } from './viewer.js';

const MOST_PRELOADED = 12;

/** Holds the next stop's pictures ready. */
function usePreload(next: Stop | undefined): void {
  const { client } = usePage();
  const images = useRef<HTMLImageElement[]>([]);
  useEffect(() => {
    const loading = exhibitsOf(next?.members ?? [])
      .flatMap(picturesOf)
      .slice(0, MOST_PRELOADED)
      .map((path) => Object.assign(new Image(), { src: client.pictureUrl(path) }));
    images.current = [...images.current, ...loading].slice(-2 * MOST_PRELOADED);
  }, [next?.id]);
}

function Work({ state, visit }: { state: ReviewState; visit: Visit }) {
  const { members } = visit;
  const [heading, context] = useMemo(
    () => [<Heading stop={visit} />, <Context members={members} isOneCheck={isOneCheck(visit)} />],
    [visit, state.pointedAt],
  );
  return (
    <>
      <div id="work">
        {heading}
        <Viewer state={state} visit={visit} />
        {context}
      </div>
      <AnswerBar state={state} visit={visit} />
    </>
  );
}

function AtRest({ state }: { state: ReviewState }) {
  const { store } = usePage();
  useLayoutEffect(() => listenForKeys(store, () => {}), []);
  return (
    <>
      <NothingOpen state={state} />
      <p id="status" role="status" class={`remarks ${state.status.tone}`}>
        {state.status.text}
      </p>
    </>
  );
}

export function App({ state }: { state: ReviewState }) {
  const { store } = usePage();
  const { visit, stops, problems, online, project } = state;
  const [isListOpen, setListOpen] = useState(false);
  const help = useRef<HTMLDialogElement>(null);

  usePreload(stops[indexOfStop(stops, visit?.members[0]?.id) + 1]);
  useLayoutEffect(() => {
    document.body.classList.toggle('queue-open', isListOpen);
    store.countUnviewedSoon();
  }, [isListOpen]);
  useLayoutEffect(() => {
    if (project) document.title = `Review · ${project}`;
  }, [project]);

  const pick = (id: string) => {
    setListOpen(false);
    store.visit(id);
  };
  return (
    <>
      <Header
        state={state}
        isListOpen={isListOpen}
        onToggleList={() => setListOpen(!isListOpen)}
        onHelp={() => help.current?.showModal()}
      />
      <QuestionList state={state} onPick={pick} />
      <main id="main">
        {online === false && (
          <p class="alert" role="alert">
            The review server cannot be reached, so nothing can be saved. Start{' '}
            <code>cabinet-verify review</code> again, and open its new address.
          </p>
        )}
        {problems.map(({ text, ids: [id = ''] }) => (
          <p key={id} class="alert problem" role="alert">
            {text}{' '}
            {indexOfStop(stops, id) >= 0 && !visit?.members.some((member) => member.id === id) && (
              <Button onPress={() => pick(id)}>Go back to it</Button>
            )}
          </p>
        ))}
        {visit && <Work state={state} visit={visit} />}
        {!visit && online !== undefined && <AtRest state={state} />}
      </main>
      <Help dialog={help} />
    </>
  );
}
