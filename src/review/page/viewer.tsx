import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Button } from './button.js';
import { pinsOn } from './drafts.js';
import { listenForKeys } from './keys.js';
import { usePage } from './page-context.js';
import { MODES, type Mode } from './pictures.js';
import { type ReviewState, tickedOf, type Visit } from './review-state.js';
import { Screens } from './screens.js';
import { useZoom } from './zoom.js';

function modesFor({ members }: Visit): Mode[] {
  const views = members.flatMap((item) => item.views);
  if (!views.some((view) => view.earlierPath)) return [];
  return MODES.filter((mode) => mode !== 'Diff' || views.some((view) => view.diffPath));
}

/** The pictures and files of a stop, with the controls that compare and zoom them. */
export function Viewer({ state, visit }: { state: ReviewState; visit: Visit }) {
  const { store } = usePage();
  const stage = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const zoom = useZoom(stage, canvas);
  const [hasOutlines, setOutlines] = useState(true);
  // Side by side and the slider are a way of working, and stay. Before and the diff hide what is
  // judged, and last only until the page moves on.
  const moment = `${visit.number} ${state.revealed}`;
  const [wanted, setWanted] = useState<{ mode: Mode; moment: string }>({ mode: 'Now', moment });
  const isOver = wanted.moment !== moment && ['Before', 'Diff'].includes(wanted.mode);
  const modes = modesFor(visit);
  const mode = isOver || !modes.includes(wanted.mode) ? 'Now' : wanted.mode;
  const pick = (picked: Mode) => setWanted({ mode: picked, moment });

  useLayoutEffect(() => listenForKeys(store, () => pick(mode === 'Now' ? 'Before' : 'Now')));
  useLayoutEffect(() => zoom.to(undefined), [moment]);
  useLayoutEffect(() => {
    for (const scroller of [stage.current, stage.current?.closest('#work')])
      scroller?.scrollTo(0, 0);
  }, [visit.number]);

  const { members } = visit;
  const ticked = tickedOf(state);
  const pins = pinsOn(state.drafts, members).map(({ key }) => key);
  // A gallery can hold hundreds of screens, and a keystroke changes none of them.
  const screens = useMemo(
    () => <Screens key={visit.number} members={members} ticked={ticked} mode={mode} />,
    [
      visit.number,
      members,
      String(ticked.map(({ id }) => id)),
      String(pins),
      mode,
      state.pointedAt,
    ],
  );
  useLayoutEffect(() => store.countUnviewedSoon(), [screens]);
  useLayoutEffect(() => {
    canvas.current?.querySelector('.pointed')?.scrollIntoView({ block: 'center' });
  }, [state.pointedAt]);

  return (
    <div class="evidence">
      <div id="viewer" hidden={members.every(({ views }) => views.length === 0)}>
        <fieldset id="modes" class="tabs" aria-label="Comparison" hidden={modes.length === 0}>
          {modes.map((one) => (
            <button
              type="button"
              key={one}
              class={one === 'Side by side' ? 'wide-only' : undefined}
              aria-pressed={one === mode}
              onClick={() => pick(one)}
            >
              {one}
            </button>
          ))}
        </fieldset>
        <div class="tabs" hidden={modes.length === 0}>
          <Button aria-pressed={hasOutlines} onPress={() => setOutlines(!hasOutlines)}>
            Outlines
          </Button>
        </div>
        <fieldset class="tabs zoom" aria-label="Zoom">
          <button type="button" class="wide-only" aria-label="Zoom out" onClick={() => zoom.by(-1)}>
            −
          </button>
          <button
            id="zoom-fit"
            type="button"
            title="Fit to the width"
            onClick={() => zoom.to(undefined)}
          >
            {zoom.level ? `${zoom.level * 100}%` : 'Fit'}
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoom.by(1)}>
            +
          </button>
        </fieldset>
      </div>
      <section
        id="stage"
        ref={stage}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        aria-label="Evidence"
        data-outlines={hasOutlines}
      >
        {/* biome-ignore lint/a11y: the zoom buttons do the same */}
        <div
          id="canvas"
          ref={canvas}
          onClick={(event) => event.target instanceof HTMLImageElement && zoom.toggleAt(event)}
        >
          {screens}
        </div>
      </section>
    </div>
  );
}
