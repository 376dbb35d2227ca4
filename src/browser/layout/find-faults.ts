// Boxes alone raise many false alarms. So a suspect from the page counts only where one of the
// pictures that the judge gets shows it.
import type { Page } from 'playwright';
import { type Bitmap, boundsOf, crop, decodePng, sizeOfPng } from '../../core/bitmap.js';
import { areaOf, type Box, intersection, moved, overlaps, snapped } from '../../core/box.js';
import type { ElementRecord } from '../../core/element-record.js';
import type { LayoutFault } from '../../core/layout-fault.js';
import { memoize } from '../../core/memoize.js';
import { oneLine } from '../../core/text.js';
import type { PlacedSuspect } from '../capture/in-page/layout/main.js';
import { inPage } from '../capture/kit.js';
import type { ShotView } from '../capture/shoot-views.js';

/** More of one kind are nearly always the same fault again. */
const MOST_OF_A_KIND = 5;
const LONGEST_QUOTE = 50;
/** How far apart two levels of a colour must be for one to be ink on the other. */
const CONTRAST = 24;

const WORDING: Record<LayoutFault['fault'], (first: string, second?: string) => string> = {
  'cut-off': (text) => `The text "${text}" is cut off.`,
  overlap: (text, other) =>
    other
      ? `The text "${text}" runs into "${other}".`
      : `The lines of "${text}" run into each other.`,
  sideways: (name) => `The page scrolls sideways: \`${name}\` sticks out.`,
  covered: (label, cover) => `The control "${label}" is covered by \`${cover}\`.`,
  'missing-image': (name) => `The image "${name}" is missing.`,
};

function hasInk(picture: Bitmap, box: Box): boolean {
  const { data } = crop(picture, intersection(snapped(box), boundsOf(picture)));
  return data.some((level, at) => Math.abs(level - (data[at % 4] as number)) >= CONTRAST);
}

/** The views that may show a suspect, the best first, each with its corner in the window. */
function viewsFor(suspect: PlacedSuspect, views: readonly ShotView[], record: ElementRecord) {
  const { areas, isFixed, isScrolledTo } = suspect;
  const order = ['page', 'element', 'screen', 'area'];
  return views
    .flatMap((view, at) => {
      const corner = record.placements[at];
      if (!corner) return [];
      const [, , ...root] = record.elements[corner.root] ?? [];
      const isItsArea =
        areas[0] && String(Object.values(snapped(areas[0]))) === String(root.slice(0, 4));
      const fits =
        view.kind === 'area' ? isItsArea : isScrolledTo && !(isFixed && view.kind === 'page');
      return fits ? { view, corner } : [];
    })
    .sort((a, b) => order.indexOf(a.view.kind) - order.indexOf(b.view.kind));
}

/** Call it during the capture that took `views`. `clean` takes secrets out of a text. */
export async function findLayoutFaults(
  page: Page,
  views: readonly ShotView[],
  record: ElementRecord,
  clean: (text: string) => string,
): Promise<LayoutFault[]> {
  const suspects = await inPage(page.mainFrame(), 'layoutSuspects', page.viewportSize()?.width);
  const bitmapOf = memoize((at) => decodePng((views[Number(at)] as ShotView).picture.png));
  // Cleaned first, since a part of a secret would not be known for one.
  const quote = (text: string) => {
    const letters = [...oneLine(clean(text)).replace(/\s+/g, ' ').trim()];
    return letters.slice(0, LONGEST_QUOTE).join('') + (letters.length > LONGEST_QUOTE ? '…' : '');
  };
  const faults: LayoutFault[] = [];
  for (const suspect of suspects) {
    const { fault, words, ink } = suspect;
    if (faults.filter((one) => one.fault === fault).length >= MOST_OF_A_KIND) continue;
    for (const { view, corner } of viewsFor(suspect, views, record)) {
      const inView = (box: Box) => moved(box, -corner.x, -corner.y);
      const box = intersection(snapped(inView(suspect.box)), boundsOf(sizeOfPng(view.picture.png)));
      const isMasked =
        fault !== 'sideways' && view.picture.masks.some((mask) => overlaps(mask, box));
      if (areaOf(box) === 0 || isMasked) continue;
      if (
        ink.length > 0 &&
        !ink.some((part) => hasInk(bitmapOf(`${views.indexOf(view)}`), inView(part)))
      )
        continue;
      const [first = '', second] = words.map(quote);
      faults.push({ fault, text: WORDING[fault](first, second), view: clean(view.label), box });
      break;
    }
  }
  return faults;
}
