import { isDeepStrictEqual } from 'node:util';
import type { CodeState } from '../core/code-state.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { systemOf } from '../core/evidence.js';
import { REASONS, type Reason } from '../core/reason.js';
import { type Scenario, type Step, splitCheckId } from '../core/scenario.js';
import type { Attempt } from '../ledger/history/attempts.js';
import type { History } from '../ledger/history/history.js';
import type { Sighting } from '../ledger/history/sightings.js';
import { byOrder } from '../ledger/order.js';
import { type CheckVerdicts, verdictsOn } from './check-verdicts.js';
import { type Decision, decide, isSameCode, REPORTING, type ScreenComparison } from './decide.js';
import { type Identity, identityOf, isSameCheck } from './identity.js';
import { askingRowId } from './unseen-verdicts.js';

export type Label = 'clean' | 'has-issues' | 'stale' | 'unverdicted';

export interface CheckStatus {
  checkId: string;
  description: string;
  line: number;
  status: Label;
  /** In a few words: `passed`, `not reached`, `code changed`. */
  detail: string;
  /** The rows that the status rests on. */
  rows: Row[];
}

export interface ScenarioStatus {
  scenario: Scenario;
  status: Label;
  /** What is amiss with the latest attempt as a whole, if anything. */
  detail?: string;
  checks: CheckStatus[];
}

export interface Today {
  history: History;
  code: CodeState;
  /** A verdict that came through an agent leaves its check unverdicted. */
  firstHand?: boolean;
  display: { browser: string; viewport: string };
}

type StatusReason = Pick<CheckStatus, 'status' | 'detail' | 'rows'>;

const WORST_FIRST: Label[] = ['has-issues', 'unverdicted', 'stale', 'clean'];

function because(status: Label, detail: string, ...rows: (Row | undefined)[]): StatusReason {
  return { status, detail, rows: rows.filter((row) => row !== undefined) };
}

function automaticStatus(
  check: Step,
  rows: Row[],
  attempt: Attempt | undefined,
  scenario: Scenario,
  code: CodeState,
): StatusReason {
  const failures = rows.filter((row) => row.verdict === 'auto:fail');
  const row = rows.at(-1);
  if (failures.length > 0) return because('has-issues', 'failed', ...failures);
  if (!row && attempt?.start && attempt.start.stepsHash !== scenario.stepsHash)
    return because('stale', 'steps changed');
  if (!row) return because('unverdicted', attempt ? 'not reached' : 'never run');
  if (row.pathHash && row.pathHash !== check.pathHash)
    return because('stale', 'steps changed', row);
  return isSameCode(row, code)
    ? because('clean', 'passed', row)
    : because('stale', 'code changed', row);
}

/**
 * The last time that a run on this code looked at a check's screen, whether or not it got a
 * verdict.
 */
function latestSeen(
  history: History,
  check: Identity & { evidence?: Row['evidence'] },
  code: string,
): Row | Sighting | undefined {
  const held = history.verdicts.on(check);
  const judgedInRun = [...(held?.verdicts.values() ?? [])].filter(
    (row) => row.code === code && !row.answers,
  );
  const isHere = (system: string) => !system || !systemOf(check) || system === systemOf(check);
  return [
    ...judgedInRun.filter((row) => isHere(systemOf(row))),
    ...[...(held?.sightings.get(code)?.values() ?? [])].filter((seen) => isHere(seen.system)),
  ]
    .filter((seen) => isSameCheck(seen, check) && seen.exampleKey === check.exampleKey)
    .sort(byOrder)
    .at(-1);
}

/** Whether a verdict is about the screen that a run saw. */
function covers(history: History, baseline: Row, seen: Row | Sighting): boolean {
  const judged = history.verdicts.on(seen)?.verdicts.get(seen.sameAs ?? '');
  if ([seen.id, judged && askingRowId(judged)].includes(askingRowId(baseline))) return true;
  return seen.evidence !== null && isDeepStrictEqual(baseline.evidence, seen.evidence);
}

/** The label of a verdict that does not hold, though no issue stands. */
function statusOfObjection(
  { verdict, objections, asks }: Decision,
  { baselines }: CheckVerdicts,
): StatusReason {
  const has = (reason: Reason) => objections.includes(reason);
  if (baselines.length === 0) return because('stale', 'steps changed', verdict);
  if (has('screen-changed') || has('code-changed'))
    return because(
      'stale',
      has('code-changed') ? 'code changed' : REASONS['screen-changed'],
      verdict,
    );
  if (has('not-first-hand')) return because('unverdicted', REASONS['not-first-hand'], verdict);
  if (has('last-was-skip')) return because('unverdicted', 'only an agent has skipped it', verdict);
  return because('stale', asks?.why ?? '', verdict);
}

