// Chooses the selector that hides a volatile element and as little else as it can.
import type { Element } from '../changes/elements.js';

/** One screen's elements, and those among them that differ from run to run. */
export interface Screen {
  elements: readonly Element[];
  volatile: ReadonlySet<Element>;
}

/** The simple selectors for an element and for each of its ancestors in turn. */
interface Candidate {
  /** From the element upwards, each being the parent of the one before. */
  steps: string[];
  /** Matches some ancestor of the last step. */
  within?: string;
}

export interface Choice {
  selector: string;
  /** The most elements that it hides on one screen, though they did not differ. */
  hidesTooMuch: number;
  /** It names the element itself, and not only its place. */
  isByName: boolean;
}

const isName = (selector: string) => /^[#.[]/.test(selector);

export function lineageOf(element: Element | undefined): Element[] {
  return element ? [element, ...lineageOf(element.parent)] : [];
}

function matches({ steps, within }: Candidate, element: Element): boolean {
  if (!element.selectors.includes(steps[0] ?? '')) return false;
  const lineage = lineageOf(element);
  return (
    steps.every((step, at) => lineage[at]?.selectors.includes(step)) &&
    (!within || lineage.slice(steps.length).some(({ selectors }) => selectors.includes(within)))
  );
}

/** Shortest first. Only what both runs have is used, which rules out generated ids and classes. */
function candidatesFor(
  element: Element,
  twinOf: (element: Element) => Element | undefined,
): Candidate[] {
  const stable = lineageOf(element).map((one) =>
    one.selectors.filter((selector) => twinOf(one)?.selectors.includes(selector) ?? true),
  );
  const [own = [], ...above] = stable;
  const places = stable.map(
    (selectors) => selectors.find((selector) => selector.includes(':nth-')) ?? '',
  );
  const ownNames = [...own.filter(isName), element.tag];
  const byPlace = above.flatMap((selectors, at) =>
    selectors
      .filter((selector) => isName(selector) || selector === 'body')
      .map((anchor) => ({ steps: [...places.slice(0, at + 1), anchor] })),
  );
  return [
    ...own
      .filter((selector) => isName(selector) || selector === 'time')
      .map((name) => ({ steps: [name] })),
    ...above
      .flat()
      .flatMap((within) =>
        isName(within) ? ownNames.map((name) => ({ steps: [name], within })) : [],
      ),
    ...byPlace,
  ];
}

export function narrowestSelector(
  element: Element,
  twinOf: (element: Element) => Element | undefined,
  screens: readonly Screen[],
): Choice | undefined {
  let best: Choice | undefined;
  for (const candidate of candidatesFor(element, twinOf)) {
    const counts = screens.map(
      ({ elements, volatile }) =>
        elements.filter(
          (one) => matches(candidate, one) && !lineageOf(one).some((up) => volatile.has(up)),
        ).length,
    );
    const { steps, within } = candidate;
    const selector = `${within ? `${within} ` : ''}${steps.toReversed().join(' > ')}`;
    const choice = {
      selector,
      hidesTooMuch: Math.max(...counts),
      isByName: isName(steps[0] ?? ''),
    };
    if (choice.hidesTooMuch === 0) return choice;
    if (!best || choice.hidesTooMuch < best.hidesTooMuch) best = choice;
  }
  return best;
}
