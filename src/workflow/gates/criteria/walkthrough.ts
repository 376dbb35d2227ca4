import path from 'node:path';
import { isHumanPass, type Row } from '../../../core/entries.js';
import { isUserError } from '../../../core/errors.js';
import { portablePath } from '../../../core/project-paths.js';
import type { Scenario } from '../../../core/scenario.js';
import { didYouMean } from '../../../core/suggest.js';
import { flowNamed } from '../../../scenarios/flows/files.js';
import { fail, type GateResult, pass } from '../check.js';
import { readableScenarios } from '../failed-walkthroughs.js';
import { walkthroughCommand } from '../nested.js';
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

/** What `run` must be given, and the scenarios that it then runs. A string says why there are none. */
async function resolve(
  workspace: Workspace,
  { flow, check }: Named,
): Promise<{ paths: string[]; scenarios: Scenario[] } | string> {
  const file = flow && fileNamed(workspace, flow);
  if (flow && !file) return `No flow or feature is called ${flow}`;
  const all = await readableScenarios(workspace.projectDir, file ? [file] : undefined);
  if (!check) return { paths: [file ?? ''], scenarios: all };
  const idsOf = ({ steps }: Scenario) => steps.flatMap((step) => (step.check ? step.checkId : []));
  const scenarios = all.filter((scenario) => idsOf(scenario).includes(check));
  if (scenarios.length === 0) return `No walkthrough has the check ${check}.${didYouMean(check, all.flatMap(idsOf))}`;
  return { paths: scenarios.map(({ file, line, flow }) => (flow ? file : `${file}:${line}`)), scenarios };
}

function isPassed(row: Row): boolean {
  return row.verdict === 'auto:pass' || isHumanPass({ verdict: row.reusedVerdict ?? row.verdict });
}

/** Runs the flow, or the scenarios that have the check. Their questions come through this run, each with its picture. */
export async function checkWalkthrough(
  workspace: Workspace,
  claim: Named,
  { unattended = false } = {},
): Promise<GateResult | Doubt> {
  const found = await resolve(workspace, claim).catch((error) =>
    isUserError(error) ? error.message : Promise.reject(error),
  );
  if (typeof found === 'string')
    return claim.isGuess ? { status: 'ask', detail: found.replace(/\.$/, '') } : fail(found);
  const { history } = workspace;
  if (!history) return { status: 'ask', detail: `\`done\` runs ${found.paths.join(', ')}` };
  const env = unattended ? { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' } : {};
  const result = await workspace.run(walkthroughCommand(workspace, found.paths, env));
  if (result.status !== 'pass') return result;
  const rows = found.scenarios
    .flatMap((scenario) => workspace.history?.latestAttempt(scenario)?.rows ?? [])
    .filter((row) => !claim.check || row.checkId === claim.check);
  // A run also passes when its question got an S, or when it has no check at all.
  if (!rows.some(isPassed) || rows.some((row) => !isPassed(row) && (claim.check || row.by === 'agent')))
    return {
      status: 'ask',
      detail: `${found.paths.join(', ')} ran, but ${claim.check ?? 'a check'} was skipped or is missing`,
    };
  return { ...pass(result.detail), durationMs: result.durationMs };
}
