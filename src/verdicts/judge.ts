// The one place that writes a judge's verdict to the ledger, whoever asked and however it was
// answered.
import path from 'node:path';
import { isHumanPass, REUSE_NOTE_PREFIX, type Row, type Verdict } from '../core/entries.js';
import { describeRenderer } from '../core/evidence.js';
import type { Host } from '../core/host.js';
import { type Origin, originIn } from '../core/origin.js';
import { portablePath } from '../core/project-paths.js';
import {
  type Answer,
  isAnswer,
  type NoAnswer,
  type Question,
  type Reply,
  withPaths,
} from '../core/question.js';
import type { Scenario } from '../core/scenario.js';
import type { EvidenceStore } from '../ledger/evidence-store.js';
import type { LedgerWriter, RowBase } from '../ledger/writer.js';
import { type AssessContext, type Assessment, assess } from './assess.js';
import { buildQuestion } from './build-question.js';
import { verdictsOn } from './check-verdicts.js';
import type { Identity } from './identity.js';
import { currentRelease } from './release.js';
import type { VerdictRequest } from './request.js';
import { askingRowId, isSameJudge } from './unseen-verdicts.js';

/** What judging needs from a run. */
export interface JudgeContext extends AssessContext {
  readonly host: Host;
  readonly store: EvidenceStore;
  /** Hears of verdicts that are recorded outside the run, until the returned function is called. */
  onLearn(listener: (row: Row) => void): () => void;
  ask<T>(
    question: Question,
    record: (reply: Reply) => T | Promise<T>,
    signal?: AbortSignal,
  ): Promise<T>;
}

function idsOf(rows: readonly Row[]): string[] | undefined {
  return rows.length > 0 ? rows.map((row) => row.id) : undefined;
}

/**
 * Records a P, I, S or N. A pass replaces the I verdicts that its judge was shown. An agent's pass
 * replaces a person's I only where that row's policy allows it.
 */
export function recordAnswer(
  ledger: LedgerWriter,
  row: RowBase,
  answer: Answer,
  shownIssues: readonly Row[],
): Row {
  const verdict = `human:${answer.choice}` as Verdict;
  const mayClear = (issue: Row) =>
    answer.by === 'person' || issue.by === 'agent' || issue.policy?.agentMayClear;
  // A judge who adds to the note of their own I still has one I.
  const isAmended = (issue: Row) =>
    verdict === 'human:I' && askingRowId(issue) === row.answers && isSameJudge(issue, answer);
  const isReplaced = (issue: Row) =>
    isHumanPass({ verdict }) ? mayClear(issue) : isAmended(issue);
  return ledger.recordJudgement({
    ...row,
    verdict,
    by: answer.by,
    notes: answer.notes,
    reviewer: answer.reviewer,
    route: answer.route,
    relayed: answer.relayed,
    writtenAt: answer.writtenAt,
    group: answer.group,
    pins: answer.pins,
    replaces: idsOf(shownIssues.filter(isReplaced)),
    leavesOpen: idsOf(shownIssues.filter((issue) => !isReplaced(issue))),
  });
}

/**
 * Closes an I whose check is gone. It passes nothing, so the check is asked again if it comes back.
 */
export function recordRetirement(
  ledger: LedgerWriter,
  issue: Row,
  { choice, ...judge }: Answer,
): Row {
  const { scenarioFile, scenarioTitle, scenario, example, exampleKey } = issue;
  const { checkId, pathHash, context, description } = issue;
  return ledger.recordJudgement({
    ...{ scenarioFile, scenarioTitle, scenario, example, exampleKey },
    ...{ checkId, pathHash, context, description },
    ...judge,
    verdict: 'human:S',
    replaces: [issue.id],
    retires: true,
  });
}

export function recordNoAnswer(ledger: LedgerWriter, row: RowBase, { reason, why }: NoAnswer): Row {
  return ledger.record({
    ...row,
    verdict: 'human:S',
    by: reason === 'smoke' ? 'smoke' : 'unanswered',
    notes: why,
  });
}

/** Records what a program reports through the API. As in 0.2, it may speak for a person. */
export function recordReported(
  run: JudgeContext,
  { verdict, by, ...row }: Identity & RowBase & Pick<Row, 'verdict' | 'by'>,
  siblings?: readonly Scenario[],
): Row {
  if (by === 'reuse') return run.ledger.recordJudgement({ ...row, verdict, by });
  if (by !== 'person' && by !== 'agent') return run.ledger.record({ ...row, verdict, by });
  const origin: Origin = by === 'person' ? originIn(run.host, 'api') : { route: 'api' };
  const answer = {
    choice: verdict.slice(-1),
    notes: row.notes ?? null,
    by,
    reviewer: null,
    ...origin,
  };
  return recordAnswer(run.ledger, row, answer, verdictsOn(run.history, row, siblings).issues);
}

