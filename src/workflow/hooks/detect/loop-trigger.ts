import { escapeRegExp } from '../../../core/text.js';
import { anyOf, CLAUSE_BREAK, isQuestion, NEGATION, normalise, withoutCourtesy } from './prose.js';
import { ACTION, LARGE_ACTION } from './vocabulary.js';

const CONJUNCTION = anyOf('and, but, then, so');
/** All that may stand between the start of an order and its verb. */
const ADDRESS = anyOf(
  `please, pls, just, now, also, ok, okay, yes, yeah, yep, sure, good, great, thanks, simply, really, always, claude, let's,
  go ahead, feel free to, make sure (?:to|you), be sure to, remember to, try to, (?:i want|i need|i'd like|i would like) you to,
  you(?:'ll)?(?: should| must| can| may| need to| have to)?`,
  'g',
);
const STARTS_WITH_WORK = new RegExp(
  `^${
    anyOf(`work, continue, proceed, go, carry, keep, run, iterate, loop, repeat, do, finish, complete, fix, debug, resolve,
    implement, refactor, migrate, port, convert, upgrade, update, rewrite, build, clean, get, tackle, handle, test`)
      .source
  }`,
);
/**
 * The clause says what a program does or should do, as in "make the importer log it and keep
 * going".
 */
const ABOUT_A_PROGRAM = anyOf(
  `(?:make|let)(?! sure| me\\b|.* (?:pass|green|work|compile)\\b), (?<!you )(?:should|must|will|would|can|needs? to|has to|have to),
  so that, ^(?:i|we|they|it)(?! (?:want|need|would like) you)`,
);
const DEPENDENT = anyOf('that, which, who, when, where, whether, why, if, says?');
const JOINT_PLAN = /^we (?:need to|have to|should|must) /;
const NEGATION_BEFORE_ASIDE = /(?:don't|never),[^,]*, ?$/;

const MAY_FOLLOW_STOP = anyOf(
  `until, before, unless, to, for, at, now, there, here, yet, and, or, when, if, after, between, please, even, halfway, keep,
  working, going, iterating, trying, fixing`,
);

/**
 * What follows can turn a trigger into something else: "don't stop the server", "keep going back
 * to".
 */
function changesMeaning(phrase: string, after: string): boolean {
  const next = /^ ([a-z]+)/.exec(after)?.[1];
  if (!next) return false;
  if (phrase.endsWith(' stop')) return !MAY_FOLLOW_STOP.test(next);
  return phrase.endsWith(' going') && /^(?:back|down|off|around|round|wrong)$/.test(next);
}

/**
 * "Fix the tests until complete" is about the work. "Add a spinner until complete" is about the
 * spinner.
 */
function endsAnOrder(lead: string, phrase: string): boolean {
  if (DEPENDENT.test(lead) || lead.endsWith(' to ')) return false;
  if (lead.search(LARGE_ACTION) === 0) return true;
  if (/^(?:until|without) /.test(phrase))
    return STARTS_WITH_WORK.test(lead) && !lead.includes(' to ');
  return STARTS_WITH_WORK.test(lead) || lead.search(ACTION) === 0;
}

/**
 * Whether the words that come before a trigger, in its sentence, leave it an order to the agent.
 */
function isOrder(before: string, phrase: string): boolean {
  const whole = (before.split(CLAUSE_BREAK).at(-1) ?? '').trimStart();
  if (isQuestion(whole) || NEGATION_BEFORE_ASIDE.test(before)) return false;
  const clause = withoutCourtesy(whole).replace(JOINT_PLAN, '');
  const lead = clause.split(CONJUNCTION).at(-1) ?? '';
  if (NEGATION.test(lead) || ABOUT_A_PROGRAM.test(clause)) return false;
  const rest = lead.replace(ADDRESS, '').replace(/^[^\p{L}\p{N}…]+/u, '');
  return rest === '' || endsAnOrder(rest, phrase);
}

function patternOf(phrase: string): RegExp {
  const literal = escapeRegExp(phrase);
  return new RegExp(`(?<![\\p{L}\\p{N}_/-])${literal}(?![\\p{L}\\p{N}_/]|-\\p{L})`, 'gu');
}

/** The first trigger that is given as an order, spelt as it is configured. */
export function findLoopTrigger(
  sentences: readonly string[],
  triggers: readonly string[],
): string | null {
  const phrases = triggers.map((trigger) => ({
    trigger,
    phrase: normalise(trigger.normalize('NFC')).trim(),
  }));
  for (const sentence of sentences) {
    const present = phrases.filter(({ phrase }) => sentence.includes(phrase));
    if (present.length === 0 || (isQuestion(sentence) && sentence.endsWith('?'))) continue;
    const [first] = present
      .flatMap((entry) =>
        [...sentence.matchAll(patternOf(entry.phrase))].map(({ index }) => ({ ...entry, index })),
      )
      .filter(
        ({ phrase, index }) =>
          isOrder(sentence.slice(0, index), phrase) &&
          !changesMeaning(phrase, sentence.slice(index + phrase.length)),
      )
      .sort((a, b) => a.index - b.index || b.phrase.length - a.phrase.length);
    if (first) return first.trigger;
  }
  return null;
}
