// Ids and times that are new in each run. One is forgiven only if it is a UUID, or if its run has
// shown it to be new: the scenario made it, or it was the time then.
import type { Evidence } from '../../core/evidence.js';
import { MASKED } from '../../core/mask-color.js';
import { memoize } from '../../core/memoize.js';
import { escapeRegExp } from '../../core/text.js';

const ID = '<id>';
const UUID = /(?<![a-z\d])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![a-z\d])/gi;
const MOST_FRESH_IDS = 500;
/** A server's time zone may be most of a day from ours. */
const NEAR_MS = 36 * 3_600_000;

const COLON = '(?:[-_:.]|%3A)?';
const TIME = String.raw`(?:,?\s|[T_+-]|%20)?\d{1,2}${COLON}\d{2}(?:${COLON}\d{2}(?:[.-]\d{1,6})?)?(?:\s?[AP]M|Z)?`;
const DAY = String.raw`\d{1,4}[-_./]\d{1,2}[-_./]\d{1,4}|20\d{6}`;
/** Seconds or milliseconds since 1970, or a date in digits with or without its time. */
const MOMENT = String.raw`(?<!\d)(?:(1\d{9})(?:\d{3}|\.\d+)?|(${DAY})(${TIME})?)(?!\d)`;

/** A date's digits may be in any of the usual orders. */
function readingsOf(day: string): number[] {
  const [a = 0, b = 0, c = 0] = (
    /^\d+$/.test(day) ? (day.match(/^\d{4}|\d{2}/g) ?? []) : day.split(/\D/)
  ).map(Number);
  const orders = [
    [a, b, c],
    [c, a, b],
    [c, b, a],
  ] as const;
  return orders.flatMap(([year, month, date]) =>
    month <= 12 && date <= 31 ? Date.UTC(year < 100 ? 2000 + year : year, month - 1, date, 12) : [],
  );
}

function isNow([, seconds, day = '', time]: RegExpMatchArray, clock: number): boolean {
  if (seconds) return Math.abs(Number(seconds) * 1000 - clock) < NEAR_MS;
  if (time) return readingsOf(day).some((noon) => Math.abs(noon - clock) < NEAR_MS);
  // A date alone must be today's, or a link that is off by one day would pass for the time.
  const todays = [clock, clock - new Date(clock).getTimezoneOffset() * 60_000].map((ms) =>
    Math.floor(ms / 86_400_000),
  );
  return readingsOf(day).some((noon) => todays.includes(Math.floor(noon / 86_400_000)));
}

function anyOf(words: Iterable<string>): RegExp | undefined {
  const longestFirst = [...words].sort((a, b) => b.length - a.length).map(escapeRegExp);
  return longestFirst.length > 0
    ? new RegExp(`(?<![a-z\\d])(?:${longestFirst.join('|')})(?![a-z\\d])`, 'gi')
    : undefined;
}

/**
 * The ids in a text that the scenario has `made`, and the times in it that one of the `clocks`
 * shows.
 */
export function freshIdsIn(
  text: string,
  made: Iterable<string>,
  clocks: readonly number[],
): string[] {
  const times = [...text.matchAll(new RegExp(MOMENT, 'gi'))].filter((time) =>
    clocks.some((clock) => isNow(time, clock)),
  );
  const ids = anyOf(made);
  return [...new Set([...((ids && text.match(ids)) ?? []), ...times.map(([time]) => time)])].slice(
    0,
    MOST_FRESH_IDS,
  );
}

export function withoutUuids(text: string): string {
  return text.replace(UUID, ID);
}

/** What an address comes to, whatever its base path and its UUIDs. */
export function routeOf(address: string, basePath = ''): string {
  const isUnderBase =
    basePath !== '' &&
    address.startsWith(basePath) &&
    /^([/?#]|$)/.test(address.slice(basePath.length));
  const route = (isUnderBase ? address.slice(basePath.length) : address)
    .replace(/^blob:.*/, 'blob:')
    .replace(/^(?=\?|$)/, '/');
  return withoutUuids(route);
}

/**
 * Gives the test of whether a text is the same as one in which `marker` stands for whatever
 * `pattern` matches.
 */
function fitting(marker: string, pattern: string): (template: string, text: string) => boolean {
  const patternOf = memoize(
    (template) => new RegExp(`^${template.split(marker).map(escapeRegExp).join(pattern)}$`),
  );
  const count = (text: string) => text.split(marker).length;
  return (template, text) =>
    template.includes(marker) && count(template) > count(text) && patternOf(template).test(text);
}

export type SameText = (baseline: string, current: string) => boolean;

/**
 * A masked text is hidden only in a run that has seen it masked, so the other may have it spelt
 * out.
 */
export function sameButForMasks(): SameText {
  const fits = fitting(MASKED, '.{1,300}?');
  return (baseline, current) =>
    baseline === current || fits(baseline, current) || fits(current, baseline);
}

/**
 * Gives the test of whether two texts differ only in what is masked, and in what was new in the run
 * of each.
 */
export function sameButForFreshIds(baseline: Evidence, current: Evidence): SameText {
  const [then, now] = [baseline, current].map(({ freshIds = [] }) => {
    const ids = anyOf(freshIds);
    return memoize((text) => (ids ? text.replace(ids, ID) : text));
  }) as [(text: string) => string, (text: string) => string];
  const isSame = sameButForMasks();
  const fits = fitting(ID, String.raw`(?:${ID}|${MOMENT}|[\w-]*\d[\w-]*)`);
  // Evidence that lists no fresh ids has today's word for it.
  return (was, is) =>
    isSame(was, is) || (baseline.freshIds ? isSame(then(was), now(is)) : fits(now(is), was));
}
