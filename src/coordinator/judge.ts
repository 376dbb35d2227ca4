import path from 'node:path';
import { newQuestion } from '../ask/port.js';
import { isHumanPass, REUSE_NOTE_PREFIX, type Row, type Verdict, verdictOf } from '../core/entries.js';
import type { Evidence } from '../core/evidence.js';
import { portablePath } from '../core/project-paths.js';
import { type Answer, isAnswer, type Question, type Reply, VERDICT_CHOICES, withPaths } from '../core/question.js';
import type { Scenario } from '../core/scenario.js';
import type { Identity } from '../freshness/identity.js';
import { type Freshness, freshness, type ScreenComparison } from '../freshness/rule.js';
import { type Standing, standingOf } from '../freshness/standing.js';
import type { RowDraft } from '../ledger/writer.js';
import type { Run } from './run.js';

/** Something that needs a P, I, S or N. */
export interface Matter {
  /** The row to be, less its verdict. */
  row: Identity & Omit<RowDraft, 'verdict' | 'by'>;
  question: Pick<Question, 'kind'> & Partial<Pick<Question, 'scenario' | 'details' | 'links' | 'choices' | 'rules'>>;
  /** Whether a fresh pass may stand in for an answer. */
  reuse: 'on' | 'off' | 'always-ask';
  /** The scenarios of the same file, which may have a claim on its I verdicts. */
  siblings?: readonly Scenario[];
}

export interface Assessment {
  standing: Standing;
  screen: ScreenComparison;
  freshness: Freshness;
}

/** Loaded on demand: gates and tasks never need the picture libraries. */
const comparing = () => import('../evidence/compare.js');

export async function assess(run: Run, { row, reuse, siblings }: Matter): Promise<Assessment> {
  const standing = standingOf(run.history, row, siblings);
  const { last } = standing;
  let screen: ScreenComparison = 'no-picture';
  if (last && row.evidence && last.v > 0) {
    screen = last.evidence
      ? (await comparing()).compareEvidence(run.store, last.evidence, row.evidence)
      : 'picture-missing';
  }
  const now = { description: run.redact(row.description), pathHash: row.pathHash, screen, code: run.ledger.code };
  const policy = {
    enabled: reuse !== 'off',
    alwaysAsk: reuse === 'always-ask',
    agentVerdicts: run.settings.config.reuseAgentVerdicts,
    skips: run.defers,
  };
  return { standing, screen, freshness: freshness(standing, now, policy) };
}

function remarksOn(evidence: Evidence | null | undefined): string[] {
  return [
    evidence?.selector && `The picture shows only ${evidence.selector}.`,
    evidence?.masked && `Pink boxes hide what is masked: ${evidence.masked.join(', ')}.`,
    evidence?.flaw === 'never-still' && 'The screen never stopped changing. The picture shows one moment of it.',
    evidence?.flaw === 'too-tall' && 'The page is too large to show whole. Ask about one element of it instead.',
  ].filter((remark) => typeof remark === 'string');
}

/** The same page can differ by a few pixels from one system or browser build to the next. */
function remarksOnRenderer(judged: Evidence | null | undefined, current: Evidence | null | undefined): string[] {
  const [before, now] = [judged, current].map(
    (shot) => shot?.renderer && `${shot.renderer.browser} on ${shot.renderer.os}`,
  );
  if (!before || !now || before === now) return [];
  return [
    `Another operating system or browser build may draw the same page differently. The judged picture came from ${before}; this one from ${now}.`,
  ];
}

