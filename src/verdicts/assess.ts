// Compares today's screen with a check's baselines, and has the rule say whether anyone must be
// asked.
import type { Settings } from '../config/settings.js';
import { releasesFirstHand } from '../config/workflow.js';
import { isHumanPass, type Row } from '../core/entries.js';
import type { Evidence } from '../core/evidence.js';
import type { Redact } from '../core/redact.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import type { History } from '../ledger/history/history.js';
import type { LedgerWriter } from '../ledger/writer.js';
import { type CheckVerdicts, verdictsOn } from './check-verdicts.js';
import { type Comparer, orElse } from './comparer.js';
import {
  type Decision,
  decide,
  objectionsIfUnchanged,
  type Policy,
  type ScreenComparison,
} from './decide.js';
import type { VerdictRequest } from './request.js';

/** What assessing needs from a run. */
export interface AssessContext {
  readonly settings: Settings;
  readonly history: History;
  readonly ledger: LedgerWriter;
  readonly comparer: Comparer;
  readonly redact: Redact;
  readonly defers: boolean;
}

/** What the ledger says about a request, before anyone is asked. */
export interface Assessment extends Decision {
  held: CheckVerdicts;
  /**
   * Were the screen unchanged, its pass would be reused. So its changes are all that is left to
   * judge.
   */
  wouldBeFresh: boolean;
  /** The signed-off baselines that today's screen differs from. */
  differsFrom: Row[];
}

function policyFor(
  { settings: { config }, defers }: AssessContext,
  request: VerdictRequest,
): Policy {
  return {
    reuse: request.reuse,
    agentPasses: config.reuseAgentVerdicts,
    skips: defers,
    deferredAnswers: request.deferredAnswers,
    // A pass that the release gate refuses must be asked for again, or that gate could never open.
    firstHand: request.row.scenario ? releasesFirstHand(config) : request.question.rules?.firstHand,
  };
}

function heldFor(
  { history, ledger }: AssessContext,
  { row, siblings }: VerdictRequest,
): CheckVerdicts {
  return verdictsOn(history, row, siblings, ledger.code.fingerprint);
}

async function compare(
  comparer: Comparer,
  verdict: Row,
  now: Evidence | null | undefined,
): Promise<ScreenComparison> {
  if (!now || isFrom02(verdict)) return 'no-picture';
  if (!verdict.evidence) return 'picture-missing';
  return comparer('compareEvidence', verdict.evidence, now).catch(orElse('changed' as const));
}

export async function assess(run: AssessContext, request: VerdictRequest): Promise<Assessment> {
  const { history } = run;
  const { description, pathHash, evidence } = request.row;
  const [held, policy] = [heldFor(run, request), policyFor(run, request)];
  const screens = new Map<Row, ScreenComparison>();
  const now = { description: run.redact(description), pathHash, code: run.ledger.code, screens };
  // Comparing is slow, so it stops at the first baseline that holds.
  for (const verdict of new Set([...held.baselines, ...(held.latest ? [held.latest] : [])])) {
    screens.set(verdict, await compare(run.comparer, verdict, evidence));
    if (!decide(history, held, now, policy).asks) break;
  }
  const decision = decide(history, held, now, policy);
  const { verdict, objections } = decision;
  const isScreenAlone = objections.every(
    (reason) => reason === 'screen-changed' || reason === 'reuse-off',
  );
  return {
    ...decision,
    held,
    wouldBeFresh: verdict !== undefined && isHumanPass(verdict) && isScreenAlone,
    differsFrom: held.baselines.filter(
      (row) => screens.get(row) === 'changed' && history.signedOff.has(row.id),
    ),
  };
}

/**
 * The evidence of each pass that would be reused, if the screen that is about to be captured turned
 * out the same.
 */
export function reusableScreens(run: AssessContext, request: VerdictRequest): Evidence[] {
  const [held, policy] = [heldFor(run, request), policyFor(run, request)];
  return held.baselines
    .filter(
      (row) =>
        isHumanPass(row) && objectionsIfUnchanged(run.history, row, held, policy).length === 0,
    )
    .flatMap(({ evidence }) => (evidence && !evidence.flaw ? evidence : []));
}
