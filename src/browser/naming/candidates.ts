// What a step that found no element, or several, may have meant.
import type { Locator, Page } from 'playwright';
import type { Target } from '../../scenarios/flows/grammar.js';
import { writeTarget } from '../../scenarios/flows/phrases.js';
import { encode } from '../../scenarios/flows/quoting.js';
import { targetOf } from '../../scenarios/flows/verbs/target.js';
import { within } from '../../system/waiting.js';
import { loadedFrames } from '../capture/kit.js';
import { locate } from '../targets.js';
import type { Wanted } from './in-page/main.js';
import { framePath, inFrame, installNaming, type NamingWindow } from './naming.js';
import type { TargetKeys } from './target-keys.js';
import { shortest, yamlLine } from './written.js';

const MOST_CANDIDATES = 5;
const PATIENCE_MS = 10_000;

export interface Search {
  target: Target;
  kind: Wanted['kind'];
  /** Playwright has refused to choose among several matches. */
  isAmbiguous: boolean;
  /** Candidates are written for a flow, or else as a feature file's step words them. */
  isFlow: boolean;
}

async function nearest(page: Page, { target, kind }: Search): Promise<TargetKeys[]> {
  const [first = '', second] = target.values;
  const role = target.form === 'role' ? first : second;
  // The last part of a selector says most about the element itself.
  const words =
    target.form === 'selector' ? (first.split(/[\s>]+(?![^[(]*[\])])/).at(-1) ?? '') : first;
  const wanted: Wanted = { words, role, kind, most: MOST_CANDIDATES };
  const inFrames = loadedFrames(page).map(async (frame) => {
    const [path] = await Promise.all([framePath(frame), installNaming(frame)]);
    const found = await frame.evaluate(
      (one) => (window as unknown as NamingWindow).__cabinetVerifyNaming.nearest(one),
      wanted,
    );
    return found.map(({ target, distance }) => ({ target: inFrame(target, path), distance }));
  });
  return (await Promise.all(inFrames.map((found) => found.catch(() => []))))
    .flat()
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_CANDIDATES)
    .map(({ target }) => target);
}

async function eachMatch(matches: Locator): Promise<TargetKeys[]> {
  const frame = await (await matches.first().elementHandle())?.ownerFrame();
  if (!frame) return [];
  const [path] = await Promise.all([framePath(frame), installNaming(frame)]);
  const targets = await matches.evaluateAll(
    (elements, most) =>
      elements
        .slice(0, most)
        .map((window as unknown as NamingWindow).__cabinetVerifyNaming.targetOf),
    MOST_CANDIDATES,
  );
  return targets.map((target) => inFrame(target, path));
}

function inStepWords(target: TargetKeys): string {
  const asFields = (value: unknown): unknown => {
    if (typeof value === 'object' && value && !Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asFields(item)]));
    if (Array.isArray(value)) return value.map(asFields);
    return value === true || encode(String(value), { bindings: new Map(), columns: [] });
  };
  return writeTarget(targetOf(asFields(target) as never));
}

async function search(page: Page, wanted: Search): Promise<string[]> {
  const matches = locate(page, wanted.target);
  const count = await matches.count();
  if (count > 0 && !wanted.isAmbiguous) return [];
  const targets = await (count > 0 ? eachMatch(matches) : nearest(page, wanted));
  const lines = targets.map(
    (target) => `  ${wanted.isFlow ? yamlLine(shortest(target)) : inStepWords(target)}`,
  );
  if (count > 0)
    return [
      ...new Set(lines),
      ...(count > lines.length ? [`  and ${count - lines.length} more`] : []),
    ];
  const hint = lines.length > 0 ? ' The nearest are:' : '';
  return [`Nothing on the page matches ${writeTarget(wanted.target)}.${hint}`, ...new Set(lines)];
}

/**
 * Lines for the step's error. There are none if the target was found, or if the page cannot be
 * asked.
 */
export async function candidatesFor(page: Page, wanted: Search): Promise<string[]> {
  return (
    (await within(
      PATIENCE_MS,
      search(page, wanted).catch(() => []),
    )) ?? []
  );
}
