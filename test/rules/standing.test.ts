import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/ledger/history/history.js';
import { decideOutcome } from '../../src/run/outcome.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';
import { verdictsOn } from '../../src/verdicts/check-verdicts.js';
import { decide, REPORTING } from '../../src/verdicts/decide.js';
import { identityOf, issueFollows } from '../../src/verdicts/identity.js';
import { recordAnswer } from '../../src/verdicts/judge.js';
import { holds } from '../support/property.js';

const display = { browser: 'chromium', viewport: '1x1' };
const parse = (text) =>
  scenariosIn({
    file: 'a.feature',
    path: 'a.feature',
    text: `Feature: F\n${text}`,
    lineOf: (line) => line,
  });
const lastCheck = (scenario) => identityOf(scenario, scenario.steps.at(-1), display);
const scenario = (name, route) =>
  `Scenario: ${name}\nWhen I go to ${route}\nThen ask the human "1.01 right?"\n`;

test('an I stays with its own scenario when another uses the same check id', () => {
  const issue = lastCheck(parse(scenario('A', 'a'))[0]);
  const followers = (text) => {
    const siblings = parse(text);
    return siblings
      .filter((sibling) => issueFollows(issue, lastCheck(sibling), siblings))
      .map(({ name }) => name);
  };
  expect(followers(scenario('A', 'a') + scenario('B', 'b'))).toEqual(['A']);
  expect(followers(scenario('A', 'edited') + scenario('B', 'b'))).toEqual(['A']);
  expect(followers(scenario('Renamed', 'a') + scenario('B', 'b'))).toEqual(['Renamed']);
  expect(followers(scenario('Renamed', 'edited'))).toEqual(['Renamed']);
  expect(followers(`Scenario: A\nWhen I go to a\n${scenario('Moved', 'c')}`)).toContain('Moved');
});

test('an I follows its example row when rows move or a column is added', () => {
  const outline = (table) =>
    parse(`Scenario Outline: O\nThen ask the human "1.01 right?"\nExamples:\n${table}`);
  const issue = lastCheck(outline('|plan|\n|basic|\n|pro|')[1]);
  const siblings = outline('|price|plan|\n|9|pro|\n|1|basic|');
  expect(siblings.map((sibling) => issueFollows(issue, lastCheck(sibling), siblings))).toEqual([
    true,
    false,
  ]);
});

test('whatever the clocks say and however ledgers are merged, only a pass that was shown an I can clear it', () => {
  const check = lastCheck(parse(scenario('A', 'a'))[0]);
  const judgement = fc.record({
    choice: fc.constantFrom('P', 'I', 'S', 'N'),
    by: fc.constantFrom('person', 'agent'),
    order: fc.nat(50),
    // Which of the earlier rows this judge's machine had.
    knows: fc.array(fc.boolean(), { minLength: 8, maxLength: 8 }),
  });
  const historyOf = (rows) => {
    const history = new History();
    history.addFile('a.jsonl', { entries: rows, damage: [] });
    return history;
  };
  holds(fc.array(judgement, { minLength: 1, maxLength: 8 }), (judgements) => {
    const rows = [];
    for (const [index, { knows, order, ...answer }] of judgements.entries()) {
      const { issues } = verdictsOn(historyOf(rows.filter((_, at) => knows[at])), check);
      rows.push({
        ...check,
        v: 1,
        topic: 'walkthrough',
        description: 'right?',
        id: `r${index}`,
        runId: `r${index}`,
        order,
        ...recordAnswer({ recordJudgement: (row) => row }, {}, answer, issues),
      });
    }
    const clears = (at, by) =>
      ['P', 'N'].includes(judgements[by].choice) &&
      judgements[by].knows[at] &&
      [judgements[by].by, judgements[at].by].join() !== 'agent,person';
    const uncleared = rows.filter(
      (row, at) => row.verdict === 'human:I' && !rows.some((_, by) => by > at && clears(at, by)),
    );

    const standing = verdictsOn(historyOf(rows), check);
    expect(standing.issues.map((row) => row.id).sort()).toEqual(uncleared.map((row) => row.id));
    expect(verdictsOn(historyOf([...rows, ...rows].reverse()), check)).toEqual(standing);
    const screens = new Map(standing.baselines.map((row) => [row, 'same']));
    const now = { pathHash: check.pathHash, screens, code: {} };
    if (uncleared.length > 0)
      expect(decide(historyOf(rows), standing, now, REPORTING).asks.reason).toBe('last-was-issue');
  });
});

test('the outcome is a pass only when something finished, nothing failed or is open, and nothing stopped the run', () => {
  const cause = fc.option(
    fc.constantFrom('SIGINT', 'SIGTERM', 'no-terminal', 'aborted', 'could-not-run', 'fault'),
  );
  holds(
    fc.record({ failures: fc.nat(1), unfinished: fc.nat(1), finished: fc.nat(1) }),
    cause,
    (tally, stopped) => {
      const { exitCode } = decideOutcome(
        tally,
        stopped ? { cause: stopped, message: '' } : undefined,
      );
      expect(exitCode === 0).toBe(
        !stopped && tally.failures + tally.unfinished === 0 && tally.finished > 0,
      );
    },
  );
});