/** 0.2 readers know these prefixes. */
function stepTextOf(row: RowBase, remark = ''): string {
  return row.stepText ?? `human-verdict${remark}: ${row.description}`;
}

function recordReuse(ledger: LedgerWriter, row: RowBase, earlier: Row, isRedrawn: boolean): Row {
  const renderer = isRedrawn ? earlier.evidence?.renderer : undefined;
  const carriedFrom = renderer && describeRenderer(renderer);
  const judge =
    earlier.by === 'agent'
      ? ' (judged by an agent)'
      : earlier.relayed
        ? ' (relayed by an agent)'
        : '';
  return ledger.recordJudgement({
    ...row,
    stepText: stepTextOf(row, ' (skipped — fresh pass)'),
    verdict: 'human:S',
    by: 'reuse',
    notes: `${REUSE_NOTE_PREFIX} prior ${earlier.verdict} on ${earlier.ts.slice(0, 10)} @ ${earlier.gitSha.slice(0, 8)}${judge}${carriedFrom ? `, carried over from ${carriedFrom}` : ''}`,
    reuses: earlier.id,
    carriedFrom,
    reusedVerdict: earlier.verdict,
  });
}

/** A question as a row holds it. `deferredQuestion` puts the parts together again. */
function partsOf({ changes, ...question }: Question): Pick<Row, 'changes' | 'comparison' | 'open'> {
  const { views, findings } = question;
  if (!views.some((view) => view.earlierPath)) return { changes, open: question };
  return {
    changes,
    comparison: { views, findings },
    open: { ...question, views: [], findings: [] },
  };
}

/** Reuses a fresh pass, or else asks. Either way it gives the row that it recorded. */
export async function judge(
  run: JudgeContext,
  request: VerdictRequest,
  options: { assessment?: Assessment; signal?: AbortSignal } = {},
): Promise<Row> {
  const assessment = options.assessment ?? (await assess(run, request));
  const { row } = request;
  if (!assessment.asks && assessment.verdict)
    return recordReuse(run.ledger, row, assessment.verdict, assessment.isRedrawn);

  const question = await buildQuestion(run, request, assessment);
  // A step that asks twice under one id asks about two things, so the second answer cannot clear
  // the first.
  const isEarlierInAttempt = (issue: Row) =>
    row.scenario !== '' && issue.runId === run.ledger.runId && issue.scenario === row.scenario;
  const issues = assessment.held.issues.filter((issue) => !isEarlierInAttempt(issue));
  const isOfRelease = question.changes || (issues.length > 0 && row.evidence);
  const release = isOfRelease
    ? currentRelease(run.history, run.ledger.code.fingerprint)
    : undefined;
  const askedAt = performance.now();
  const { root } = run.settings.paths;
  const { open, ...shown } = partsOf(
    withPaths(question, (file) => portablePath(root, path.resolve(root, file))),
  );

  // An I that arrives meanwhile makes the question stale. It is withdrawn, and put again with that
  // I.
  const stale = new AbortController();
  const stopListening = run.onLearn(({ id, verdict }) => {
    const isOnThisCheck = verdictsOn(run.history, row, request.siblings).issues.some(
      (issue) => issue.id === id,
    );
    if (verdict === 'human:I' && isOnThisCheck) stale.abort('An I on this check has arrived.');
  });

  const record = (reply: Reply) => {
    if (stale.signal.aborted && !isAnswer(reply)) return undefined;
    const isSmoke = !isAnswer(reply) && reply.reason === 'smoke';
    const asked: RowBase = {
      ...row,
      reason: question.reason,
      why: question.why,
      questionId: question.id,
      sameAs: assessment.matches ? assessment.verdict?.id : undefined,
      differsFrom: idsOf(assessment.differsFrom),
      ...shown,
      release,
      stepText: stepTextOf(row, isSmoke ? ' (auto-skipped)' : ''),
      durationMs: Math.round(performance.now() - askedAt),
    };
    if (isAnswer(reply)) return recordAnswer(run.ledger, asked, reply, issues);
    return recordNoAnswer(
      run.ledger,
      { ...asked, leavesOpen: idsOf(issues), open: reply.reason === 'deferred' ? open : undefined },
      reply,
    );
  };
  const signal = options.signal ? AbortSignal.any([options.signal, stale.signal]) : stale.signal;
  const recorded = await run.ask(question, record, signal).finally(stopListening);
  if (recorded) return recorded;
  const rules = { ...request.question.rules, needsId: true };
  return judge(
    run,
    { ...request, question: { ...request.question, rules } },
    { signal: options.signal },
  );
}
