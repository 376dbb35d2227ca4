// Compares two runs of the same code. Whatever differs is noise, and gets a mask where one can hide
// it.
import { boundsOf, sizeOfPng } from '../../core/bitmap.js';
import { areaOf, grown, overlaps } from '../../core/box.js';
import type { Row } from '../../core/entries.js';
import type { Evidence } from '../../core/evidence.js';
import { describeEvent } from '../../core/page-event.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { causesBetween } from '../changes/causes.js';
import { Comparison, compareEvidence } from '../changes/compare.js';
import { type Element, twinsOf } from '../changes/elements.js';
import { pairedSides } from '../changes/find-changes.js';
import { editLines } from '../changes/text.js';
import { regionsOf } from '../changes/view-changes.js';
import { type Choice, lineageOf, narrowestSelector, type Screen } from './selectors.js';

/** Their content is not in the record of elements, so only their pixels show that it differs. */
const DRAWS_ITSELF = /^(canvas|video|iframe|object|embed|img|svg|input|textarea|select)$/;
/** Markup within a sentence, which comes and goes with the sentence. */
const INLINE = /^(a|b|i|u|em|strong|span|code|kbd|br|small|sub|sup)$/;
const MOST_LINES = 6;

export interface NoisyScreen {
  row: Row;
  /** What differs, in words. */
  differences: string[];
  /** What no mask for the whole project can deal with, each with its remedy. */
  remarks: string[];
}

export interface Proposal {
  screens: number;
  noisy: NoisyScreen[];
  masks: { selector: string; screens: number }[];
}

interface Compared extends Screen, NoisyScreen {
  twins: Map<Element, Element>;
}

function volatileElements(store: EvidenceStore, comparison: Comparison) {
  const { was, is, pairs } = pairedSides(store, comparison);
  const twins = twinsOf(was.elements, is.elements);
  const causes = causesBetween(was.elements, is.elements, twins);
  const found = new Map<Element, string>();
  const regions = pairs.flatMap(({ pair, before, after }) =>
    before && after && !comparison.isSameView(pair)
      ? regionsOf({ before, after }).map((region) => ({ region, after }))
      : [],
  );
  const originals = new Map([...twins].map(([now, then]) => [then, now]));
  for (const cause of causes) {
    // An element that only one run has cannot be masked, but the one that holds it can.
    const element =
      cause.before && cause.after
        ? cause.after
        : cause.after
          ? cause.after.parent
          : originals.get(cause.before?.parent as Element);
    const shows = regions.some(({ region, after }) => {
      const box = after.boxOf(element);
      return box && overlaps(grown(box, 2), grown(region.after, 1));
    });
    if (element && shows) found.set(element, cause.words);
  }
  for (const { region, after } of regions) {
    const holder = lineageOf(after.holderOf(region.after)).findLast(({ tag }) =>
      DRAWS_ITSELF.test(tag),
    );
    if (holder && !found.has(holder)) found.set(holder, `what \`${holder.name}\` shows`);
  }
  const shot = pairs[0]?.after?.picture.png;
  const windowArea = shot ? areaOf(boundsOf(sizeOfPng(shot))) : 0;
  const outermost = [...found].filter(
    ([element]) => !lineageOf(element.parent).some((up) => found.has(up)),
  );
  const added = causes.filter(({ before, after }) => !before && after && !INLINE.test(after.tag));
  const grewBy = is.elements.length > was.elements.length ? added[0]?.after : undefined;
  return {
    elements: is.elements,
    twins,
    grewBy,
    found: new Map(outermost),
    hasRegions: regions.length > 0,
    windowArea,
  };
}

function compare(store: EvidenceStore, row: Row, first: Evidence, second: Evidence): Compared {
  const comparison = new Comparison(store, first, second);
  const { elements, twins, grewBy, found, hasRegions, windowArea } = volatileElements(
    store,
    comparison,
  );
  const isSame = compareEvidence(store, first, second) === 'same';
  const isTooLarge = ({ box, depth }: Element) => depth < 2 || areaOf(box) > windowArea / 2;
  // What the first run left behind is data to check, and so are the counts and totals that follow
  // from it.
  const volatile = new Set(
    isSame || grewBy ? [] : [...found.keys()].filter((element) => !isTooLarge(element)),
  );
  const lines = (comparison.textEdits() ?? []).flatMap((edit) => editLines(edit));
  const events = [...comparison.events.goneEvents, ...comparison.events.newEvents].map(
    describeEvent,
  );
  const resized = [...volatile].filter(
    (element) => twins.get(element)?.box.height !== element.box.height,
  );
  const remarks = [
    grewBy &&
      `The second run shows one more \`${grewBy.name}\`, which the first may have made, so nothing here is masked. Reset the app's data when webServer starts it, or in setup.`,
    (first.flaw ?? second.flaw) === 'never-still' && 'The screen never stopped changing.',
    ...[...found.keys()]
      .filter(isTooLarge)
      .map(
        ({ name }) =>
          `A mask on \`${name}\` would hide too much. Wrap the part that varies in an element with data-verify-mask.`,
      ),
    ...resized.map(
      ({ name }) =>
        `The height of \`${name}\` differs too, and no mask hides what that moves. Give it a fixed height, or the app fixed data.`,
    ),
    events.length > 0 &&
      'What happened on the way differs. Mask the message, or give the question ignoreDownloads.',
    found.size === 0 &&
      hasRegions &&
      'No element accounts for the pixels that differ. The page may not have finished loading.',
    found.size === 0 &&
      !hasRegions &&
      lines.length > 0 &&
      "Only the page's text differs. Mask the element that these lines are about.",
  ];
  const cut = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more lines`] : [];
  const differences = [
    ...new Set(found.values()),
    ...lines.slice(0, MOST_LINES),
    ...cut,
    ...events,
  ];
  return {
    ...{ row, elements, twins, volatile },
    differences: isSame ? [] : differences.length > 0 ? differences : ['the pictures'],
    remarks: isSame ? [] : remarks.filter((remark) => typeof remark === 'string'),
  };
}

/** A clock that happened to read the same twice on one screen is still a clock. */
const suitsEveryScreen = ({ hidesTooMuch, isByName }: Choice) => hidesTooMuch <= (isByName ? 1 : 0);

/** `pairs` are each question's rows from the first run and the second. */
export function proposeMasks(
  store: EvidenceStore,
  pairs: readonly (readonly [Row, Row])[],
): Proposal {
  const screens = pairs.flatMap(([{ evidence: first }, row]) =>
    first && row.evidence ? compare(store, row, first, row.evidence) : [],
  );
  const masks = new Map<string, Set<Compared>>();
  for (const screen of screens) {
    for (const element of screen.volatile) {
      const twinOf = (one: Element) => screen.twins.get(one);
      const choice = narrowestSelector(element, twinOf, screens);
      if (choice && suitsEveryScreen(choice)) {
        masks.set(choice.selector, (masks.get(choice.selector) ?? new Set()).add(screen));
        continue;
      }
      const own = narrowestSelector(element, twinOf, [screen])?.selector ?? element.name;
      screen.remarks.push(
        `Give this question the mask ${own}. On other screens it would hide what does not vary.`,
      );
    }
  }
  return {
    screens: screens.length,
    noisy: screens
      .filter(({ differences }) => differences.length > 0)
      .map(({ row, differences, remarks }) => ({ row, differences, remarks })),
    masks: [...masks].map(([selector, where]) => ({ selector, screens: where.size })),
  };
}
