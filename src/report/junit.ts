import { hasOwnNotes, isFailure, type Row } from '../core/entries.js';
import { titleOf } from '../core/scenario.js';
import { escapeMarkup, oneLine } from '../core/text.js';
import type { RunResults, ScenarioResults } from '../run/summarize.js';
import { headlineOf } from './banner.js';
import { moreWordsOn, remarkOn } from './row-view.js';

type Attributes = Record<string, string | number>;

interface TestCase {
  verdict?: 'failure' | 'error' | 'skipped';
  seconds: number;
  xml: string;
}

function element(name: string, attributes: Attributes, content?: string): string {
  const list = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeMarkup(oneLine(String(value)))}"`,
  );
  return content === undefined
    ? `<${name}${list.join('')}/>`
    : `<${name}${list.join('')}>${content}</${name}>`;
}

function describe(row: Row): string {
  const words = [...(hasOwnNotes(row) ? [row.notes] : []), ...moreWordsOn(row)];
  const note = words.map((line) => `\n${line}`).join('');
  return `${row.checkId} ${row.description}: ${row.verdict} (${remarkOn(row)})${note}`;
}

/**
 * An incomplete scenario is an error, so that a CI page is green exactly when the exit code is 0.
 */
function problemOf({
  result,
  rows,
}: ScenarioResults): { verdict: TestCase['verdict']; message: string; rows: Row[] } | undefined {
  const failures = rows.filter(isFailure);
  if (result === 'failed')
    return {
      verdict: 'failure',
      message: failures[0]?.notes?.trim().split('\n')[0] ?? 'The verdict was I.',
      rows: failures,
    };
  if (result === 'skipped')
    return { verdict: 'skipped', message: 'The scenario skipped itself.', rows: [] };
  if (result === 'passed') return undefined;
  const message =
    result === 'not-run'
      ? 'It did not run.'
      : 'Incomplete: a question got no answer, or a step did not run.';
  return { verdict: 'error', message, rows: rows.filter((row) => row.by === 'unanswered') };
}

function testCase(scenario: ScenarioResults, name: string): TestCase {
  const problem = problemOf(scenario);
  const seconds = scenario.durationMs / 1000;
  const log = [
    ...scenario.rows.map(describe),
    ...scenario.notReached.map((checkId) => `${checkId}: not reached`),
  ];
  const content = [
    problem?.verdict &&
      element(
        problem.verdict,
        { message: problem.message },
        escapeMarkup(problem.rows.map(describe).join('\n\n')),
      ),
    element('system-out', {}, escapeMarkup(log.join('\n'))),
  ];
  const attributes = {
    name,
    classname: scenario.file,
    file: scenario.file,
    line: scenario.line,
    time: seconds,
  };
  return {
    verdict: problem?.verdict,
    seconds,
    xml: element('testcase', attributes, content.filter(Boolean).join('')),
  };
}

function totals(cases: TestCase[]): Attributes {
  const count = (verdict: TestCase['verdict']) =>
    cases.filter((test) => test.verdict === verdict).length;
  const time = cases.reduce((sum, test) => sum + test.seconds, 0).toFixed(3);
  return {
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
    time,
  };
}

export function junitXml(results: RunResults): string {
  const suites = new Map<string, TestCase[]>();
  const keys = new Set<string>();
  for (const scenario of results.scenarios) {
    // CI systems key a test by its class and name, and let one of two namesakes hide the other.
    const nameAt = (count: number) => oneLine(titleOf(scenario)) + (count > 1 ? ` (${count})` : '');
    let count = scenario.namesake ?? 1;
    while (keys.has(`${scenario.file}\n${nameAt(count)}`)) count++;
    keys.add(`${scenario.file}\n${nameAt(count)}`);
    suites.set(scenario.file, [
      ...(suites.get(scenario.file) ?? []),
      testCase(scenario, nameAt(count)),
    ]);
  }
  const isRed = [...suites.values()]
    .flat()
    .some((test) => test.verdict === 'failure' || test.verdict === 'error');
  if (results.exitCode !== 0 && !isRed) {
    const xml = element(
      'testcase',
      { name: 'the run', classname: 'cabinet-verify' },
      element('error', { message: headlineOf(results) }),
    );
    suites.set('cabinet-verify', [{ verdict: 'error', seconds: 0, xml }]);
  }
  const lines = [...suites].map(([name, cases]) =>
    element(
      'testsuite',
      { name, ...totals(cases), timestamp: results.start.runStartedAt },
      `\n${cases.map((test) => `  ${test.xml}\n`).join('')}`,
    ),
  );
  const root = element(
    'testsuites',
    { name: 'cabinet-verify', ...totals([...suites.values()].flat()) },
    `\n${lines.join('\n')}\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
