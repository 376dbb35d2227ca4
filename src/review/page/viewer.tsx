import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Button, focusQuietly, KeyHint } from './button.js';
import { onKey } from './keys.js';
import { MODES, type Mode, ViewFigures } from './pictures.js';
import { Sheets } from './sheets.js';
import { useZoom } from './zoom.js';

function modesFor({ views }: Item): Mode[] {
  if (!views.some((view) => view.earlierPath)) return [];
  return MODES.filter((mode) => mode !== 'Diff' || views.some((view) => view.diffPath));
}

/** Those that differ. With none, the change is in the text or the events, and the main view gives it a place. */
function viewsToCompare({ views }: Item): Item['views'] {
  const changed = views.filter((view) => view.diffPath || view.isNew);
  return changed.some((view) => view.kind !== 'message')
    ? changed
    : [...changed, ...views.filter((view) => view.earlierPath)];
}

interface ViewerProps {
  item: Item;
  /** Changes each time that a question is brought into view. */
  visit: number;
  stage: RefObject<HTMLElement | null>;
  /** Kept from one changed screen to the next. */
  mode: Mode;
  onMode(mode: Mode): void;
}

export function useMode() {
  // A narrow window would show only the earlier picture of the two.
  return useState<Mode>(window.innerWidth > 1000 ? 'Side by side' : 'Now');
}

/** The pictures and files of a question, with the controls that compare and zoom them. */
export function Viewer({ item, visit, stage, mode: wanted, onMode }: ViewerProps) {
  const canvas = useRef<HTMLDivElement>(null);
  const zoom = useZoom(stage, canvas);
  const modes = modesFor(item);
  const mode = modes.includes(wanted) ? wanted : (modes[0] ?? 'Now');
  const pick = (picked: Mode | undefined) => picked && modes.includes(picked) && onMode(picked);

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
      ...Object.fromEntries(MODES.map((one, index) => [index + 1, () => pick(one)])),
    };
    return onKey(({ key, target }) => {
      const shortcut = target instanceof HTMLTextAreaElement ? undefined : shortcuts[key];
      shortcut?.();
      return shortcut !== undefined;
    });
  });

  const views = mode === 'Now' ? item.views : viewsToCompare(item);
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
        <fieldset class="tabs zoom" aria-label="Zoom">
          <button type="button" aria-label="Zoom out" onClick={() => zoom.by(-1)}>
            −
          </button>
          <button id="zoom-fit" type="button" title="Fit to the width" onClick={() => zoom.to(undefined)}>
            {zoom.level ? `${zoom.level * 100}%` : 'Fit'}
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoom.by(1)}>
            +
          </button>
        </fieldset>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section id="stage" ref={stage} tabIndex={0} aria-label="Evidence">
        {/* biome-ignore lint/a11y: the + and - keys do the same */}
        <div
          id="canvas"
          ref={canvas}
          onClick={(event) => event.target instanceof HTMLImageElement && zoom.toggleAt(event)}
        >
          {views.map((view) => (
            <div class="view" key={`${item.id} ${item.views.indexOf(view)}`}>
              <ViewFigures view={view} mode={mode} named={item.views.length > 1} />
            </div>
          ))}
        </div>
        <Sheets key={item.id} item={item} />
      </section>
    </div>
  );
}
