// A judge's answers as a short text, which a person can read and paste into a comment. The exported
// review page runs this too, so it uses no Node API.
import type { Pin } from '../core/change.js';

/** What the first line of the answers starts with. */
export const OPENING = 'cabinet-verify answers';
export const CLOSING = 'end of answers';

/** The most that GitHub takes in one comment. */
export const MOST_COMMENT_CHARACTERS = 65_536;

const LONGEST_LABEL = 80;

export interface WrittenAnswer {
  /** `pass`, `issue`, `skip`, `note`, or one of the question's own choices. */
  verdict: string;
  /** Names the question and the evidence that its judge saw. See `reference.ts`. */
  reference: string;
  /** The check, for people to read. It decides nothing. */
  label: string;
  notes: string;
  pins: Pin[];
}

export interface WrittenAnswers {
  reviewer: string;
  /** An ISO time, by the judge's clock. It puts one judge's texts in order. */
  writtenAt: string;
  answers: WrittenAnswer[];
}

const VERDICT_WORDS: Record<string, string> = { P: 'pass', I: 'issue', S: 'skip', N: 'note' };

export function wordFor(choice: string): string {
  return VERDICT_WORDS[choice] ?? choice;
}

const onOneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

function shortened(text: string, length: number): string {
  const letters = [...onOneLine(text)];
  return letters.length > length ? `${letters.slice(0, length).join('')}…` : letters.join('');
}

/** Every line of a note has a lead, so that no note can end the answers or add one. */
function linesAfter(lead: string, text: string): string[] {
  return text.trim()
    ? text
        .trim()
        .split(/\r\n?|\n/)
        .map((line) => `  ${lead} ${line}`.trimEnd())
    : [];
}

function linesOf({ verdict, reference, label, notes, pins }: WrittenAnswer, isBrief: boolean) {
  return [
    `${verdict.padEnd(5)} ${reference} ${isBrief ? '' : shortened(label, LONGEST_LABEL)}`.trimEnd(),
    ...linesAfter('says:', notes),
    ...pins.flatMap(({ changeId, summary, note }) => {
      const about = shortened(summary, LONGEST_LABEL).replace(/["“”]/g, "'");
      return linesAfter(`pin ${changeId} on "${about}":`, note);
    }),
  ];
}

/**
 * In a code fence, so that a comment keeps its lines and mentions nobody. The labels are left out
 * where they would make it too long for a comment.
 */
export function writeAnswers({ reviewer, writtenAt, answers }: WrittenAnswers): string {
  const textOf = (isBrief: boolean) =>
    [
      '```text',
      `${OPENING} by ${onOneLine(reviewer)}, ${writtenAt}`,
      ...answers.flatMap((answer) => linesOf(answer, isBrief)),
      CLOSING,
      '```\n',
    ].join('\n');
  const whole = textOf(false);
  return whole.length > MOST_COMMENT_CHARACTERS ? textOf(true) : whole;
}
