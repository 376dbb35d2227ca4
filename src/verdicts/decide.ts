// The one rule that says whether a verdict holds. Runs, status, sign-off and gates all call it.
// They differ only in how they know today's screen, and in their policy.
import type { Config } from '../config/schema.js';
import { releasesFirstHand } from '../config/workflow.js';
import { type CodeState, recordedCode } from '../core/code-state.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { cameThroughAgent } from '../core/origin.js';
import { askedBecause, type Reason } from '../core/reason.js';
import type { History } from '../ledger/history/history.js';
import { wasSeenOn } from './baselines.js';
import { type CheckVerdicts, doubtOn } from './check-verdicts.js';

/**
 * How today's screen compares with a verdict's. With `no-picture`, the code is compared in its
 * place.
 */
export type ScreenComparison = keyof typeof SCREEN_REASONS;

const SCREEN_REASONS = {
  same: undefined,
  'no-picture': undefined,
  changed: 'screen-changed',
  'picture-missing': 'picture-missing',
  'never-still': 'never-still',
  'too-tall': 'too-tall',
  gap: 'gap',
  quick: 'not-compared',
  'older-capture': 'sees-more',
} as const;

/** The check as it is today. */
export interface Observation {
  pathHash: string;
  /** The question's words, where they are known. */
  description?: string;
  code: CodeState;
  /** Verdicts that have not been compared are not considered. */
  screens: ReadonlyMap<Row, ScreenComparison>;
  /** Whether a verdict's pictures were drawn, or redrawn, as this machine draws. Default: yes. */
  isComparable?(verdict: Row): boolean;
}

/** Which verdicts the caller accepts. The default is a person's pass alone. */
export interface Policy {
  /** Anything but `on` has the question asked whatever else holds. */
  reuse: 'on' | 'off' | 'always-ask';
  agentPasses?: boolean;
  /**
   * Deferred runs accept a person's skip, or a check that does not apply would stay open for ever.
   */
  skips?: boolean;
  /**
   * Any answer to a deferred question, whoever gave it. Without this, `done --defer` would ask
   * again for ever.
   */
  deferredAnswers?: boolean;
  /** The fingerprint outside git, where it covers only the project folder. */
  partialFingerprint?: boolean;
  /** Refuses every verdict that came through an agent. */
  firstHand?: boolean;
}

/** Whose passes of a walkthrough a run reuses. Sign-off asks too, so that it keeps just those. */
export function reusePolicy(config: Config): Policy {
  return {
    reuse: 'on',
    agentPasses: config.reuseAgentVerdicts,
    // A pass that the release gate refuses must be asked for again, or that gate could never open.
    firstHand: releasesFirstHand(config),
  };
}

/** For a report of where a check stands. */
export const REPORTING: Policy = {
  reuse: 'on',
  agentPasses: true,
  skips: true,
  partialFingerprint: true,
};

export interface Decision {
  /**
   * The verdict that is about today's screen or, failing that, the one to compare the screen with.
   */
  verdict?: Row;
  screen: ScreenComparison;
  /** Whether `verdict` is about what is there now. */
  matches: boolean;
  /** All that speaks against it, the main reason first. With none, it holds. */
  objections: Reason[];
  /** The main reason, and its wording. */
  asks?: { reason: Reason; why: string };
}

/**
 * A row with no fingerprint knows only its commit, which describes the code only if nothing has
 * been edited since.
 */
export function isSameCode(row: Pick<Row, 'code' | 'gitSha'>, code: CodeState): boolean {
  if (row.code) return row.code === code.fingerprint;
  return code.clean && code.gitSha !== 'unknown' && row.gitSha === code.gitSha;
}

function differenceFrom(
  verdict: Row,
  now: Observation,
  acceptsAnyFingerprint: boolean,
): Reason | undefined {
  if (now.description !== undefined && verdict.description !== now.description)
    return 'question-changed';
  const screen = now.screens.get(verdict) ?? 'changed';
  if (screen !== 'no-picture') return SCREEN_REASONS[screen];
  if (!now.code.inGit && !acceptsAnyFingerprint) return 'outside-git';
  return isSameCode(verdict, now.code) ? undefined : 'code-changed';
}

