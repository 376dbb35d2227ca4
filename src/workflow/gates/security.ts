import { describeFinding, isHigh } from '../scan/finding.js';
import { type Check, fail, type GateResult, pass, skip } from './check.js';
import type { Workspace } from './workspace.js';

async function scanChanges({ changes, config, homes, shell }: Workspace): Promise<GateResult> {
  const { changedFilesToScan, checkedAnything, scan, summarizeScan } = await import('../scan/scan.js');
  const { root, env, signal } = shell;
  const report = await scan({
    root,
    env,
    signal,
    files: changedFilesToScan(changes),
    packages: homes,
    ...config.security,
  });
  const high = report.findings.filter(isHigh).map(describeFinding);
  const warnings = [...report.findings.filter((found) => !isHigh(found)).map(describeFinding), ...report.warnings];
  if (!checkedAnything(report)) return { ...skip('There is no changed file to scan'), warnings };
  const summary = summarizeScan(report);
  return { ...(high.length > 0 ? fail(summary, high.join('\n')) : pass(summary)), warnings };
}

/** Stage 5. */
export function securityChecks(workspace: Workspace): Check[] {
  const { scanBeforeCommit, blockOnHigh, checkPatterns } = workspace.config.security;
  if (!scanBeforeCommit || !Object.values(checkPatterns).includes(true)) return [];
  return [{ stage: 'security', name: 'security', required: blockOnHigh, run: () => scanChanges(workspace) }];
}
