import { fail, type GateResult, type Referral } from '../check.js';
import { runScript } from '../scripts.js';
import type { Workspace } from '../workspace.js';
import { checkConfig, checkFile } from './files.js';
import { checkCommand } from './program.js';
import type { Doubt } from './source.js';
import { type Claim, readCriterion, type Unread } from './wording.js';

/** Loaded on demand: the parser is large. */
const parsing = () => import('./source.js');

async function checkClaim(workspace: Workspace, claim: Claim): Promise<GateResult | Doubt> {
  switch (claim.kind) {
    case 'file':
      return checkFile(workspace, claim.file);
    case 'export':
      return (await parsing()).checkExport(workspace, claim);
    case 'component':
      return (await parsing()).checkComponent(workspace, claim);
    case 'config':
      return checkConfig(workspace, claim);
    case 'command':
      return checkCommand(workspace, claim.command);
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
export async function verifyCriterion(workspace: Workspace, criterion: string): Promise<GateResult | Referral> {
  const { fallbackToManual, suggestBrowserTests } = workspace.config.loops;
  const claim = claimOf(workspace, criterion);
  const finding: GateResult | Doubt =
    'why' in claim ? { status: 'ask', detail: claim.why } : await checkClaim(workspace, claim);
  if (finding.status !== 'ask') return finding;
  const pointer =
    claim.kind === 'ui' && suggestBrowserTests
      ? ' A walkthrough or flow can check it in a browser: add one, and run `cabinet-verify run`.'
      : '';
  if (!fallbackToManual)
    return fail(`${finding.detail}, and loops.fallbackToManual is off, so nobody is asked.${pointer}`);
  return { status: 'ask', question: `Does this hold? ${criterion}`, detail: `${finding.detail}.${pointer}` };
}
