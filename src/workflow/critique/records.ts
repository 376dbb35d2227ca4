import path from 'node:path';
import { shortHash } from '../../core/hash.js';
import { PHASE_NUMBER, type Phase, type Subject } from './phases.js';
import { SKIP_REASON } from './skips.js';
import type { PhaseStatus } from './status.js';

/** An id that cannot be a file name gets a hash, so that `a/b` and `a b` keep a file each. */
export function recordFile(reports: string, taskId: string, phase: Phase): string {
  const safe = taskId.replace(/[^\p{L}\p{N}._-]/gu, '-').slice(0, 60);
  const name = safe === taskId ? safe : `${safe}-${shortHash(taskId, 6)}`;
  return path.join(reports, 'critique', `self-critique-${name}-${PHASE_NUMBER[phase]}.json`);
}

export function countIssues({ issues }: Pick<PhaseStatus, 'issues'>) {
  return { issuesFound: issues.length, issuesFixed: issues.filter(({ fixed }) => fixed).length };
}

/** A phase as its record file gives it. */
export function recordOf({ taskId, checklist }: Subject, standing: PhaseStatus, code: string) {
  const { phase, status, detail, answers, issues, skips } = standing;
  const head = { subtaskId: taskId, phase: PHASE_NUMBER[phase] };
  if (status === 'skipped') {
    return {
      ...head,
      timestamp: skips.at(-1)?.ts,
      passed: null,
      skipped: true,
      skipReason: SKIP_REASON,
      skipWarningShown: true,
    };
  }
  return {
    ...head,
    timestamp: new Date().toISOString(),
    passed: status === 'passed',
    ...countIssues(standing),
    checklist: checklist.items[phase].map(({ id, category, severity, question }) => {
      const row = answers.get(id);
      const verdict = row?.verdict.replace('human:', '') ?? null;
      return {
        id,
        category,
        severity,
        question,
        verdict,
        notes: row?.notes ?? null,
        by: row?.by ?? null,
        relayed: row?.relayed,
      };
    }),
    status,
    detail,
    code,
    issues: issues.map(({ row, fixed }) => ({
      id: row.checkId,
      notes: row.notes,
      at: row.ts,
      fixed,
    })),
    earlierSkips: skips.map(({ ts }) => ts),
  };
}
