import path from 'node:path';
import { isHumanPass } from '../../../core/entries.js';
import { isUserError } from '../../../core/errors.js';
import { cameThroughAgent } from '../../../core/origin.js';
import { portablePath } from '../../../core/project-paths.js';
import type { Scenario } from '../../../core/scenario.js';
import { didYouMean } from '../../../core/suggest.js';
import type { Run } from '../../../run/run.js';
import { readCatalog } from '../../../scenarios/catalog.js';
import { flowNamed } from '../../../scenarios/flows/files.js';
import { readWalkthroughs } from '../../../verdicts/moves.js';
import type { CheckStatus } from '../../../verdicts/status.js';
import { fail, type GateResult } from '../check.js';
import { refusesRelayed } from '../context.js';
import { restingOn, Walker } from '../walkthroughs/walker.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt } from './claims.js';
import { findFile } from './files.js';

type Named = Claim & { kind: 'walkthrough' };

function fileNamed(workspace: Workspace, name: string): string | undefined {
  const { root, projectDir } = workspace;
  const found = [name, `features/${name}`, `features/${name}.feature`]
    .map((file) => findFile(workspace, file))
    .find(Boolean);
  return found && /\.(feature|ya?ml|json)$/i.test(found)
    ? portablePath(projectDir, path.join(root, found))
    : flowNamed(projectDir, name);
}

/** A string says why there are none. */
function scenariosNamed(workspace: Workspace, { flow, check }: Named): Scenario[] | string {
  const { projectDir } = workspace;
  try {
    const file = flow && fileNamed(workspace, flow);
    if (flow && !file) return `No flow or feature is called ${flow}`;
    const all = [
      ...(file ? readCatalog(projectDir, [file]) : readWalkthroughs(projectDir)).scenarios,
    ];
    if (!check) return all.length > 0 ? all : `${file} has no scenario`;
    const idsOf = ({ steps }: Scenario) =>
      steps.flatMap((step) => (step.check ? step.checkId : []));
    const scenarios = all.filter((scenario) => idsOf(scenario).includes(check));
    return scenarios.length > 0
      ? scenarios
      : `No walkthrough has the check ${check}.${didYouMean(check, all.flatMap(idsOf))}`;
  } catch (error) {
    if (isUserError(error)) return error.message;
    throw error;
  }
}

const filesOf = (scenarios: readonly Scenario[]) =>
  [...new Set(scenarios.map(({ file }) => file))].join(', ');

/** The scenarios pass, and so do the named checks in them; with no names, at least one check. */
export async function checkInScenarios(
  workspace: Workspace,
  run: Run,
  scenarios: readonly Scenario[],
  checkIds: string[] | undefined,
  { unattended = false },
): Promise<GateResult | Doubt> {
  const walker = Walker.of(workspace, run);
  const result = await walker.walk(scenarios, { unattended });
  if (result.status === 'fail' || result.status === 'unanswered') return result;
  const checks = walker
    .standings(scenarios)
    .flatMap((standing) => standing.checks)
    .filter(({ checkId }) => checkIds?.includes(checkId) ?? true);
  const isPassed = ({ status, rows }: CheckStatus) =>
    status === 'clean' && rows.every((row) => row.verdict === 'auto:pass' || isHumanPass(row));
  const files = filesOf(scenarios);
  // A scenario also passes when its question got an S, or when it has no check at all.
  if (!checks.some(isPassed) || (checkIds && !checks.every(isPassed)))
    return {
      status: 'ask',
      detail: `${files} ran, but ${checkIds?.join(', ') ?? 'a check'} was skipped or is missing`,
    };
  const rows = checks.flatMap((check) => check.rows);
  if (refusesRelayed({ run }, 'criterion-1') && rows.some(cameThroughAgent))
    return {
      status: 'ask',
      detail: `A pass in ${files} came through an agent, and workflow.refuseRelayed wants it first hand`,
    };
  return {
    ...result,
    detail: checkIds ? `${checkIds.join(', ')} passed in ${files}` : `${files} passed`,
    ...restingOn(rows),
  };
}

/**
 * Runs the flow, or the scenarios that have the check. Their questions come through this run, each
 * with its picture.
 */
export async function checkWalkthrough(
  workspace: Workspace,
  claim: Named,
  options: { unattended?: boolean; isRegression?: boolean },
): Promise<GateResult | Doubt> {
  const found = scenariosNamed(workspace, claim);
  if (typeof found === 'string')
    return claim.isGuess ? { status: 'ask', detail: found.replace(/\.$/, '') } : fail(found);
  const run = workspace.activeRun;
  if (!run) return { status: 'ask', detail: `\`done\` runs ${filesOf(found)}` };
  const walker = Walker.of(workspace, run);
  // A regression may only warn, so it does not speak for an earlier failure.
  if (!options.isRegression) for (const { key } of found) walker.reported.add(key);
  return checkInScenarios(workspace, run, found, claim.check ? [claim.check] : undefined, options);
}
