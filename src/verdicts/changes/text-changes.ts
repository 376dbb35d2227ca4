// Turns the changed lines of an ARIA snapshot into the few things that a person would say of them.
import { diffArrays, diffWords } from 'diff';
import type { Change } from '../../core/change.js';
import { checksum } from '../../core/checksum.js';
import { groupBy, surplus } from '../../core/collections.js';
import { shortHash } from '../../core/hash.js';
import type { KnownText } from './causes.js';
import { type Edit, editLines } from './text.js';

const MOST_EDITS = 2000;
const MOST_COMPARISONS = 40_000;
const MOST_LINES = 200;
/** A text up to this long is quoted whole. */
const SHORT_TEXT = 40;
const LONGEST_QUOTE = 300;
const CONTEXT_WORDS = 2;
/** Among several lines that were replaced, two are one line if they share this much. */
const LEAST_LIKENESS = 0.5;
const LINE =
  /^(\s*)- '?(\/?[a-z][a-z ]*?)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)'?(?::(?: (.*))?)?$/s;
/** These are plain text to whoever looks, and a reader gains nothing from the word. */
const PLAIN_ROLES = /^(text|paragraph|generic|cell|banner|contentinfo|listitem|)$/;
const ROLE_NAMES: Record<string, string> = { '/url': 'link target', '/placeholder': 'placeholder' };
const REGROUPED = 'the same text, grouped differently for screen readers';

interface Line {
  raw: string;
  /** The index of its edit, which the line that took its place shares. */
  edit: number;
  depth: number;
  role: string;
  /** Such as `[checked]`. */
  states: string;
  text: string;
}

interface Said {
  key: string;
  words: string;
  was?: Line;
  now?: Line;
}

function unquoted(text: string): string {
  try {
    return /^".*"$/s.test(text) ? JSON.parse(text) : text;
  } catch {
    return text.slice(1, -1);
  }
}

function parseLine(raw: string, edit: number): Line {
  const match = LINE.exec(raw);
  if (!match) return { raw, edit, depth: 0, role: '', states: '', text: raw.replace(/^\s*- /, '') };
  const [, indent = '', role = '', name, states = '', value] = match;
  const parts = [name && unquoted(`"${name}"`), value && unquoted(value)];
  return {
    raw,
    edit,
    depth: indent.length,
    role,
    states: states.trim(),
    text: parts.filter(Boolean).join(' '),
  };
}

const wordsIn = (line: Line | undefined) => line?.text.split(/\s+/).filter(Boolean) ?? [];
const sameness = ({ role, states, text }: Line) => `${role} ${states} ${text}`;
const clipped = (text: string) =>
  text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
// A backtick would start a selector.
const shown = (text: string) => clipped(text).replaceAll('`', "'");
const quoted = ({ text, states }: Line) => (text ? `“${shown(text)}”` : states);
const kindOf = ({ role }: Line) => (PLAIN_ROLES.test(role) ? '' : `${ROLE_NAMES[role] ?? role} `);

/** "Go → Run". Of a long text, only what differs, with a few words around it. */
function shortDiff(was: Line, now: Line): string {
  const [before, after] = [wordsIn(was), wordsIn(now)];
  let [start, end] = [0, 0];
  if (Math.max(was.text.length, now.text.length) > SHORT_TEXT) {
    const shorter = Math.min(before.length, after.length);
    while (start < shorter && before[start] === after[start]) start++;
    while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
    [start, end] = [Math.max(0, start - CONTEXT_WORDS), Math.max(0, end - CONTEXT_WORDS)];
  }
  const part = (words: string[]) =>
    `${start > 0 ? '…' : ''}${shown(words.slice(start, words.length - end).join(' ')) || '(nothing)'}${end > 0 ? '…' : ''}`;
  return `${part(before)} → ${part(after)}`;
}

