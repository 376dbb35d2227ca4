// Compares today's screen with a check's baselines, and has the rule say whether anyone must be
// asked.
import type { Settings } from '../config/settings.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { type Evidence, isSameRenderer } from '../core/evidence.js';
import type { Redact } from '../core/redact.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import type { History } from '../ledger/history/history.js';
import { RedrawnCache } from '../ledger/redrawn-cache.js';
import type { LedgerWriter } from '../ledger/writer.js';
import { type CheckVerdicts, verdictsOn } from './check-verdicts.js';
import { type Comparer, haveSameFiles, orElse } from './comparer.js';
import {
  type Decision,
  decide,
  objectionsIfUnchanged,
  type Policy,
  reusePolicy,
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
  /** The evidence that today's screen is shown against. */
  judged?: Evidence;
  /** The same: as this machine draws its copy, if that is not as it was judged. */
  baseline?: Evidence;
  isRedrawn: boolean;
  /** Why this machine could not draw that copy. */
  redrawFailure?: string;
  /** The baselines that differ, and whose copies could show that this is only the machine's doing. */
  toRedraw: Evidence[];
}

/** Each costs a redraw, and a check seldom has more that differ. */
const MOST_REDRAWN = 3;

function policyFor(
  { settings: { config }, defers }: AssessContext,
  request: VerdictRequest,
): Policy {
  const isWalkthrough = (request.row.topic ?? 'walkthrough') === 'walkthrough';
  return {
    ...reusePolicy(config),
    ...(!isWalkthrough && { firstHand: request.question.rules?.firstHand }),
    reuse: request.reuse,
    skips: defers,
    deferredAnswers: request.deferredAnswers,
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

/** A verdict's evidence as this machine last drew its copy, unless that is just as it was judged. */
function redrawnHere({ settings }: AssessContext, { evidence }: Row): Evidence | undefined {
  const redrawn =
    settings.config.carryOver && evidence
      ? new RedrawnCache(settings.paths).redrawn(evidence)
      : undefined;
  const isAsJudged = (drawn: Evidence) =>
    evidence && haveSameFiles(evidence, drawn) && String(evidence.fonts) === String(drawn.fonts);
  return redrawn && !isAsJudged(redrawn) ? redrawn : undefined;
}

/** Gives `redrawn` if the result is that of the verdict's copy, drawn here. */
async function compareEither(
  run: AssessContext,
  verdict: Row,
  now: Evidence | null | undefined,
): Promise<{ screen: ScreenComparison; redrawn?: Evidence }> {
  const redrawn = now ? redrawnHere(run, verdict) : undefined;
  const here = redrawn && (await compare(run.comparer, { ...verdict, evidence: redrawn }, now));
  if (here === 'same') return { screen: here, redrawn };
  const screen = await compare(run.comparer, verdict, now);
  const isOfToday = here === 'changed' && isSameRenderer(redrawn, now, { exactly: true });
  return screen === 'changed' && isOfToday ? { screen, redrawn } : { screen };
}

export async function assess(run: AssessContext, request: VerdictRequest): Promise<Assessment> {
  const { history, settings } = run;
  const { description, pathHash, evidence } = request.row;
  const [held, policy] = [heldFor(run, request), policyFor(run, request)];
  const screens = new Map<Row, ScreenComparison>();
  const redrawn = new Map<Row | undefined, Evidence | undefined>();
  const now = {
    ...{ description: run.redact(description), pathHash, code: run.ledger.code, screens },
    isComparable: (row: Row) =>
      redrawn.get(row) !== undefined || isSameRenderer(row.evidence, evidence),
  };
  const compareWith = async (verdict: Row) => {
    const compared = await compareEither(run, verdict, evidence);
    screens.set(verdict, compared.screen);
    redrawn.set(verdict, compared.redrawn);
  };
  // Comparing is slow, so it stops at the first baseline that holds.
  for (const verdict of new Set([...held.baselines, ...(held.latest ? [held.latest] : [])])) {
    await compareWith(verdict);
    if (!decide(history, held, now, policy).asks) break;
  }
  const decision = decide(history, held, now, policy);
  const { verdict, objections } = decision;
  // An issue's judge need not have looked at its other changes, so those since the last pass show.
  const pass = verdict?.verdict === 'human:I' ? held.lastPass : undefined;
  if (pass && !screens.has(pass)) await compareWith(pass);
  const shown = pass && screens.get(pass) === 'changed' ? pass : verdict;
  const judged = shown?.evidence ?? undefined;
  const differing = [...screens].flatMap(([row, screen]) =>
    screen === 'changed' && row.evidence?.copy && settings.config.carryOver ? row.evidence : [],
  );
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
    screen: shown === verdict ? decision.screen : 'changed',
    judged,
    baseline: redrawn.get(shown) ?? judged,
    isRedrawn: redrawn.get(shown) !== undefined,
    redrawFailure: judged && new RedrawnCache(settings.paths).failure(judged),
    toRedraw: differing.slice(0, MOST_REDRAWN),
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
    .flatMap((row) => [row.evidence, redrawnHere(run, row)])
    .flatMap((evidence) => (evidence && !evidence.flaw ? evidence : []));
}