function weigh(
  history: History,
  verdict: Row,
  held: CheckVerdicts,
  now: Observation,
  policy: Policy,
): Decision {
  const isTakenAsGiven = Boolean(policy.deferredAnswers && verdict.answers);
  const difference = differenceFrom(
    verdict,
    now,
    isTakenAsGiven || Boolean(policy.partialFingerprint),
  );
  const isAcceptedSkip = isTakenAsGiven || (policy.skips && verdict.by === 'person');
  const doubt = doubtOn(history, verdict);
  const found: (Reason | false | undefined)[] = [
    (held.issues.length > 0 || !held.baselines.includes(verdict)) && 'last-was-issue',
    difference,
    !isHumanPass(verdict) && !isAcceptedSkip && 'last-was-skip',
    doubt && 'damaged-ledger',
    policy.reuse === 'always-ask' && 'always-ask',
    policy.firstHand && cameThroughAgent(verdict) && 'not-first-hand',
    policy.reuse === 'off' && 'reuse-off',
    verdict.by === 'agent' && !policy.agentPasses && !isTakenAsGiven && 'agent-only',
  ];
  const objections = found.flatMap((reason) => reason || []);
  const [main] = objections;
  return {
    verdict,
    screen: now.screens.get(verdict) ?? 'no-picture',
    matches: !difference,
    objections,
    asks:
      main &&
      askedBecause(main, main === 'damaged-ledger' ? `${doubt?.file}:${doubt?.line}` : undefined),
  };
}

function whyNoVerdict({ issues, outdated }: CheckVerdicts, now: Observation): Reason {
  if (issues.length > 0) return 'last-was-issue';
  if (!outdated) return 'never-judged';
  return outdated.pathHash === now.pathHash ? 'context-changed' : 'steps-changed';
}

/**
 * A verdict holds exactly when no issue stands, and the steps and the screen are what its judge
 * saw.
 */
export function decide(
  history: History,
  held: CheckVerdicts,
  now: Observation,
  policy: Policy,
): Decision {
  const weighed = (verdict: Row) => weigh(history, verdict, held, now, policy);
  const matching = held.baselines
    .filter((baseline) => now.screens.has(baseline))
    .map(weighed)
    .filter(({ matches }) => matches);
  // An agent's pass takes nothing away from a person's earlier pass of the same screen.
  const isFromAgent = ({ asks }: Decision) =>
    asks?.reason === 'agent-only' || asks?.reason === 'not-first-hand';
  const newest = matching.find((decision) => !isFromAgent(decision)) ?? matching[0];
  if (newest) return newest;
  // After a branch switch, the latest verdict is of the other branch, and no measure of what has
  // changed here.
  const isComparable = (row: Row) => now.isComparable?.(row) ?? true;
  const seenHere = held.baselines.filter((row) => wasSeenOn(history, row, now.code.fingerprint));
  const nearestFirst = [...seenHere, ...(held.latest ? [held.latest] : []), ...held.baselines];
  const nearest = nearestFirst.find(isComparable) ?? nearestFirst[0];
  if (nearest) return weighed(nearest);
  const reason = whyNoVerdict(held, now);
  return { screen: 'no-picture', matches: false, objections: [reason], asks: askedBecause(reason) };
}

/** What would still speak against a verdict if today's screen were the one that its judge saw. */
export function objectionsIfUnchanged(
  history: History,
  verdict: Row,
  held: CheckVerdicts,
  policy: Policy,
): Reason[] {
  const code = recordedCode(verdict.gitSha, verdict.code);
  const now = { pathHash: verdict.pathHash, code, screens: new Map([[verdict, 'same' as const]]) };
  return weigh(history, verdict, held, now, policy).objections;
}
