import * as z from 'zod';
import {
  OUTSIDE_SCENARIO,
  REUSE_NOTE_PREFIX,
  type Row,
  type RunStart,
  row02Schema,
  SMOKE_NOTE,
  TIMEOUT_NOTE_PREFIX,
} from '../core/entries.js';
import { normalCheckId } from '../core/scenario.js';

/** Such a row has no code fingerprint, no context, no evidence and no links to other rows. */
export function isFrom02({ v }: Pick<Row, 'v'>): boolean {
  return v === 0;
}

/** 0.2 said who decided only in the note. */
export function inferBy({ verdict, notes }: Pick<Row, 'verdict' | 'notes'>): Row['by'] {
  if (verdict.startsWith('auto:')) return 'auto';
  if (verdict !== 'human:S') return 'person';
  if (notes?.startsWith(REUSE_NOTE_PREFIX)) return 'reuse';
  if (notes === SMOKE_NOTE) return 'smoke';
  return notes?.startsWith(TIMEOUT_NOTE_PREFIX) ? 'unanswered' : 'person';
}

/** 0.2 rows have no time of their own: they sort by their run's start, then by line. */
function stampOf(runStartedAt: string, line: number) {
  return {
    v: 0,
    ts: runStartedAt,
    order: (Date.parse(runStartedAt) || 0) + Math.min(line / 1000, 0.999),
  };
}

/**
 * How rows without a `by` name an agent: as their `source`, and in the verdict, as in `claude:P`.
 */
const AGENT = 'claude';

/** A row in the form that it was read from. */
export function asRow02(row: Row): object {
  const fields = row02Schema.parse(row);
  return row.by === 'agent'
    ? { ...fields, verdict: row.verdict.replace('human', AGENT), source: AGENT }
    : fields;
}

export function readRow02(
  value: { verdict?: unknown; source?: unknown },
  line: number,
): Row | undefined {
  const verdict = String(value.verdict);
  if (verdict.startsWith(`${AGENT}:`) || (value.source === AGENT && verdict.startsWith('human:'))) {
    const judged = readRow02(
      { ...value, verdict: verdict.replace(AGENT, 'human'), source: 'human' },
      line,
    );
    return judged?.by === 'person' ? { ...judged, by: 'agent' } : judged;
  }
  const row = row02Schema.safeParse(value).data;
  if (!row) return undefined;
  // Each field is named: copying them by a loop or a spread takes longer than parsing the line.
  return {
    runId: row.runId,
    runStartedAt: row.runStartedAt,
    gitSha: row.gitSha,
    scenarioTitle: row.scenarioTitle,
    stepText: row.stepText,
    pathHash: row.pathHash,
    acItemId: row.acItemId,
    verdict: row.verdict,
    source: row.source,
    screenshotPath: row.screenshotPath,
    notes: row.notes,
    durationMs: row.durationMs,
    role: row.role,
    costUsd: row.costUsd,
    id: `${row.runId}#${line}`,
    scenarioFile: row.scenarioFile.replaceAll('\\', '/'),
    checkId: normalCheckId(row.checkId),
    by: inferBy(row),
    reviewer: null,
    topic: 'walkthrough' as const,
    description: row.stepText.replace(/^(human-verdict( \(.*?\))?|manual-checklist \[.*?\]): /, ''),
    code: '',
    evidence: null,
    ...stampOf(row.runStartedAt, line),
    ...OUTSIDE_SCENARIO,
  };
}

const runStart02 = z.object({
  runId: z.string(),
  runStartedAt: z.string(),
  gitSha: z.string().default('unknown'),
});

export function readRunStart02(value: unknown): RunStart | undefined {
  const start = runStart02.safeParse(value).data;
  return (
    start && {
      kind: 'run-start',
      ...start,
      ...stampOf(start.runStartedAt, 0),
      command: 'run',
      smokePasses: true,
    }
  );
}