function replacement(was: Line, now: Line): Said {
  const forms = [was, now].map(({ role, states }) => `${role} ${states}`.trim());
  const form = forms[0] === forms[1] ? '' : forms.join(' → ');
  if (was.text === now.text) {
    if (was.states === now.states && [was, now].every(({ role }) => PLAIN_ROLES.test(role)))
      return { was, now, key: REGROUPED, words: REGROUPED };
    // One role in place of another is one cause, on however many elements.
    const key = was.states === now.states ? form : `${form} ${now.text}`;
    return { was, now, key, words: now.text ? `${quoted(now)}: ${form}` : form };
  }
  const parts = diffWords(was.text, now.text, { maxEditLength: 200 })?.flatMap(
    ({ added, removed, value }) => (added || removed ? `${added ? '+' : '-'}${value.trim()}` : []),
  );
  if (!was.text && !form)
    return {
      was,
      now,
      key: `named ${sameness(now)}`,
      words: `a ${now.role} now reads ${quoted(now)}`,
    };
  const isUndrawn = now.role.startsWith('/') || now.role === 'title';
  return {
    ...{ was, now, key: `${form} ${parts?.join(' ') || `${was.text} ${now.text}`}` },
    words: `${isUndrawn ? kindOf(now) : ''}${shortDiff(was, now)}${form && ` (${form})`}`,
  };
}

function sharesMostWords(was: Line, now: Line): boolean {
  const [before, after] = [wordsIn(was), wordsIn(now)];
  const shared = before.length - surplus(before, after).length;
  return (
    was.role === now.role && shared >= LEAST_LIKENESS * Math.max(1, before.length, after.length)
  );
}

/** Pairs the lines that were edited, by the surest sign first. The others have come or gone. */
function pairedUp(removed: Line[], added: Line[], previous: Map<Line, Line | undefined>): Said[] {
  const follows = (line: Line) => previous.get(line)?.text;
  const isInPlace = (was: Line, now: Line) => was.edit === now.edit && was.role === now.role;
  const isOnlyOne = (line: Line, side: Line[]) =>
    line.text !== '' &&
    !PLAIN_ROLES.test(line.role) &&
    side.every((one) => one === line || one.role !== line.role);
  const signs: ((was: Line, now: Line) => boolean)[] = [
    (was, now) => was.text !== '' && was.text === now.text,
    (was, now) => isInPlace(was, now) && sharesMostWords(was, now),
    (was, now) => removed.length * added.length <= MOST_COMPARISONS && sharesMostWords(was, now),
    (was, now) => was.role === now.role && Boolean(follows(was)) && follows(was) === follows(now),
    isInPlace,
    (was, now) => was.role === now.role && isOnlyOne(was, removed) && isOnlyOne(now, added),
  ];
  const left = new Set(added);
  const partners = new Map<Line, Line>();
  for (const isSign of signs)
    for (const was of removed.filter((line) => !partners.has(line))) {
      const now = added.find((line) => left.has(line) && isSign(was, line));
      if (now && left.delete(now)) partners.set(was, now);
    }
  const whole = (line: Line, sign: string, verb: string) => ({
    key: `${sign} ${sameness(line)}`,
    words: `${kindOf(line)}${quoted(line)} was ${verb}`,
  });
  return [
    ...removed.map((was) => {
      const now = partners.get(was);
      return now ? replacement(was, now) : { was, ...whole(was, '-', 'removed') };
    }),
    ...[...left].map((now) => ({ now, ...whole(now, '+', 'added') })),
  ];
}

/** For the lines that both sides have. They are nested differently, or else they have moved. */
function rearrangement(removed: Line[], added: Line[]): Said[] {
  const comparator = (was: Line, now: Line) => sameness(was) === sameness(now);
  const parts = diffArrays(removed, added, { comparator, maxEditLength: MOST_EDITS });
  const isInOrder = parts?.every((part) => !part.added && !part.removed);
  const isNested = isInOrder && removed.every((was, at) => was.raw !== added[at]?.raw);
  const outOfOrder = parts?.flatMap((part) => (part.added ? part.value : [])) ?? [];
  const moved = (isInOrder ? added : outOfOrder).filter(({ text }) => text);
  const [first] = isNested ? [] : moved;
  const about = first
    ? { key: `moved ${moved.map(sameness)}`, words: `the text from ${quoted(first)} on has moved` }
    : { key: REGROUPED, words: REGROUPED };
  return [...removed.map((was) => ({ was, ...about })), ...added.map((now) => ({ now, ...about }))];
}

