// The code that names elements for a failed step. esbuild bundles it.
import { distance } from 'fastest-levenshtein';
import { isVisible } from '../../capture/in-page/dom.js';
import type { Candidate } from '../target-keys.js';
import { allIn, labelsOf, nameOf, roleOf, tidy } from './matching.js';
import { selectorFor } from './selectors.js';
import { ACTIONABLE, FIELD, targetOf } from './target-of.js';

const MOST_LOOKED_AT = 3000;
/** What being another kind of element adds to a distance, which is from 0 to 1. */
const OTHER_KIND = 0.3;

export interface Wanted {
  words: string;
  role?: string;
  /** What the step acts on. */
  kind: 'field' | 'control' | 'any';
  most: number;
}

const simplified = (text: string) => tidy(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '));

function unlikeness(wanted: string, found: string): number {
  if (!wanted || !found) return 1;
  const share =
    distance(wanted, found.slice(0, 100)) / Math.max(wanted.length, Math.min(found.length, 100));
  return Math.min(wanted.length, found.length) > 2 &&
    (found.includes(wanted) || wanted.includes(found))
    ? share / 2
    : share;
}

const ownText = (element: Element) =>
  tidy([...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(' '));

function namesOf(element: Element): string[] {
  const attributes = ['id', 'data-testid', 'name', 'placeholder'].map(
    (name) => element.getAttribute(name) ?? '',
  );
  const shown = element.matches(ACTIONABLE)
    ? [nameOf(element), ...labelsOf(element)]
    : [ownText(element)];
  return [...shown, ...attributes, ...element.classList].map(simplified).filter(Boolean);
}

const naming = {
  selectorFor,
  targetOf: (element: Element) => targetOf(element),

  /** The visible elements that are most like what a step did not find. */
  nearest({ words, role, kind, most }: Wanted): Candidate[] {
    const wanted = simplified(words);
    const isOtherKind = (element: Element) =>
      role
        ? roleOf(element) !== role
        : kind !== 'any' && !element.matches(kind === 'field' ? FIELD : ACTIONABLE);
    const isWorthNaming = (element: Element) =>
      element.matches(ACTIONABLE) ||
      (!element.parentElement?.closest(ACTIONABLE) &&
        !element.matches('label') &&
        (element.matches('[id], [class], [role], [data-testid]') || ownText(element) !== ''));
    return allIn(document.body ?? document)
      .filter((element) => isWorthNaming(element) && isVisible(element))
      .slice(0, MOST_LOOKED_AT)
      .map((element) => ({
        element,
        distance:
          Math.min(1, ...namesOf(element).map((name) => unlikeness(wanted, name))) +
          (isOtherKind(element) ? OTHER_KIND : 0),
      }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, most)
      .map(({ element, distance }) => ({ target: targetOf(element), distance }));
  },
};

export type Naming = typeof naming;

Object.defineProperty(window, '__cabinetVerifyNaming', { value: naming, configurable: true });
