// Reads a whole criterion: its named evidence, one claim, or several that are joined by "and".
import type { Claim, Unread } from './claims.js';
import { bare, readClaim } from './phrasings.js';

const NEGATION = /\b(no|not|never|without|none|cannot|neither|nor)\b|n't\b/i;
const CONJUNCTION = /\b(and|or|but|with|when|if|unless|except|then|that|which)\b|[;,]|\. \w/i;
const UI_WORDS =
  /\b(ui|pages?|screens?|buttons?|click\w*|taps?|forms?|modals?|dialogs?|menus?|display\w*|visible|shows?|shown|appears?|render\w*|layouts?|colou?rs?|icons?|hover\w*|scroll\w*|navigat\w+|redirect\w*|responsive|dropdowns?|tooltips?|toasts?|banners?|spinners?|browser|sees?)\b/i;

/** As in "The total is right (flow: checkout)". */
const EVIDENCE = /(?:^| )[([](flow|check|test|run): ?((?:`[^`]+`|"[^"]+"|[^`"()[\]])+)[)\]]$/i;
/** Kiro ends every checkpoint so. It tells the agent what to do, and claims nothing. */
const KIRO_CHECKPOINT_ENDING = /[,.;] ask the user if questions arise$/i;
const JOINT = /,? and |[,;.] /i;

/** Longer than any phrasing with its longest path. */
const MOST_CHARACTERS = 500;

function tidy(criterion: string): string {
  return criterion
    .normalize('NFC')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/\*\*([^*/]+|[^*]+\.\w+)\*\*/g, '$1')
    .trim()
    .replace(/^(?:ensure|verify|check|make sure)(?: that)? /i, '')
    .replace(/[.!]$/, '')
    .replace(KIRO_CHECKPOINT_ENDING, '');
}

function namedEvidence(text: string): Claim | undefined {
  const [, label = '', written = ''] = EVIDENCE.exec(text.slice(-MOST_CHARACTERS)) ?? [];
  const value = bare(written.trim());
  const [, file, title] = /^(\S+\.\w+)(?: (?:> )?(.+))?$/.exec(value) ?? [];
  const claims: Record<string, Claim> = {
    flow: { kind: 'walkthrough', flow: value },
    check: { kind: 'walkthrough', check: value },
    test: file
      ? { kind: 'test', file: bare(file), title: title && bare(title) }
      : { kind: 'test', title: value },
    run: { kind: 'succeeds', command: value },
  };
  return claims[label.toLowerCase()];
}

/** Splits at each joint that is not inside quotes. */
function partsOf(text: string): string[] {
  const hidden = text.replace(/`[^`]*`|"[^"]*"/g, (quoted) => '_'.repeat(quoted.length));
  let start = 0;
  return [...hidden.matchAll(new RegExp(`${JOINT.source}|$`, 'gi'))].map(({ 0: joint, index }) => {
    const part = text.slice(start, index);
    start = index + joint.length;
    return part;
  });
}

/**
 * In "Create a.ts and b.ts" and "Lint and tests pass", one word stands for a whole claim. It
 * borrows the start of the part before it, or the end of the last part. After a negation that would
 * be a guess.
 */
function readParts(parts: string[]): Claim[] | undefined {
  const isOneWord = (part: string) =>
    /^(?:(?:the|all) )?(?:`[^`]+`|"[^"]+"|\S+|(?:type|unit) \w+)$/i.test(part);
  const ending =
    / (?:(?:all|both|still|should|must) )*(?:pass(?:es)?|succeeds?|exists?|(?:are|is) \w+)$/i
      .exec(parts.at(-1) ?? '')?.[0]
      .replace(/ (?:all|both)\b/i, '');
  const claims: Claim[] = [];
  let previous = '';
  for (const written of parts) {
    const part = written.replace(/ (?:all|both)(?= \w+$)/i, '');
    const subject = /^(\S+) (?:exists|is created)$/i.exec(previous)?.[1];
    const readings = [
      subject && /^(?:exports|contains|includes|has) /i.test(part) && `${subject} ${part}`,
      // "Export function x" alone would be true of any file.
      !(previous && /^(?:exports|contains|includes|has) /i.test(part)) && part,
      isOneWord(part) &&
        previous &&
        !NEGATION.test(previous) &&
        !/ (?:from|in) \S+$/i.test(previous) &&
        previous.replace(/(?:`[^`]+`|"[^"]+"|\S+)$/, () => part),
      isOneWord(part) && ending && part + ending,
    ];
    const read = readings
      .flatMap((text) => (text ? { text, claim: readClaim(text) } : []))
      .find(({ claim }) => claim);
    if (!read?.claim) return undefined;
    claims.push(read.claim);
    previous = read.text;
  }
  return claims;
}

export function readCriterion(criterion: string): Claim | Unread {
  const whole = tidy(criterion);
  const text = whole.length > MOST_CHARACTERS ? '' : whole;
  const claim = namedEvidence(whole) ?? readClaim(text);
  if (claim) return claim;
  const parts = JOINT.test(text) ? readParts(partsOf(text)) : undefined;
  if (parts && parts.length > 1) return { kind: 'all', parts };
  const prose = text.replace(/`[^`]*`|"[^"]*"/g, '');
  if (UI_WORDS.test(criterion)) return { kind: 'ui', why: 'It is about the UI' };
  if (NEGATION.test(prose)) return { kind: 'manual', why: 'It is negated' };
  return {
    kind: 'manual',
    why: CONJUNCTION.test(prose) ? 'It says more than one thing' : 'No check fits its wording',
  };
}
