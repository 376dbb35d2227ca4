import { isHumanPass } from '../../core/entries.js';
import { judgeOf } from '../../core/question.js';
import { listSome } from '../../core/text.js';
import { dependencyChanges } from '../scan/dependencies.js';
import { describeFinding, isHigh } from '../scan/finding.js';
import { type Check, fail, type GateResult, pass, type Referral, skip } from './check.js';
import { GATE_TOPIC } from './done-status.js';
import type { Workspace } from './workspace.js';

/** Dependencies that changed and that no audit saw need a person's word, once. */
function withoutAudit(
  { history }: Workspace,
  changed: ReturnType<typeof dependencyChanges>,
  summary: string,
  warnings: string[],
): GateResult | Referral {
  const unaudited = changed.map(({ hash }) => hash).join();
  const answer = history
    ?.rowsOf(GATE_TOPIC)
    .findLast((row) => row.data.unaudited === unaudited && row.by === 'person');
  if (answer && isHumanPass(answer))
    return {
      ...skip(`${summary} Accepted by ${judgeOf(answer)}.`),
      warnings,
      relayed: answer.relayed,
    };
  return {
    status: 'ask',
    question: `Dependencies changed in ${listSome(changed.map(({ file }) => file))}, and were not audited. Do you accept them?`,
    detail: summary,
    output: warnings.join('\n'),
    rules: {
      personOnly: true,
      barred: { S: 'Answer P to accept the dependencies, or I to refuse them.' },
    },
    data: { unaudited },
  };
}

async function scanChanges(workspace: Workspace): Promise<GateResult | Referral> {
  const { changes, config, homes, shell } = workspace;
  const { changedFilesToScan, checkedAnything, scan, summarizeScan } = await import(
    '../scan/scan.js'
  );
  const { root, env, signal } = shell;
  const changed = dependencyChanges(changes);
  const report = await scan({
    root,
    env,
    signal,
    files: changedFilesToScan(changes),
    packages: homes,
    sameDependencies: changed.length === 0,
    ...config.security,
  });
  const high = report.findings.filter(isHigh).map(describeFinding);
  const warnings = [
    ...report.findings.filter((found) => !isHigh(found)).map(describeFinding),
    ...report.warnings,
  ];
  const summary = summarizeScan(report);
  if (high.length > 0) return { ...fail(summary, high.join('\n')), warnings };
  if (report.audit === 'could-not-run')
    return config.security.blockOnHigh
      ? withoutAudit(workspace, changed, summary, warnings)
      : { ...skip(summary), warnings };
  return {
    ...(checkedAnything(report) ? pass(summary) : skip('There is no changed file to scan')),
    warnings,
  };
}

/** Stage 5. */
export function securityChecks(workspace: Workspace): Check[] {
  const { scanBeforeCommit, blockOnHigh, checkPatterns } = workspace.config.security;
  if (!scanBeforeCommit || !Object.values(checkPatterns).includes(true)) return [];
  return [
    {
      stage: 'security',
      name: 'security',
      required: blockOnHigh,
      run: () => scanChanges(workspace),
    },
  ];
}
