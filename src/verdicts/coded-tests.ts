// Only its runner can read a test, and reading the ledger must run none of the project's code. So
// what is known of a project's tests comes from their attempts, verdicts and latest listings.
import path from 'node:path';
import { distance } from 'fastest-levenshtein';
import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import { memoize } from '../core/memoize.js';
import type { Scenario } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import {
  codedScenario,
  codedScenarioOf,
  TITLE_SEPARATOR,
  testFileHash,
} from '../scenarios/coded.js';
import { readIfPresent } from '../system/files.js';
import { allStandingIssues } from './check-verdicts.js';

/** `elsewhere`: its variant is not set up here, as one that the config adds only in CI. */
type Presence = 'here' | 'skipped' | 'elsewhere' | 'gone';

/** A question that a test is about to ask, and of which the ledger has no row yet. */
export interface Asking {
  test: Scenario;
  checkId: string;
}

const byKey = (tests: Scenario[]) => [...new Map(tests.map((one) => [one.key, one])).values()];

const ownTitle = ({ name }: Scenario) => name.split(TITLE_SEPARATOR).at(-1);

/** Every test that has run here, or has a verdict. */
export function knownTests(history: History): Scenario[] {
  return byKey([
    ...history.judgedRows().flatMap((row) => codedScenarioOf(row) ?? []),
    ...history.attempts
      .all()
      .flatMap(({ start }) =>
        start?.coded
          ? codedScenario({ file: start.scenarioFile, name: start.scenarioTitle, ...start.coded })
          : [],
      ),
  ]);
}

function listedTests(history: History): Scenario[] {
  return [...history.listings.values()].flatMap(({ files }) =>
    files.flatMap(({ file, tests }) => tests.map((test) => codedScenario({ file, ...test }))),
  );
}

/** Tells whether a test still exists. One that nothing speaks against does. */
export function presenceIn(projectDir: string, history: History): (test: Scenario) => Presence {
  const textOf = memoize((file: string) =>
    readIfPresent(path.resolve(projectDir, file))?.toString(),
  );
  const hashOf = memoize((file: string) => testFileHash(textOf(file) ?? ''));
  const listed = groupBy(
    [...history.listings.values()].flatMap(({ files, order, variants }) =>
      files.map((entry) => ({ ...entry, order, variants })),
    ),
    ({ file }) => file,
  );
  return (test) => {
    const text = textOf(test.file);
    if (text === undefined) return 'gone';
    const attempt = history.attempts.latest(test);
    const asLastRun = attempt?.end?.result === 'skipped' ? 'skipped' : 'here';
    const entries = listed.get(test.file) ?? [];
    if (entries.every(({ order }) => order < (attempt?.start?.order ?? 0))) return asLastRun;
    const isAsListed = entries.some(({ code }) => code === hashOf(test.file));
    const found = entries
      .flatMap(({ tests }) => tests)
      .find(({ name, variant }) => name === test.name && variant === test.variant);
    if (found) return found.isSkipped && isAsListed ? 'skipped' : asLastRun;
    if (!entries.some(({ variants }) => variants.includes(test.variant ?? ''))) return 'elsewhere';
    // The file has changed since, as by a branch switch, so the test may be back.
    const isWritten = (title: string) => [...'\'"`'].some((q) => text.includes(q + title + q));
    return !isAsListed && test.name.split(TITLE_SEPARATOR).every(isWritten) ? asLastRun : 'gone';
  };
}

/** A skipped test is left out, as a scenario is by a tag. Any issue on it then has no check. */
export function currentTests(projectDir: string, history: History): Scenario[] {
  const presenceOf = presenceIn(projectDir, history);
  return knownTests(history).filter((test) => presenceOf(test) === 'here');
}

/** The id of the run that asked. Run ids sort by time. */
const askingRun = (row: Row) => (row.answers ?? row.id).split('#')[0] as string;

const UNNAMED = /^screenshot-\d+$/;

/** From 0 to 1. */
function titleLikeness(a: Scenario, b: Scenario): number {
  return 1 - distance(a.name, b.name) / Math.max(a.name.length, b.name.length);
}

/** Higher for a test that is more likely to be `gone` under another name. */
function likeness(gone: Scenario, test: Scenario): number {
  const titles = titleLikeness(gone, test);
  const place = gone.file === test.file ? 0.25 + 0.5 * Number(gone.line === test.line) : 0;
  return (
    2 * Number(gone.name === test.name) + Number(ownTitle(gone) === ownTitle(test)) + titles + place
  );
}

/**
 * For each judged test that is gone: the test that it has become, if any. That is the
 * likeliest of those that were first judged after it last ran, and only once it has shown that it
 * asks one of the same questions. One that has kept its whole title need not have run.
 */
export function successorsOfTests(
  projectDir: string,
  history: History,
  asking?: Asking,
): Map<Scenario, Scenario | undefined> {
  const presenceOf = presenceIn(projectDir, history);
  const judged = groupBy(history.judgedRows(), (row) => row.scenario);
  const known = knownTests(history);
  const gone = known.filter((test) => judged.has(test.key) && presenceOf(test) === 'gone');
  if (gone.length === 0) return new Map();
  const present = byKey([...listedTests(history), ...known]).filter(
    (test) => presenceOf(test) !== 'gone',
  );
  const withIssue = new Set(allStandingIssues(history).map(({ scenario }) => scenario));
  const goneByName = groupBy(gone, ({ name }) => name);
  const presentByName = groupBy(present, ({ name }) => name);
  const successorOf = (old: Scenario) => {
    const rows = judged.get(old.key) ?? [];
    const lastRun = [...rows.map(askingRun), history.attempts.latest(old)?.start?.runId ?? '']
      .sort()
      .at(-1) as string;
    const isNew = ({ key }: Scenario) =>
      (judged.get(key) ?? []).every(
        (own) => askingRun(own) > lastRun || rows.some(({ id }) => id === own.id),
      );
    const isOfAnother = ({ name, variant }: Scenario) =>
      name !== old.name && goneByName.get(name)?.some((other) => other.variant === variant);
    // Every test's first screenshot with no name has one id, so that alone must not move an issue.
    const tells = (checkId: string, test: Scenario) =>
      !UNNAMED.test(checkId) ||
      !withIssue.has(old.key) ||
      ownTitle(old) === ownTitle(test) ||
      titleLikeness(old, test) > 0.5;
    const asksTheSame = (test: Scenario) =>
      (test.name === old.name && !history.attempts.latest(test)?.end?.ranToEnd) ||
      [
        ...(judged.get(test.key) ?? []),
        ...(history.attempts.latest(test)?.rows ?? []),
        ...(asking?.test.key === test.key ? [asking] : []),
      ].some(({ checkId }) => tells(checkId, test) && rows.some((row) => row.checkId === checkId));
    const likeliestOf = (tests: Scenario[] = []) =>
      tests
        .filter((test) => test.variant === old.variant && isNew(test) && !isOfAnother(test))
        .filter((test) => asksTheSame(test) || !history.attempts.latest(test)?.end?.ranToEnd)
        .map((test) => ({ test, score: likeness(old, test) }))
        .sort((a, b) => b.score - a.score)[0]?.test;
    // A namesake outscores any other test, so after moving files there is no need to try them all.
    const likeliest = likeliestOf(presentByName.get(old.name)) ?? likeliestOf(present);
    return likeliest && asksTheSame(likeliest) ? likeliest : undefined;
  };
  return new Map(gone.map((old) => [old, successorOf(old)]));
}
