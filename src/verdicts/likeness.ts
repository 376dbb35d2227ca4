// Finds which of today's scenarios is the one that some rows of the ledger were written in.
import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import type { Scenario } from '../core/scenario.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import { stepAtAnchor } from './anchor.js';

/**
 * How much speaks for a scenario being the one that these rows were written in. Zero means too
 * little.
 */
function likeness(rows: readonly Row[], scenario: Scenario, itsRows: readonly Row[]): number {
  const [first] = rows;
  if (!first || (!isFrom02(first) && first.exampleKey !== scenario.exampleKey)) return 0;
  const hasStep = (fits: (step: Scenario['steps'][number], row: Row) => boolean) =>
    rows.some((row) => scenario.steps.some((step) => fits(step, row)));
  const hasSteps = hasStep((step, row) => step.pathHash === row.pathHash);
  const hasName =
    scenario.name === first.scenarioTitle && hasStep((step, row) => step.checkId === row.checkId);
  const hasQuestion = hasStep(
    (step, row) => step.checkId === row.checkId && step.text.includes(row.description),
  );
  // A scenario that was judged while the other still existed is a neighbour, unless it is the same
  // in every way.
  const isNew = itsRows.every((own) => rows.every((row) => row.order < own.order));
  if (!isNew && !(hasSteps && hasName)) return 0;
  const score =
    8 * Number(hasSteps) +
    4 * Number(hasName) +
    2 * Number(hasQuestion && hasStep((step, row) => fitsAnchor(scenario, step, row)));
  return score && score + Number(scenario.file === first.scenarioFile);
}

function fitsAnchor(
  scenario: Scenario,
  step: Scenario['steps'][number],
  { anchor, checkId }: Row,
): boolean {
  return (
    step.checkId === checkId &&
    anchor !== undefined &&
    stepAtAnchor(scenario, [step], anchor) !== undefined
  );
}

/**
 * What a row may have in common with a step, the most telling first, each with the least likeness
 * that it gives. Looking scenarios up by these spares comparing every pair.
 */
const CLUES: [
  least: number,
  (name: string, step: { pathHash: string; checkId: string }) => string,
][] = [
  [12, (name, { pathHash }) => `${name}\0${pathHash}`],
  [8, (_name, { pathHash }) => pathHash],
  [4, (name, { checkId }) => `${name}\0${checkId}`],
  [1, (_name, { checkId }) => checkId],
];

/** Gives a function that finds the scenarios which are most like the one that rows were written in. */
export function likeliestIn(scenarios: readonly Scenario[], judged: Map<string, Row[]>) {
  const steps = scenarios.flatMap((scenario) => scenario.steps.map((step) => ({ scenario, step })));
  const indexes: Map<string, typeof steps>[] = [];
  return (rows: Row[]): Scenario[] => {
    for (const [at, [least, clueOf]] of CLUES.entries()) {
      indexes[at] ??= groupBy(steps, ({ scenario, step }) => clueOf(scenario.name, step));
      const clues = new Set(rows.map((row) => clueOf(rows[0]?.scenarioTitle ?? '', row)));
      const found = [...clues].flatMap((clue) => indexes[at]?.get(clue) ?? []);
      const candidates = [...new Set(found.map(({ scenario }) => scenario))];
      const scores = candidates.map((one) => likeness(rows, one, judged.get(one.key) ?? []));
      const best = scores.reduce((most, score) => Math.max(most, score), 0);
      if (best >= least) return candidates.filter((_, index) => scores[index] === best);
    }
    return [];
  };
}

export function successorAmong(
  [successor, ...others]: Scenario[],
  rows: Row[],
): Scenario | undefined {
  // A 0.2 row does not say which example row it is of, so any row of the outline will do.
  return others.every(({ file }) => rows.some(isFrom02) && file === successor?.file)
    ? successor
    : undefined;
}
