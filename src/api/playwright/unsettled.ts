// Fails a test for its open questions and standing issues, in Playwright's own report.
import type { TestInfo } from '@playwright/test';
import { factLines } from '../../core/fact.js';
import { findingLines } from '../../core/finding.js';
import { describeVerdict, type Question } from '../../core/question.js';
import { plural, printable } from '../../core/text.js';
import { slug } from '../../scenarios/flows/check-ids.js';
import { thrownFrom } from './caller.js';
import type { Unsettled } from './protocol.js';

const MOST_CHANGES = 5;

interface Failing {
  /** The stack of each question's call, by check id. */
  callers?: ReadonlyMap<string, string>;
  isRetry?: boolean;
}

function describe({
  description,
  why,
  earlier,
  facts,
  findings,
  changes = [],
}: Question): string[] {
  const summaries = [...new Set(changes.map(({ summary }) => summary))];
  const more = summaries.length - MOST_CHANGES;
  const details = [
    ...earlier.filter(({ verdict }) => verdict === 'I').map(describeVerdict),
    ...summaries.slice(0, MOST_CHANGES),
    ...(more > 0 ? [`and ${plural(more, 'more change')}`] : []),
    ...findings.flatMap((found) =>
      found.kind === 'event' && found.change ? findingLines(found) : [],
    ),
    ...facts.flatMap(factLines),
  ];
  return [`  ${description} (${why})`, ...details.map((line) => `    ${line}`)];
}

/** Playwright's report puts pictures with these endings side by side, with a slider. */
async function attachPictures(testInfo: TestInfo, { checkId, views }: Question): Promise<void> {
  const changed = views.filter(({ diffPath, isNew }) => diffPath || isNew);
  for (const [at, view] of (changed.length > 0 ? changed : views).entries()) {
    const name = slug(`${checkId} ${at > 0 ? `${view.label} ${at + 1}` : ''}`);
    const pictures = { expected: view.earlierPath, actual: view.path, diff: view.diffPath };
    for (const [ending, path] of Object.entries(pictures))
      if (path) await testInfo.attach(`${name}-${ending}.png`, { path, contentType: 'image/png' });
  }
}

/** Returns only if nothing is unsettled. */
export async function failWith(
  testInfo: TestInfo,
  { questions, issues }: Unsettled,
  { callers, isRetry }: Failing,
): Promise<void> {
  const [first] = questions;
  if (!first && issues.length === 0) return;
  for (const question of questions) await attachPictures(testInfo, question);
  const isUpdating = ['all', 'changed'].includes(testInfo.config.updateSnapshots);
  const open = first
    ? [
        `${plural(questions.length, 'question is', 'questions are')} open${isRetry ? ', and no retry changes that' : ''}:`,
        ...questions.flatMap(describe),
        '',
        'To review: npx --no-install cabinet-verify review',
        `Then run the tests again.${isUpdating ? ' --update-snapshots passes nothing: only a reviewer can.' : ''}`,
      ]
    : [];
  const error = new Error([...open, ...issues].join('\n').split('\n').map(printable).join('\n'));
  // Under `test.fail()`, this error would count as the expected one.
  testInfo.expectedStatus = 'passed';
  throw thrownFrom(callers?.get(first?.checkId ?? ''), error);
}
