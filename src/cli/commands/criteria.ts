import { UserError } from '../../core/errors.js';
import { decideOutcome } from '../../run/outcome.js';
import { fullText } from '../../workflow/gates/check.js';
import { claimOf, verifyCriterion } from '../../workflow/gates/criteria/verify.js';
import { showResult } from '../../workflow/gates/view.js';
import { Workspace } from '../../workflow/gates/workspace.js';
import type { Context, DefineCommand } from '../context.js';

async function checkCriteria(
  criteria: string[],
  flags: { json?: boolean },
  context: Context,
): Promise<void> {
  if (criteria.some((criterion) => !criterion.trim()))
    throw new UserError(
      'A criterion is empty. Give each in quotes, as in "Create file src/login.ts".',
    );
  const signal = context.interrupt();
  const workspace = new Workspace(await context.settings(), { env: context.host.env, signal });
  const { redact } = workspace.shell;
  const results: { criterion: string; kind: string; result: string; detail: string }[] = [];
  for (const criterion of criteria) {
    const finding = await verifyCriterion(workspace, criterion);
    if (signal.aborted) break;
    const { status } = finding;
    const label = redact(criterion);
    results.push({
      criterion: label,
      kind: claimOf(workspace, criterion).kind,
      result: status,
      detail: redact(fullText(finding)),
    });
    const shown = { ...finding, label, detail: redact(finding.detail) };
    if (!flags.json)
      showResult(context.stdout, { ...shown, status: status === 'ask' ? 'unanswered' : status });
  }
  const count = (wanted: string) => results.filter(({ result }) => result === wanted).length;
  const tally = { failures: count('fail'), unfinished: count('ask'), finished: count('pass') };
  context.exitCode = decideOutcome(tally, signal.reason).exitCode;
  if (flags.json) context.json(results);
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('<criteria...>', 'each in quotes, as in "Create file src/login.ts"')
    .option('--json', 'print [{criterion, kind, result, detail}]')
    .action((criteria: string[], flags: { json?: boolean }) =>
      checkCriteria(criteria, flags, context),
    );
};
