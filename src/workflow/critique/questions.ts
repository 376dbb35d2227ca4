import type { Row } from '../../core/entries.js';
import { textFacts } from '../../core/fact.js';
import { type Choice, VERDICT_CHOICES } from '../../core/question.js';
import { listSome } from '../../core/text.js';
import { notesBeside } from '../../verdicts/questions/answer-rules.js';
import type { VerdictRequest } from '../../verdicts/request.js';
import type { ChangeUnderReview } from './change-under-review.js';
import { observationsFor } from './observations.js';
import type { Item, Subject } from './phases.js';
import { coversOf } from './reach.js';
import { hashOf, rowOf } from './rows.js';
import { barredFor, type PhaseStatus } from './status.js';

const MOST_DIFF_LINES = 80;
const MOST_DIFF_COLUMNS = 200;
const MOST_FOUND = 20;

const WORDING: Record<string, Pick<Choice, 'meaning' | 'needsNote'>> = {
  P: { meaning: 'it is fine', needsNote: 'A note is needed. Say what you checked, and where.' },
  I: {
    meaning: 'you found an issue; the phase fails until the code changes',
    needsNote: 'A note is needed. Say what is wrong, and where.',
  },
  S: {
    meaning: 'does not apply to this change',
    needsNote: 'A note is needed. Say why it does not apply.',
  },
  N: {
    meaning: 'fine, with an observation',
    needsNote: 'A note is needed. Give your observation.',
  },
};

const CHOICES: Choice[] = VERDICT_CHOICES.map((choice) => ({
  ...choice,
  ...WORDING[choice.value],
}));

export function diffExcerpt({ diff }: ChangeUnderReview): string {
  const lines = diff
    .trimEnd()
    .split('\n')
    .filter((line) => !/^(diff --git|index |new file mode)/.test(line));
  const more = lines.length - MOST_DIFF_LINES;
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => line.slice(0, MOST_DIFF_COLUMNS));
  return ['The change:', ...shown, ...(more > 0 ? [`(${more} more lines in the diff)`] : [])].join(
    '\n',
  );
}

/** An item in a few lines, for an agent that answers all of them at once. */
export function briefOf(item: Item, { observations }: ChangeUnderReview): string[] {
  const found = observationsFor(item, observations).slice(0, MOST_FOUND);
  return [
    `${item.id} (${item.severity}) ${item.question} ${item.how_to_check}`.trim(),
    ...found.map((text) => `  Found: ${text}`),
  ];
}

/** An item as a question. `rows` are the task's, and `code` the fingerprint. */
export function itemRequest(
  subject: Subject,
  item: Item,
  {
    standing,
    evidence,
    rows,
    code,
  }: { standing: PhaseStatus; evidence: ChangeUnderReview; rows: readonly Row[]; code: string },
): VerdictRequest {
  const { id, category, severity, question, how_to_check, action_if_found } = item;
  const items = subject.checklist.items[standing.phase];
  const row = {
    ...rowOf(subject, standing.phase, 'item', {
      category,
      severity,
      at: evidence.base,
      covers: coversOf(item, evidence.kinds, evidence.hashes),
    }),
    checkId: id,
    pathHash: hashOf(item),
    description: question,
  };
  const barred = barredFor(item, items, standing);
  const mustNameFile = severity === 'HIGH' || severity === 'CRITICAL';
  const found = observationsFor(item, evidence.observations);
  const more = found.length > MOST_FOUND ? [`and ${found.length - MOST_FOUND} more`] : [];
  const facts = textFacts(
    `${row.scenarioTitle} · item ${items.indexOf(item) + 1} of ${items.length} · ${category} · ${severity}`,
    how_to_check && `How to check: ${how_to_check}`,
    action_if_found && `If not: ${action_if_found}`,
    `Changed: ${listSome(evidence.files, 12)}`,
    ...[...found.slice(0, MOST_FOUND), ...more].map((text) => `Found: ${text}`),
    'Each answer needs a note of its own, and a pass of a HIGH or CRITICAL item must name a changed file.',
  );
  return {
    row,
    reuse: 'off',
    question: {
      kind: 'critique',
      taskId: subject.taskId,
      phase: standing.phase,
      choices: CHOICES.filter(({ value }) => !barred?.[value]),
      rules: {
        barred,
        passNamesFile: mustNameFile ? evidence.files : undefined,
        notesInUse: notesBeside({ ...row, code }, rows),
      },
      facts,
      files: [{ name: 'The whole diff', path: evidence.diffPath }],
    },
  };
}

export function haltRequest(subject: Subject, { phase, issues }: PhaseStatus): VerdictRequest {
  const needsNote = 'A note is needed. Say what you decided about the approach.';
  return {
    row: {
      ...rowOf(subject, phase, 'halt'),
      description: `${phase} has found ${issues.length} issues in ${subject.taskId}. Reconsider the approach: should the work go on?`,
    },
    reuse: 'off',
    question: {
      kind: 'critique',
      phase,
      choices: [
        {
          value: 'P',
          key: 'P',
          words: ['pass'],
          label: 'go on',
          meaning: 'the approach is sound, or has been changed',
          needsNote,
        },
        {
          value: 'I',
          key: 'I',
          words: ['issue', 'issues', 'fail', 'stop'],
          label: 'stop',
          meaning: 'the critique stays halted',
          needsNote,
        },
      ],
      rules: { personOnly: true },
      facts: textFacts(
        'Only a person can answer this.',
        ...issues.map(({ row, fixed }) => `${row.checkId}${fixed ? ' (fixed)' : ''}: ${row.notes}`),
      ),
    },
  };
}