async function questionFor(
  run: Run,
  { row, question }: Matter,
  { standing, screen }: Assessment,
  why: string,
): Promise<Question> {
  const { evidence } = row;
  const last = standing.last ?? standing.outdated;
  const judged = standing.last?.evidence;
  const moreParts = (evidence?.pictures ?? []).slice(1);
  return newQuestion({
    choices: VERDICT_CHOICES,
    ...question,
    checkId: row.checkId,
    description: row.description,
    pathHash: row.pathHash,
    acItemId: row.acItemId ?? null,
    screenshotPath: row.screenshotPath ?? null,
    why,
    details: [
      ...(question.details ?? []),
      ...remarksOn(evidence),
      ...(screen === 'changed' ? remarksOnRenderer(judged, evidence) : []),
    ],
    links: [
      ...moreParts.map((hash, index) => ({ name: `Page, part ${index + 2}`, path: run.store.pathOf(hash) })),
      ...(question.links ?? []),
    ],
    earlier: [...standing.issues, ...(last && !standing.issues.some(({ id }) => id === last.id) ? [last] : [])].map(
      verdictOf,
    ),
    change:
      screen === 'changed' && judged && evidence
        ? (await comparing()).describeChange(run.store, judged, evidence)
        : undefined,
  });
}

/**
 * What an answer adds to its row. A pass replaces the I verdicts that its judge was shown; an agent's never a person's,
 * except in a critique, which whoever mended the code goes through again.
 */
export function answeredFields(answer: Answer, shownIssues: readonly Row[]) {
  const verdict = `human:${answer.choice}` as Verdict;
  const isReplaced = (issue: Row) =>
    isHumanPass({ verdict }) && (answer.by === 'person' || issue.by === 'agent' || issue.topic === 'critique');
  return {
    verdict,
    by: answer.by,
    notes: answer.notes,
    reviewer: answer.reviewer,
    replaces: idsOf(shownIssues.filter(isReplaced)),
    leavesOpen: idsOf(shownIssues.filter((issue) => !isReplaced(issue))),
  };
}

function idsOf(rows: readonly Row[]): string[] | undefined {
  return rows.length > 0 ? rows.map((row) => row.id) : undefined;
}

function reusedFields(earlier: Row) {
  const judge = earlier.by === 'agent' ? ' (judged by an agent)' : '';
  const notes = `${REUSE_NOTE_PREFIX} prior ${earlier.verdict} on ${earlier.ts.slice(0, 10)} @ ${earlier.gitSha.slice(0, 8)}${judge}`;
  return { verdict: 'human:S', by: 'reuse', notes, reuses: earlier.id } as const;
}

/** 0.2 readers know these prefixes. */
function stepTextOf({ row }: Matter, remark = ''): string {
  return row.stepText ?? `human-verdict${remark}: ${row.description}`;
}

/** The one place that decides reuse, asks, and records. */
export async function judge(
  run: Run,
  matter: Matter,
  options: { assessment?: Assessment; signal?: AbortSignal } = {},
): Promise<Row> {
  const assessment = options.assessment ?? (await assess(run, matter));
  const { row } = matter;
  if (assessment.freshness.fresh) {
    return run.record({
      ...row,
      stepText: stepTextOf(matter, ' (skipped — fresh pass)'),
      ...reusedFields(assessment.freshness.row),
    });
  }
  const { why } = assessment.freshness;
  const question = await questionFor(run, matter, assessment, why);
  // A step that asks twice under one id asks about two things, so the second answer cannot clear the first.
  const isEarlierInAttempt = (issue: Row) =>
    row.scenario !== '' && issue.runId === run.ledger.runId && issue.scenario === row.scenario;
  const issues = assessment.standing.issues.filter((issue) => !isEarlierInAttempt(issue));
  const askedAt = performance.now();
  const { root } = run.settings.paths;
  const portable = withPaths(question, (file) => portablePath(root, path.resolve(root, file)));

  const record = (reply: Reply) => {
    const asked = {
      ...row,
      why,
      questionId: question.id,
      change: portable.change,
      stepText: stepTextOf(matter),
      durationMs: Math.round(performance.now() - askedAt),
    };
    if (isAnswer(reply)) return run.record({ ...asked, ...answeredFields(reply, issues) });
    const unanswered = { ...asked, verdict: 'human:S', notes: reply.why, leavesOpen: idsOf(issues) } as const;
    if (reply.reason === 'smoke')
      return run.record({ ...unanswered, by: 'smoke', stepText: stepTextOf(matter, ' (auto-skipped)') });
    return run.record({ ...unanswered, by: 'unanswered', open: reply.reason === 'deferred' ? portable : undefined });
  };
  return run.ask(question, record, options.signal);
}
