import { UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { CLOSING, OPENING, type WrittenAnswer, type WrittenAnswers } from './text.js';

const FIRST_LINE = new RegExp(
  String.raw`^${OPENING}\s+by\s+(\S.{0,199}),\s+(\d{4}-\d\d-\d\dT[\d:.]+Z)$`,
  'is',
);
const ANSWER = /^(\p{L}[\p{L}-]*)\s+([0-9a-f]{16}(?:\+[0-9a-f]{8})*)(?:\s(.*))?$/isu;
const NOTE = /^says:\s?(.*)$/is;
const PIN = /^pin\s+(\S+)\s+on\s+["“”]([^"“”]*)["“”]:\s?(.*)$/is;
/** A chat app puts a code fence on the first and the last line. */
const FENCED = new RegExp(`^\`{3}\\s*(${OPENING})|^(${CLOSING})\\s*\`{3}$`, 'i');
const COPY_AGAIN = 'Copy the answers again from the review file.';

const isOpening = (line: string) => line.toLowerCase().startsWith(`${OPENING} by`);

/** Pasting can change the indent, and put no-break spaces in place of plain ones. */
function linesOf(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.replaceAll('\u00a0', ' ').trim().replace(FENCED, '$1$2'));
}

/** Answers that are only quoted, as in a reply, are somebody else's and do not count. */
export function holdsAnswers(text: string): boolean {
  return linesOf(text).some(isOpening);
}

const joined = (text: string, line: string) => (text ? `${text}\n${line}` : line);

/** Adds a note's or a pin's line to its answer. False if the line is neither. */
function addDetail(answer: WrittenAnswer, line: string): boolean {
  const note = NOTE.exec(line);
  if (note) answer.notes = joined(answer.notes, note[1] ?? '');
  const [, changeId, summary = '', words = ''] = PIN.exec(line) ?? [];
  if (!changeId) return note !== null;
  const pin = answer.pins.find((one) => one.changeId === changeId);
  if (pin) pin.note = joined(pin.note, words);
  else answer.pins.push({ changeId, summary, note: words });
  return true;
}

/**
 * Finds each judge's answers in a file or a comment, and passes over the words around them. One
 * line that makes no sense spoils the whole, since it may have been an issue.
 */
export function readAnswers(text: string, name: string): WrittenAnswers[] {
  const found: WrittenAnswers[] = [];
  let open: WrittenAnswers | undefined;
  let references = new Set<string>();
  for (const [index, line] of linesOf(text).entries()) {
    const fault = (what: string) => new UserError(`${name}:${index + 1}: ${what} ${COPY_AGAIN}`);
    const shown = () => `"${oneLine(line.slice(0, 60))}"`;
    if (!open) {
      if (ANSWER.test(line) && found.length > 0)
        throw fault(`${shown()} comes after "${CLOSING}".`);
      if (!isOpening(line)) continue;
      const [, reviewer, time = ''] = FIRST_LINE.exec(line) ?? [];
      if (!reviewer || Number.isNaN(Date.parse(time)))
        throw fault(`${shown()} lacks the judge's name or the time.`);
      open = { reviewer: reviewer.trim(), writtenAt: new Date(time).toISOString(), answers: [] };
      references = new Set();
    } else if (line.toLowerCase() === CLOSING) {
      found.push(open);
      open = undefined;
    } else if (line && !line.startsWith('```')) {
      const last = open.answers.at(-1);
      if (last && addDetail(last, line)) continue;
      const [, verdict, written = '', label = ''] = ANSWER.exec(line) ?? [];
      if (!verdict)
        throw fault(
          `${shown()} is no answer, note or pin. If a long line was wrapped, join it again.`,
        );
      const reference = written.toLowerCase();
      if (references.has(reference)) throw fault(`${shown()} answers a question a second time.`);
      references.add(reference);
      open.answers.push({ verdict, reference, label: label.trim(), notes: '', pins: [] });
    }
  }
  if (open)
    throw new UserError(
      `${name}: the answers are cut short: the line "${CLOSING}" is missing. ${COPY_AGAIN}`,
    );
  if (found.some(({ answers }) => answers.length > 0)) return found;
  const isQuoted = holdsAnswers(text.replace(/^[> \t]+/gm, ''));
  if (found.length === 0 && !isQuoted && text.toLowerCase().includes(`${OPENING} by`))
    throw new UserError(
      `${name}: "${OPENING} by" must begin a line, as must each answer. ${COPY_AGAIN}`,
    );
  throw new UserError(
    found.length === 0 && isQuoted
      ? `${name}: the answers are only quoted. Take the ">" off their lines.`
      : `${name}: there are no answers in it. They start with "${OPENING} by", and come from "Copy answers" or "Save answers" in the file that \`review --export\` writes.`,
  );
}
