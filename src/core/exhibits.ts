// Chooses the pictures that show a group's screens: as few as will do, and every changed pixel in
// one of them. The review page runs this too, so it uses no Node API.
import type { Change } from './change.js';
import type { View } from './view.js';

/** Beyond these, a view is easier to take in whole than as cut-outs. */
const MOST_CUT_OUTS = 3;
const TALLEST_CUT_OUT = 240;

export interface Exhibited {
  views: View[];
  changes?: Change[];
  /** Its changes are all that sets it apart from a screen that was passed. */
  mayJoinGroup?: boolean;
}

/** What is shown of one screen. It lacks whatever an earlier exhibit shows to the pixel. */
export interface Exhibit<Screen> {
  screen: Screen;
  /** Shown whole, with outlines. */
  views: View[];
  /** Shown by their cut-outs. */
  cutOuts: Change[];
  /** Changes of text and events. */
  lines: Change[];
}

function areFewAndSmall(changes: readonly Change[]): boolean {
  const heights = changes.flatMap(({ before, after }) =>
    [before, after].map((c) => c?.frame.height),
  );
  return (
    changes.filter(({ keys }) => keys.length > 0).length <= MOST_CUT_OUTS &&
    heights.every((height = 0) => height <= TALLEST_CUT_OUT)
  );
}

/** Whether the screen can be judged from cut-outs alone. */
export function fitsCutOuts({ changes = [], mayJoinGroup }: Exhibited): boolean {
  const drawn = new Map(changes.flatMap((one) => (one.lines ? [] : [[one.id, one] as const])));
  return mayJoinGroup === true && areFewAndSmall([...drawn.values()]);
}

/** One for each screen, in their order. */
export function exhibitsOf<Screen extends Exhibited>(
  screens: readonly Screen[],
): Exhibit<Screen>[] {
  const shown = new Set<string>();
  return screens.map((screen) => {
    const fresh = (screen.changes ?? []).filter(({ id }) => !shown.has(id) && shown.add(id));
    const drawn = fresh.filter(({ lines }) => !lines);
    const hasChange = (view: View) => drawn.some((change) => change.view === view.label);
    const isCutOut = areFewAndSmall(drawn) && (drawn.length <= 1 || fitsCutOuts(screen));
    const changed = screen.views.filter(
      (view) => (view.earlierPath || view.isNew) && hasChange(view),
    );
    // A window whose changes all lie in the page below it would show each of them twice.
    const isRepeat = (view: View) =>
      view.kind === 'screen' && view.diffPath && !hasChange(view) && changed.length > 0;
    let views = isCutOut ? [] : changed;
    // Where more than its changes is in question, the judge needs all of the screen.
    if (!screen.mayJoinGroup) views = screen.views.filter((view) => !isRepeat(view));
    const isInWholeView = (change: Change) =>
      change.after !== undefined &&
      views.some((view) => view.label === change.view && (view.earlierPath || view.isNew));
    return {
      screen,
      views,
      cutOuts: drawn.filter((change) => !isInWholeView(change)),
      lines: fresh.filter(({ lines }) => lines),
    };
  });
}

/** Cut-outs alone do not say where they lie. If there is nothing else, this view gives them a place. */
export function contextFor(exhibits: readonly Exhibit<Exhibited>[]): View | undefined {
  const { views = [] } = exhibits[0]?.screen ?? {};
  if (exhibits.some((exhibit) => exhibit.views.length > 0)) return undefined;
  return views.find(({ kind }) => kind === 'page') ?? views[0];
}

/** The files of its pictures, each before with its now. */
export function picturesOf({ views, cutOuts }: Exhibit<unknown>): string[] {
  return [
    ...views.flatMap(({ earlierPath, path }) => [earlierPath, path]),
    ...cutOuts.flatMap(({ before, after }) => [before?.path, after?.path]),
  ].filter((path) => path !== undefined);
}
