import type { Row } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import type { Example, Scenario, Step } from '../core/scenario.js';

/**
 * Says which check this is. Whether an earlier verdict still describes it is for the freshness
 * rule.
 */
export type Identity = Pick<
  Row,
  'scenarioFile' | 'checkId' | 'pathHash' | 'context' | 'scenario' | 'example' | 'exampleKey'
>;

export function identityOf(
  scenario: Scenario,
  step: Step,
  display: { browser: string; viewport: string },
): Identity {
  // A test's browser and window are set by its own runner, not by our config file.
  const { browser, viewport } = scenario.isCoded ? { browser: '', viewport: '' } : display;
  return {
    scenarioFile: scenario.file,
    checkId: step.checkId,
    pathHash: step.pathHash,
    context: shortHash(
      [step.background, scenario.role, browser, viewport].concat(scenario.variant ?? []).join('\n'),
    ),
    scenario: scenario.key,
    example: scenario.example,
    exampleKey: scenario.exampleKey,
  };
}

export function isSameCheck(row: Pick<Identity, 'pathHash' | 'context'>, check: Identity): boolean {
  // A plain script knows no context.
  return row.pathHash === check.pathHash && (row.context === check.context || row.context === '');
}

/** A row stays the same row when the table gains or loses a column. */
function isSameRow(a: Example, b: Example): boolean {
  const shared = Object.keys(a).filter((column) => Object.hasOwn(b, column));
  const columnsChanged = shared.length < Math.max(Object.keys(a).length, Object.keys(b).length);
  return columnsChanged && shared.length > 0 && shared.every((column) => a[column] === b[column]);
}

/**
 * An I follows its file, check id and example row through edits. Where a file uses one id twice, it
 * stays with the check that has the better claim, so that a pass on the other cannot clear it.
 * `siblings` are the file's scenarios today.
 */
export function issueFollows(
  issue: Identity,
  check: Identity,
  siblings: readonly Scenario[],
): boolean {
  if (
    issue.example &&
    check.example &&
    issue.exampleKey !== check.exampleKey &&
    !isSameRow(issue.example, check.example)
  )
    return false;
  if (isSameCheck(issue, check)) return true;
  // Tests often share an id, and no steps are known that could tell whose an issue is.
  if (siblings.some(({ key, isCoded }) => isCoded && key === check.scenario))
    return issue.scenario === check.scenario;

  const stepsWithId = (scenario: Scenario | undefined) =>
    scenario?.steps.filter((step) => step.checkId === issue.checkId) ?? [];
  const hasItsSteps = (scenario: Scenario | undefined) =>
    stepsWithId(scenario).some((step) => step.pathHash === issue.pathHash);
  const owner = siblings.find((scenario) => scenario.key === issue.scenario);
  if (issue.scenario === check.scenario)
    return issue.pathHash === check.pathHash || !hasItsSteps(owner);
  if (!owner) return issue.pathHash === check.pathHash || !siblings.some(hasItsSteps);
  const movedHere =
    stepsWithId(siblings.find((scenario) => scenario.key === check.scenario)).length > 0;
  return movedHere && stepsWithId(owner).length === 0;
}
