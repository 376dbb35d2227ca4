import type { CodeState } from '../core/code-state.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { cameThroughAgent } from '../core/origin.js';
import type { Reason } from '../core/reason.js';
import { askedBecause } from '../core/reason.js';
import type { CheckVerdicts } from './check-verdicts.js';

/** How today's screen compares with the one that the last verdict was given on. */
export type ScreenComparison =
  'same' | 'changed' | 'picture-missing' | 'never-still' | 'too-tall' | 'gap' | 'quick' | 'no-picture';

export interface Observation {
  description: string;
  pathHash: string;
  screen: ScreenComparison;
  code: CodeState;
}

export interface ReusePolicy {
  enabled: boolean;
  agentVerdicts: boolean;
  /** A person's S counts as well. Deferred runs ask for this, or a check that does not apply would stay open for ever. */
  skips: boolean;
  alwaysAsk: boolean;
  /** Only what a person gave directly counts. */
  firstHand?: boolean;
}

export type Freshness = { fresh: true; row: Row } | { fresh: false; reason: Reason; why: string };

const SCREEN_REASONS: Partial<Record<ScreenComparison, Reason>> = {
  changed: 'screen-changed',
  'picture-missing': 'picture-missing',
  'never-still': 'never-still',
  'too-tall': 'too-tall',
  gap: 'gap',
  quick: 'not-compared',
};

/** 0.2 rows know only their commit, which describes the code only if nothing has been edited since. */
export function isSameCode(row: Pick<Row, 'v' | 'code' | 'gitSha'>, code: CodeState): boolean {
  if (row.v > 0) return row.code === code.fingerprint;
  return code.clean && code.gitSha !== 'unknown' && row.gitSha === code.gitSha;
}

/** Why a verdict is not about what is there now. Undefined when it is. */
export function whyNotTheSame(last: Row, now: Observation): Reason | undefined {
  if (last.description !== now.description) return 'question-changed';
  if (now.screen !== 'no-picture') return SCREEN_REASONS[now.screen];
  if (!now.code.inGit) return 'outside-git';
  return isSameCode(last, now.code) ? undefined : 'code-changed';
}

/** A verdict is reused exactly when the steps and the screen (or, with no picture, the code) are what its judge saw. */
export function freshness(
  { issues, last, looks, outdated, doubt }: CheckVerdicts,
  now: Observation,
  policy: ReusePolicy,
): Freshness {
  const ask = (reason: Reason, subject?: string): Freshness => ({ fresh: false, ...askedBecause(reason, subject) });
  if (issues.length > 0 || (last && !looks.includes(last))) return ask('last-was-issue');
  if (!last && !outdated) return ask('never-judged');
  if (!last) return ask(outdated?.pathHash === now.pathHash ? 'context-changed' : 'steps-changed');
  const difference = whyNotTheSame(last, now);
  if (difference) return ask(difference);
  if (!isHumanPass(last) && !(policy.skips && last.by === 'person')) return ask('last-was-skip');
  if (doubt) return ask('damaged-ledger', `${doubt.file}:${doubt.line}`);
  if (policy.alwaysAsk) return ask('always-ask');
  if (policy.firstHand && cameThroughAgent(last)) return ask('not-first-hand');
  if (!policy.enabled) return ask('reuse-off');
  if (last.by === 'agent' && !policy.agentVerdicts) return ask('agent-only');
  return { fresh: true, row: last };
}
