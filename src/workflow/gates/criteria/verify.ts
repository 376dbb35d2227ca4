import { fail, fullText, type GateResult, pass, type Referral } from '../check.js';
import { hasCommand, runScript } from '../scripts.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt, Unread } from './claims.js';
import { checkConfig, checkFile, checkFolder, checkRemoved, checkText } from './files.js';
import { checkDependency, checkScript } from './packages.js';
import { checkBuild, checkCommand, checkSucceeds } from './program.js';
import { readCriterion } from './wording.js';

/** Loaded on demand: the parser is large. */
const parsing = () => import('./source.js');

interface Options {
  /** A walkthrough must ask nobody. */
  unattended?: boolean;
  /** The criterion is a completed task's. */
  isRegression?: boolean;
}

/** One part that fails is enough to fail, and every part must pass for a pass. */
async function checkAll(
  workspace: Workspace,
  parts: readonly Claim[],
  options: Options,
): Promise<GateResult | Doubt> {
  const results: (GateResult | Doubt)[] = [];
  for (const part of parts) results.push(await checkClaim(workspace, part, options));
  const failed = results.filter((result): result is GateResult => result.status === 'fail');
  if (failed.length > 1)
    return fail(failed.map(({ detail }) => detail).join('; '), failed.map(fullText).join('\n'));
  return (
    failed[0] ??
    results.find(({ status }) => status !== 'pass') ??
    pass(results.map(({ detail }) => detail).join('; '))
  );
}

async function checkClaim(
  workspace: Workspace,
  claim: Claim,
  options: Options,
): Promise<GateResult | Doubt> {
  switch (claim.kind) {
    case 'file':
      return checkFile(workspace, claim.file);
    case 'folder':
      return checkFolder(workspace, claim.file);
    case 'removed':
      return checkRemoved(workspace, claim.file);
    case 'text':
      return checkText(workspace, claim);
    case 'export':
      return (await parsing()).checkExport(workspace, claim);
    case 'component':
      return (await parsing()).checkComponent(workspace, claim);
    case 'config':
      return checkConfig(workspace, claim);
    case 'dependency':
      return checkDependency(workspace, claim);
    case 'script':
      return checkScript(workspace, claim.name);
    case 'command':
      return checkCommand(workspace, claim.command);
    case 'succeeds':
      return checkSucceeds(workspace, claim.command);
    case 'build':
      return checkBuild(workspace);
    case 'test':
      return (await import('./named-test.js')).checkTest(workspace, claim);
    case 'walkthrough':
      return (await import('./walkthrough.js')).checkWalkthrough(workspace, claim, options);
    case 'all':
      return checkAll(workspace, claim.parts, options);
    case 'typecheck':
      if (hasCommand(workspace, 'typecheck')) return runScript(workspace, 'typecheck');
      return {
        status: 'ask',
        detail: 'There is no "typecheck" script, and no gates.commands.typecheck',
      };
    default:
      return runScript(workspace, claim.kind);
  }
}

export function claimOf({ config }: Workspace, criterion: string): Claim | Unread {
  return config.loops.autoInferVerification
    ? readCriterion(criterion)
    : { kind: 'manual', why: 'loops.autoInferVerification is off' };
}

/** Checks what a program can, and refers the rest. */
export async function verifyCriterion(
  workspace: Workspace,
  criterion: string,
  options: Options = {},
): Promise<GateResult | Referral> {
  const { fallbackToManual, suggestBrowserTests } = workspace.config.loops;
  const claim = claimOf(workspace, criterion);
  const finding: GateResult | Doubt =
    'why' in claim
      ? { status: 'ask', detail: claim.why }
      : await checkClaim(workspace, claim, options);
  if (finding.status !== 'ask') return finding;
  const pointer =
    claim.kind === 'ui' && suggestBrowserTests
      ? ' A walkthrough or flow can check it in a browser: name one at its end, as in "(flow: checkout)".'
      : '';
  if (!fallbackToManual)
    return fail(
      `${finding.detail}, and loops.fallbackToManual is off, so nobody is asked.${pointer}`,
    );
  return {
    status: 'ask',
    question: `Does this hold? ${criterion}`,
    detail: `${finding.detail}.${pointer}`,
  };
}
