// What a comparison says, in the terminal and in its HTML file alike.
import { causesIn } from '../core/causes.js';
import { findingLines } from '../core/finding.js';
import { plural } from '../core/text.js';
import { FINDING_LABELS } from '../verdicts/questions/question-view.js';
import type { Compared, ComparedScreen } from './compare.js';

const MOST_LINES = 12;

export const STATUS_WORDS = {
  changed: 'changed',
  new: 'new',
  unsure: 'not comparable',
  alone: 'shown without its base',
  same: 'unchanged',
};

export function headline({ base, screens, failures }: Compared): string {
  const counts = Object.entries(STATUS_WORDS).flatMap(([status, word]) => {
    const { length } = screens.filter((one) => one.status === status);
    return length > 0 ? `${length} ${word}` : [];
  });
  if (failures.length > 0) counts.push(plural(failures.length, 'failure'));
  return `Against ${base.includes('/') ? base : base.slice(0, 8)}: ${counts.join(', ')}.`;
}

export function linesOf({ why, changes, findings }: ComparedScreen): [string, string][] {
  const causes = causesIn(changes.filter(({ lines }) => !lines)).map(({ words }) => words);
  const more = causes.length > MOST_LINES ? [`and ${causes.length - MOST_LINES} more`] : [];
  const lines: [string, string][] = [
    ['Why', why ?? ''],
    ['Changed', [...causes.slice(0, MOST_LINES), ...more].join('\n')],
    ...findings.map((one): [string, string] => [
      FINDING_LABELS[one.kind],
      findingLines(one, MOST_LINES).join('\n'),
    ]),
  ];
  return lines.filter(([, text]) => text);
}
