import { describePin } from '../core/change.js';
import { hasOwnNotes, type Row, verdictOf } from '../core/entries.js';
import { describeVerdict } from '../core/question.js';
import { type Redact, redactValues } from '../core/redact.js';
import { duration } from '../core/text.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import { NAME_FIELDS } from '../ledger/writer.js';
import { classOf, type RowClass } from '../run/summarize.js';
import type { Colors, Terminal } from '../system/terminal.js';

const MOST_ERROR_LINES = 16;

const MARKS: Record<RowClass, [mark: string, color: keyof Omit<Colors, 'isColorSupported'>]> = {
  passed: ['✓', 'green'],
  judged: ['✓', 'green'],
  reused: ['↻', 'green'],
  failed: ['✗', 'red'],
  issues: ['✗', 'red'],
  skipped: ['-', 'dim'],
  smoke: ['○', 'yellow'],
  unanswered: ['○', 'yellow'],
};

/** 0.2 wrote its rows with secrets and all. Later ones were redacted on their way in. */
export function withoutSecrets(row: Row, redact: Redact): Row {
  return isFrom02(row) ? redactValues(row, redact, NAME_FIELDS) : row;
}

/** How a row came about, in a few words. */
export function remarkOn(row: Row): string {
  if (row.by === 'auto') return duration(row.durationMs);
  if (row.by === 'smoke') return 'not judged: smoke run';
  if (row.by === 'reuse')
    return `reused:${row.notes?.replace(/^[^;]*;/, '').replace('prior human:', '')}`;
  if (row.by === 'unanswered')
    return row.open ? `open question: ${row.why}` : (row.notes ?? 'not answered');
  return describeVerdict({ ...verdictOf(row), notes: null, pins: [] }).replace(/ on [\d-]+$/, '');
}

/** A verdict's pins, and what other judges said on its question. */
export function moreWordsOn({ pins = [], beside = [] }: Row): string[] {
  return [...pins.map(describePin), ...beside.map((other) => `Also ${describeVerdict(other)}`)];
}

export function clipLines(text: string, most = MOST_ERROR_LINES): string {
  const lines = text
    .trim()
    .split('\n')
    .filter((line) => line.trim() !== '');
  return [
    ...lines.slice(0, most),
    ...(lines.length > most ? [`(${lines.length - most} more lines in the ledger)`] : []),
  ].join('\n');
}

/** A line for the check, then its note: loud for a failure, subdued for a pass. */
export function showRow(terminal: Terminal, row: Row): void {
  const { c } = terminal;
  const kind = classOf(row);
  const [mark, color] = MARKS[kind];
  const isBad = color === 'red';
  const remark = `(${remarkOn(row)})`;
  // A failed plain step has its text for a description, and an id that is only a word of that text.
  const name =
    row.verdict === 'auto:fail' && row.description.includes(row.checkId)
      ? row.description
      : `${row.checkId} ${row.description}`;
  const paint = (line: string) => (isBad ? c.red(line) : line.replace(remark, () => c.dim(remark)));
  terminal.text(`${name} ${remark}`, { lead: `  ${mark} `, paintLead: c[color], paint });
  const lead = '      ';
  if (hasOwnNotes(row))
    terminal.text(clipLines(row.notes), { lead, paint: isBad ? String : c.dim });
  for (const words of moreWordsOn(row))
    terminal.text(clipLines(words), { lead, paint: isBad ? String : c.dim });
  for (const problem of row.pageProblems ?? []) terminal.text(problem, { lead, paint: c.yellow });
  if (isBad && row.line)
    terminal.text(`at ${row.scenarioFile}:${row.line}`, { lead, paint: c.dim });
  if (isBad && row.screenshotPath) terminal.line(lead + c.dim(terminal.link(row.screenshotPath)));
  if (row.leavesOpen && kind !== 'issues')
    terminal.text('An earlier I on this check still stands.', { lead, paint: c.yellow });
}
