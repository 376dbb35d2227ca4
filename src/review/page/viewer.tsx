import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Button, focusQuietly, KeyHint } from './button.js';
import { Changes } from './changes.js';
import { Clip } from './clip.js';
import { onKey } from './keys.js';
import { stepThroughChanges } from './outlines.js';
import { MODES, type Mode, ViewFigures } from './pictures.js';
import type { ReviewStore } from './review-store.js';
import { Sheets } from './sheets.js';
import { useZoom } from './zoom.js';

function modesFor({ views, changes = [] }: Item): Mode[] {
  if (!views.some((view) => view.earlierPath)) return [];
  const lacks = { Diff: !views.some((view) => view.diffPath), Changes: changes.length === 0 };
  return MODES.filter((mode) => !lacks[mode as keyof typeof lacks]);
}

/** The mode that is wanted, if this question has it. */
export function modeFor(item: Item, wanted: Mode): Mode {
  // A narrow window would show only the earlier picture of the two.
  const otherwise = window.innerWidth > 1000 ? 'Side by side' : 'Now';
  return [wanted, otherwise as Mode].find((mode) => modesFor(item).includes(mode)) ?? 'Now';
}

/**
 * Those that differ. With none, the change is in the text or the events, and the main view gives it
 * a place.
 */
function viewsToCompare({ views }: Item): Item['views'] {
  const changed = views.filter((view) => view.diffPath || view.isNew);
  return changed.some((view) => view.kind !== 'message')
    ? changed
    : [...changed, ...views.filter((view) => view.earlierPath)];
}

interface ViewerProps {
  store: ReviewStore;
  item: Item;
  /** Changes each time that a question is brought into view. */
  visit: number;
  stage: RefObject<HTMLElement | null>;
  /** Kept from one changed screen to the next. */
  mode: Mode;
  onMode(mode: Mode): void;
}

/** The pictures and files of a question, with the controls that compare and zoom them. */
export function Viewer({ store, item, visit, stage, mode: wanted, onMode }: ViewerProps) {
  const canvas = useRef<HTMLDivElement>(null);
  const zoom = useZoom(stage, canvas);
  const modes = modesFor(item);
  const mode = modeFor(item, wanted);
  // A group's answer covers screens that are not in view, so their changes are always shown.
  const hasCards = mode === 'Changes' || store.state.group !== undefined;
  const pick = (picked: Mode | undefined) => picked && modes.includes(picked) && onMode(picked);
  const toChange = (direction: 1 | -1) => {
    const name = canvas.current && stepThroughChanges(canvas.current, direction);
    if (name instanceof HTMLSpanElement) store.say(name.dataset.region ?? '');
  };
  const pin = () => {
    const card =
      canvas.current?.querySelector('.change[aria-current]') ??
      canvas.current?.querySelector('.change');
    card?.querySelector<HTMLElement>('button.pin')?.click();
    card?.querySelector('textarea')?.focus();
  };

  useLayoutEffect(() => {
    zoom.to(undefined);
    stage.current?.scrollTo(0, 0);
  }, [visit]);

  const lastWanted = useRef(wanted);
  useLayoutEffect(() => {
    if (lastWanted.current === wanted) return;
    lastWanted.current = wanted;
    const slider = canvas.current?.querySelector('input');
    if (slider) slider.focus({ preventScroll: true });
    else if (!document.activeElement?.closest('#modes')) focusQuietly(stage.current);
  }, [wanted]);

  useLayoutEffect(() => {
    const shortcuts: Record<string, () => unknown> = {
      '+': () => zoom.by(1),
      '=': () => zoom.by(1),
      '-': () => zoom.by(-1),
      '0': () => zoom.to(undefined),
      '.': () => toChange(1),
      ',': () => toChange(-1),
      '!': pin,
      ...Object.fromEntries(MODES.map((one, index) => [index + 1, () => pick(one)])),
    };
    return onKey(({ key, target }) => {
      const shortcut = target instanceof HTMLTextAreaElement ? undefined : shortcuts[key];
      shortcut?.();
      return shortcut !== undefined;
    });
  });

  useLayoutEffect(() => void canvas.current?.classList.toggle('outlining', hasCards), [hasCards]);

  const views = mode === 'Now' || mode === 'Changes' ? item.views : viewsToCompare(item);
  return (
    <div class="evidence">
      <div id="viewer" hidden={item.views.length === 0}>
        <fieldset id="modes" class="tabs" aria-label="Comparison" hidden={modes.length === 0}>
          {modes.map((one) => (
            <Button
              key={one}
              aria-pressed={one === mode}
              aria-keyshortcuts={String(MODES.indexOf(one) + 1)}
              onPress={() => pick(one)}
            >
              {one}
              <KeyHint>{MODES.indexOf(one) + 1}</KeyHint>
            </Button>
          ))}
        </fieldset>
        <div class="tabs" hidden={!item.changes?.length || mode === 'Slider'}>
          <button type="button" aria-keyshortcuts="." onClick={() => toChange(1)}>
            Next change<KeyHint>.</KeyHint>
          </button>
        </div>
        <fieldset class="tabs zoom" aria-label="Zoom">
          <button type="button" aria-label="Zoom out" onClick={() => zoom.by(-1)}>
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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section id="stage" ref={stage} tabIndex={0} aria-label="Evidence">
        {item.attachments.map(
          ({ kind, url }) => kind === 'clip' && url && <Clip key={`${item.id} ${url}`} url={url} />,
        )}
        {/* biome-ignore lint/a11y: the + and - keys do the same */}
        <div
          id="canvas"
          ref={canvas}
          onClick={(event) => event.target instanceof HTMLImageElement && zoom.toggleAt(event)}
        >
          {hasCards && <Changes key={visit} store={store} item={item} />}
          {views.map((view) => (
            <div class="view" key={`${item.id} ${item.views.indexOf(view)}`}>
              <ViewFigures
                view={view}
                changes={item.changes ?? []}
                mode={mode}
                named={item.views.length > 1}
              />
            </div>
          ))}
        </div>
        <Sheets key={item.id} item={item} />
      </section>
    </div>
  );
}