function saidOf(removed: Line[], added: Line[]): Said[] {
  const previous = new Map(
    [removed, added].flatMap((all) => all.map((line, at) => [line, all[at - 1]] as const)),
  );
  const own = new Set<Line>();
  const pairOwn = (isWanted: (line: Line) => boolean) => {
    const [was, is] = [removed.filter(isWanted), added.filter(isWanted)];
    const [gone, fresh] = [surplus(was, is, sameness), surplus(is, was, sameness)];
    for (const line of [...gone, ...fresh]) own.add(line);
    return pairedUp(gone, fresh, previous);
  };
  const said = pairOwn(({ role }) => role !== '/url');
  // A link that has come or gone takes its target along.
  const links = new Map(
    said.flatMap((one) =>
      one.was?.role === one.now?.role
        ? []
        : [one.was, one.now].flatMap((line) =>
            line?.role === 'link' ? [[line, one] as const] : [],
          ),
    ),
  );
  const alongWithLinks = (lines: Line[], side: 'was' | 'now') =>
    lines.flatMap((line) => {
      const link = line.role === '/url' && links.get(previous.get(line) as Line);
      return link && own.add(line) ? { key: link.key, words: link.words, [side]: line } : [];
    });
  const targets = [...alongWithLinks(removed, 'was'), ...alongWithLinks(added, 'now')];
  const retargeted = pairOwn((line) => line.role === '/url' && !own.has(line));
  const shared = (lines: Line[]) => lines.filter((line) => !own.has(line));
  return [...said, ...targets, ...retargeted, ...rearrangement(shared(removed), shared(added))];
}

/** A snapshot joins and splits runs of text as elements come and go between them. */
function withRegroupingApart(said: readonly Said[]): Said[] {
  const plainWords = (line?: Line) => (line && PLAIN_ROLES.test(line.role) ? wordsIn(line) : []);
  const [before, after] = [
    said.flatMap(({ was }) => plainWords(was)),
    said.flatMap(({ now }) => plainWords(now)),
  ];
  const [lost, gained] = [new Set(surplus(before, after)), new Set(surplus(after, before))];
  return said.map((one) => {
    const { was, now } = one;
    const lines = [was ?? [], now ?? []].flat();
    const isBare = lines.length === 1 && !lines[0]?.text && !lines[0]?.states;
    const [fewer, more] = [
      surplus(wordsIn(was), wordsIn(now)),
      surplus(wordsIn(now), wordsIn(was)),
    ];
    const isRegrouped =
      lines.every(({ role }) => role === 'text') &&
      (fewer.length === 0) !== (more.length === 0) &&
      !fewer.some((word) => lost.has(word)) &&
      !more.some((word) => gained.has(word));
    return isBare || isRegrouped ? { ...one, key: REGROUPED, words: REGROUPED } : one;
  });
}

function asChange(same: readonly Said[]): Change {
  const { key, words, was, now } = same[0] as Said;
  const edits = same.map((one) => ({ removed: one.was?.raw, added: one.now?.raw }));
  // A banner that one screen has twice must not pass for the banner that all have once.
  const times = same.filter((one) => (one.was ?? one.now)?.role === (was ?? now)?.role).length;
  const isRepeated = times > 1 && /^[+-] /.test(key) && !(was && now);
  const summary = isRepeated ? `${words}, ${times} times` : words;
  return {
    id: shortHash(JSON.stringify(edits)),
    keys: [shortHash(isRepeated ? `${key} ${times}` : key, 12)],
    names: [summary],
    summary,
    lines: edits.flatMap((edit) => editLines(edit)).slice(0, MOST_LINES),
  };
}

/** One change for each thing that there is to say, and what they tell of the page's elements. */
export function textChanges(edits: readonly Edit[]): { changes: Change[]; text: KnownText } {
  const linesOf = (side: keyof Edit) =>
    edits.flatMap(({ [side]: raw }, at) => (raw === undefined ? [] : parseLine(raw, at)));
  const said = withRegroupingApart(saidOf(linesOf('removed'), linesOf('added')));
  const sumOf = (line?: Line) => line && checksum(line.text);
  const replaced = new Map(said.map((one) => [`${sumOf(one.was)} ${sumOf(one.now)}`, one]));
  const quotes = new Map(
    said
      .flatMap(({ was, now }) => [was ?? [], now ?? []].flat())
      .map((line) => [sumOf(line), quoted(line)]),
  );
  return {
    changes: [...groupBy(said, ({ words }) => words).values()].map(asChange),
    text: {
      editOf(was, now) {
        const { key, words } = replaced.get(`${was} ${now}`) ?? {};
        return key && words && key !== REGROUPED ? { key, words } : undefined;
      },
      textOf: (content) => (content === 0 ? undefined : quotes.get(content)),
    },
  };
}
