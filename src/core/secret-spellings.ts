// Error messages, URLs, headers and page text each spell a secret their own way: quoted, encoded or
// cut short.
import { escapeRegExp } from './text.js';

/** Anything shorter would match ordinary words and numbers. */
const SHORTEST_PART = 4;
const SHORTEST_BASE64 = 7;
const ELLIPSIS = String.raw`(?:…|\.\.\.)`;
/** What may be left of an escape that the cut went through. */
const CUT = new RegExp(String.raw`(?:\\{1,4}|%\w?|&#?\w{0,5})?(?=${ELLIPSIS})`, 'y');
const AFTER_ELLIPSIS = new RegExp(`(?<=${ELLIPSIS})[^.]`, 'g');

const NAMED: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
};

const anyCase = (hex: string) =>
  hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/**
 * One character, however it is escaped. Quoting changes the length of a run of backslashes, quotes
 * or spaces, so a run counts as one.
 */
function patternOf(unit: string): string {
  if (/^[\s+]/.test(unit))
    return String.raw`(?:\s|\+|%(?:25)?(?:2[0bB]|0[9aAdD])|\\{1,4}[nrt]|↵){1,64}`;
  if (unit.startsWith('\\')) return String.raw`(?:\\|%(?:25)?5[cC]){1,64}`;
  if (/^[a-z0-9]$/i.test(unit)) return unit;
  if (/^(''|"")/.test(unit)) return patternOf(unit.charAt(0));
  const code = unit.codePointAt(0) ?? 0;
  const percent = [...Buffer.from(unit)].map(
    (byte) => `%(?:25)?${anyCase(byte.toString(16).padStart(2, '0'))}`,
  );
  const escaped = unit
    .split('')
    .map(
      (half) => String.raw`\\{1,4}u${anyCase(half.charCodeAt(0).toString(16).padStart(4, '0'))}`,
    );
  const entity = `&#0*${code};|&#[xX]0*${anyCase(code.toString(16))};`;
  const forms = [
    percent.join(''),
    escaped.join(''),
    entity,
    NAMED[unit],
    String.raw`\\{0,7}${escapeRegExp(unit)}`,
  ];
  return `(?:${forms.filter(Boolean).join('|')})${/['"]/.test(unit) ? '{1,64}' : ''}`;
}

const matchers = new Map<string, RegExp>();

function matcherOf(unit: string): RegExp {
  const matcher = matchers.get(unit) ?? new RegExp(patternOf(unit), 'y');
  matchers.set(unit, matcher);
  return matcher;
}

/** Base64 spells a value in three ways, by its place in the whole: `user:password`, for one. */
function base64Patterns(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((offset) => {
    const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    // The characters at either end also hold bits of the neighbours.
    const own = whole.slice(
      Math.ceil((offset * 4) / 3),
      Math.floor(((offset + bytes.length) * 4) / 3),
    );
    const isLong = own.length >= SHORTEST_BASE64;
    if (!isLong && (offset > 0 || secret.length < SHORTEST_PART)) return [];
    const pattern = (isLong ? own : whole).replace(/[+/]/g, (sign) =>
      sign === '+' ? '(?:[+-]|%2[bB])' : '(?:[/_]|%2[fF])',
    );
    const hasTail = isLong && (offset + bytes.length) % 3 !== 0;
    return hasTail ? String.raw`${pattern}[\w+/-]?={0,2}` : pattern;
  });
}

/**
 * Spellings that a character-by-character reading could take the wrong way, as when the secret
 * itself holds `%20`.
 */
function wholePatterns(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const form = new URLSearchParams({ v: secret }).toString().slice(2);
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const singleQuoted = secret.replaceAll('\\', '\\\\').replaceAll("'", "\\'");
  const spellings = [
    secret,
    json,
    form,
    html,
    singleQuoted,
    secret.replaceAll("'", "''"),
    json.replaceAll("'", "''"),
  ];
  return spellings.map((spelling) =>
    spelling.length < SHORTEST_PART
      ? String.raw`(?<!\w)${escapeRegExp(spelling)}(?!\w)`
      : escapeRegExp(spelling),
  );
}

type Span = [start: number, end: number];

/** How far a secret's characters, from the one at `from`, match the text at `start`. */
function matchFrom(
  units: readonly string[],
  from: number,
  text: string,
  start: number,
): { count: number; end: number } {
  let [count, end] = [0, start];
  for (let unit = units[from]; unit !== undefined; unit = units[from + ++count]) {
    const matcher = matcherOf(unit);
    matcher.lastIndex = end;
    if (!matcher.test(text)) break;
    end = matcher.lastIndex;
  }
  return { count, end };
}

/** Finds one secret in any mix of escapes: whole, or its start or end beside an ellipsis. */
function escapedFinder(secret: string): (text: string) => Span[] {
  const units = secret.trim().match(/[\s+]+|\\+|'+|"+|./gsu) ?? [];
  if (units.length < SHORTEST_PART) return () => [];
  const opening = new RegExp(`(?=${units.slice(0, SHORTEST_PART).map(patternOf).join('')})`, 'g');
  return (text) => {
    const spans: Span[] = [];
    for (const { index } of text.matchAll(opening)) {
      const { count, end } = matchFrom(units, 0, text, index);
      CUT.lastIndex = end;
      if (count === units.length) spans.push([index, end]);
      else if (count >= SHORTEST_PART && CUT.test(text)) spans.push([index, CUT.lastIndex]);
    }
    for (const { index } of text.matchAll(AFTER_ELLIPSIS)) {
      for (let from = 1; from <= units.length - SHORTEST_PART; from++) {
        const { count, end } = matchFrom(units, from, text, index);
        if (from + count === units.length) spans.push([index, end]);
      }
    }
    return spans;
  };
}

/** Gives the function that finds every spelling of the secrets in a text. */
export function secretSpans(secrets: readonly string[]): (text: string) => Span[] {
  const distinct = [...new Set(secrets)].filter(Boolean);
  const finders = distinct.flatMap((secret) => {
    const patterns = [...new Set([...wholePatterns(secret), ...base64Patterns(secret)])].sort(
      (a, b) => b.length - a.length,
    );
    const whole = new RegExp(patterns.join('|'), 'g');
    const findWhole = (text: string) =>
      [...text.matchAll(whole)].map(({ index, 0: found }): Span => [index, index + found.length]);
    return [findWhole, escapedFinder(secret)];
  });
  return (text) => finders.flatMap((find) => find(text));
}

/**
 * Gives the function that puts `marker` in place of every spelling of the secrets. Doing so twice
 * changes nothing.
 */
export function secretFinder(secrets: readonly string[], marker: string): (text: string) => string {
  const spansIn = secretSpans(secrets);
  const replaceIn = (text: string) => {
    let [result, done] = ['', 0];
    for (const [start, end] of spansIn(text).sort((a, b) => a[0] - b[0])) {
      if (start >= done) result += text.slice(done, start) + marker;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  };
  return (text) => text.split(marker).map(replaceIn).join(marker);
}
