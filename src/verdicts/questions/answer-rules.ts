import { isHumanPass, isRealVerdict, type Row } from '../../core/entries.js';
import { cameThroughAgent } from '../../core/origin.js';
import {
  type Answer,
  type AnswerRules,
  describeVerdict,
  type Question,
} from '../../core/question.js';
import { listSome } from '../../core/text.js';

const MOST_FILES_NAMED = 5;

const NUMBER_WORDS =
  'zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th';
/**
 * What a loop could put into a note: an id such as SC-5.5.1, a number, "3rd", "three", "iii" or
 * "c".
 */
const COUNTER = new RegExp(
  String.raw`\b[a-z]+-\d[\d.]*|\p{N}+(?:(?:st|nd|rd|th)\b)?|(?<!\p{L})(?:${NUMBER_WORDS}|[ivx]+|[a-z])(?!\p{L})`,
  'gu',
);

/** A note less its letter case, punctuation and spacing. */
function normalizedNote(notes: string | null, { keepNumbers = false } = {}): string {
  const text = (notes ?? '').normalize('NFKC').toLowerCase();
  return (keepNumbers ? text : text.replace(COUNTER, '')).replace(/[^\p{L}\p{N}]+/gu, '');
}

/**
 * By its whole path, or by the end of it: `cart.ts` names `src/cart.ts`, but `art.ts` and
 * `lib/cart.ts` do not.
 */
export function namesFile(notes: string, file: string): boolean {
  const plain = (path: string) => path.normalize().toLowerCase().replaceAll('\\', '/');
  const [text, parts] = [plain(notes), plain(file).split('/')];
  return parts.some((_, first) => {
    const name = parts.slice(first).join('/');
    const startsInside = first === 0 ? /[\p{L}\p{N}_.-]$/u : /[\p{L}\p{N}_.-]$|[\p{L}\p{N}_]\/$/u;
    for (let at = text.indexOf(name); name && at >= 0; at = text.indexOf(name, at + 1)) {
      const [before, after] = [
        text.slice(Math.max(0, at - 2), at),
        text.slice(at + name.length, at + name.length + 2),
      ];
      if (!startsInside.test(before) && !/^[./-]?[\p{L}\p{N}_]/u.test(after)) return true;
    }
    return false;
  });
}

/** Why the rules refuse an answer, if they do. */
export function brokenRule(
  rules: AnswerRules,
  { choice, notes, by, relayed }: Omit<Answer, 'reviewer'>,
): string | undefined {
  const { barred, passNamesFile: files, notesInUse, personOnly } = rules;
  if (personOnly && by !== 'person')
    return 'Only a person can answer this. Show it to one, and wait.';
  if (rules.firstHand && choice !== 'I' && cameThroughAgent({ by, relayed }))
    return 'This takes no answer through an agent (workflow.refuseRelayed). The person can give it on the page of `cabinet-verify review`, or in their own terminal.';
  if (barred?.[choice]) return barred[choice];
  // An issue passes nothing, so it is never a rubber stamp. Two faults may differ only by their
  // line.
  const wording = (text: string | null) => normalizedNote(text, { keepNumbers: choice === 'I' });
  if (notesInUse && !wording(notes)) return 'The note must say something, in words.';
  if (
    files &&
    isHumanPass({ verdict: `human:${choice}` as Row['verdict'] }) &&
    !files.some((file) => namesFile(notes ?? '', file))
  ) {
    return `A pass here must name a changed file that you checked: ${listSome(files, MOST_FILES_NAMED)}.`;
  }
  const twin = notesInUse?.find((used) => wording(used.notes) === wording(notes));
  return (
    twin &&
    `That note was already given for ${twin.checkId}, and another number makes no new one. Say what you checked for this item.`
  );
}

/** The latest note on each other check of the same file and code. `rows` are oldest first. */
export function notesBeside(
  asked: Pick<Row, 'scenarioFile' | 'checkId' | 'code'>,
  rows: readonly Row[],
) {
  const others = rows.filter(
    (row) =>
      row.scenarioFile === asked.scenarioFile &&
      row.code === asked.code &&
      row.checkId !== asked.checkId &&
      isRealVerdict(row),
  );
  return [
    ...new Map(
      others.map(({ checkId, notes }) => [checkId, { checkId, notes: notes ?? '' }]),
    ).values(),
  ];
}

/** A deferred question, told of the notes that were given after it was put. */
export function withLaterNotes(question: Question, asked: Row, rows: readonly Row[]): Question {
  if (!question.rules?.notesInUse) return question;
  return { ...question, rules: { ...question.rules, notesInUse: notesBeside(asked, rows) } };
}

export function staleCheckId({ id, checkId, earlier }: Question): string {
  const issues = earlier
    .filter(({ verdict }) => verdict === 'I')
    .map(describeVerdict)
    .join('; ');
  return `An I on ${checkId} arrived while it was being asked (${issues}). Answer again, with the id ${id}.`;
}