function judgedStatus(
  check: Step,
  rows: Row[],
  attempt: Attempt | undefined,
  scenario: Scenario,
  siblings: readonly Scenario[],
  today: Today,
): StatusReason {
  const asked = rows.at(-1);
  const identity = identityOf(scenario, check, attempt?.start?.display ?? today.display);
  const { history, code } = today;
  const here = { ...identity, evidence: asked?.evidence };
  const held = verdictsOn(history, here, siblings, code.fingerprint);
  const failures = rows.filter((row) => row.verdict === 'auto:fail');
  if (held.issues.length > 0) return because('has-issues', 'issues', ...held.issues);
  if (failures.length > 0) return because('has-issues', 'failed', ...failures);
  if (held.outdated) return because('stale', 'steps changed', held.outdated);

  // No browser runs here, so the latest run on this code says which baseline the screen matches.
  const seen = latestSeen(history, here, code.fingerprint);
  const compared = (row: Row): ScreenComparison =>
    !seen ? 'no-picture' : covers(history, row, seen) ? 'same' : 'changed';
  const screens = new Map(
    [...held.baselines, ...(held.latest ? [held.latest] : [])].map((row) => [row, compared(row)]),
  );
  const policy = { ...REPORTING, firstHand: today.firstHand };
  const decision = decide(history, held, { pathHash: check.pathHash, code, screens }, policy);
  const { verdict } = decision;
  if (!verdict)
    return because(
      'unverdicted',
      asked?.open ? 'open question' : attempt && !asked ? 'not reached' : 'never judged',
    );
  if (decision.asks) return statusOfObjection(decision, held);
  if (attempt?.end && !asked) return because('unverdicted', 'not reached', verdict);
  return because('clean', isHumanPass(verdict) ? 'passed' : 'skipped', verdict);
}

/** Checks that only the run showed: those of custom steps, and failed steps that are not checks. */
function unplannedChecks(
  scenario: Scenario,
  planned: readonly Step[],
  rows: readonly Row[],
): Step[] {
  const extra = rows.filter((row) => !planned.some((check) => belongsTo(row, check, planned)));
  const checks = extra.map((row): Step => {
    const step =
      scenario.steps.find((candidate) => candidate.pathHash === row.pathHash) ??
      scenario.steps.find((candidate) => candidate.line === row.line);
    return {
      keyword: '',
      text: '',
      line: step?.line ?? row.line ?? scenario.line,
      background: step?.background ?? '',
      checkId: row.checkId,
      pathHash: row.pathHash,
      check: { kind: row.source, argument: `${row.checkId} ${row.description}` },
    };
  });
  return [
    ...new Map(checks.map((check) => [`${check.checkId} ${check.pathHash}`, check])).values(),
  ];
}

/** By check id; and by pathHash too, where a scenario uses the id twice. */
function belongsTo(row: Row, check: Step, checks: readonly Step[]): boolean {
  if (row.checkId !== check.checkId) return false;
  return (
    row.pathHash === check.pathHash ||
    !checks.some((other) => other.checkId === row.checkId && other.pathHash === row.pathHash)
  );
}

function attemptStatus(
  attempt: Attempt | undefined,
  scenario: Scenario,
  { history, code }: Today,
): StatusReason | undefined {
  if (!attempt) return because('unverdicted', 'never run');
  const { start, end, rows } = attempt;
  // An attempt with no start does not say how far it got, so its checks must speak for it.
  if (!start)
    return rows.every((row) => isSameCode(row, code))
      ? undefined
      : because('stale', 'code changed');
  if (rows.some((row) => row.verdict === 'auto:fail'))
    return because('has-issues', 'a step failed');
  if (end?.result === 'failed' && !rows.some((row) => row.verdict === 'human:I'))
    return because('has-issues', 'its latest attempt failed');
  // Any of the run's scenarios may have caused it.
  if (history.failuresOutside.has(start.runId))
    return because('has-issues', 'its run failed outside the scenarios');
  if (!end?.ranToEnd)
    return because(
      'unverdicted',
      end?.result === 'skipped'
        ? 'its latest attempt was skipped'
        : 'its latest attempt did not run to its end',
    );
  if (start.stepsHash !== scenario.stepsHash) return because('stale', 'steps changed');
  return start.code === code.fingerprint ? undefined : because('stale', 'code changed');
}

/**
 * `clean` means that the latest attempt ran to its end without a failure, for today's steps and
 * code, and that every question has a standing pass or a person's S.
 */
export function scenarioStatus(
  scenario: Scenario,
  planned: readonly Step[],
  siblings: readonly Scenario[],
  today: Today,
): ScenarioStatus {
  const attempt = today.history.attempts.latest(scenario);
  const all = [...planned, ...unplannedChecks(scenario, planned, attempt?.rows ?? [])].sort(
    (a, b) => a.line - b.line,
  );
  const checks = all.map((check): CheckStatus => {
    const rows = attempt?.rows.filter((row) => belongsTo(row, check, all)) ?? [];
    const found =
      check.check?.kind === 'auto'
        ? automaticStatus(check, rows, attempt, scenario, today.code)
        : judgedStatus(check, rows, attempt, scenario, siblings, today);
    return {
      checkId: check.checkId,
      description:
        splitCheckId(check.check?.argument ?? '').description || (rows.at(-1)?.description ?? ''),
      line: check.line,
      ...found,
    };
  });
  const whole = attemptStatus(attempt, scenario, today);
  const labels = [whole?.status, ...checks.map((check) => check.status)];
  const status = WORST_FIRST.find((label) => labels.includes(label)) ?? 'clean';
  const remark = status === 'clean' && checks.length === 0 ? 'it has no check' : undefined;
  return { scenario, status, detail: whole?.status === status ? whole.detail : remark, checks };
}
