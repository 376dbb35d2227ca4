import type { CodeState } from '../core/code-state.js';
import { isHumanPass, type Row } from '../core/entries.js';
import type { Standing } from './standing.js';

/** How today's screen compares with the one that the last verdict was given on. */
export type ScreenComparison =
  'same' | 'changed' | 'picture-missing' | 'never-still' | 'too-tall' | 'quick' | 'no-picture';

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
}

export type Freshness = { fresh: true; row: Row } | { fresh: false; why: string };

export const SCREEN_CHANGED = 'screen changed';

const SCREEN_REASONS: Partial<Record<ScreenComparison, string>> = {
  changed: SCREEN_CHANGED,
  'picture-missing': 'the picture that was judged is missing or damaged',
  'never-still': 'the screen never stopped changing',
  'too-tall': 'the page is too tall to compare',
  quick: 'the screen was not compared',
};

/** 0.2 rows know only their commit, which describes the code only if nothing has been edited since. */
export function isSameCode(row: Pick<Row, 'v' | 'code' | 'gitSha'>, code: CodeState): boolean {
  if (row.v > 0) return row.code === code.fingerprint;
  return code.clean && code.gitSha !== 'unknown' && row.gitSha === code.gitSha;
}

function whyNotTheSame(last: Row, now: Observation): string | undefined {
  if (last.description !== now.description) return 'question changed';
  if (now.screen !== 'no-picture') return SCREEN_REASONS[now.screen];
  if (!now.code.inGit) return 'there is no picture to compare, and outside git the code cannot be compared';
  return isSameCode(last, now.code) ? undefined : 'code changed';
}

/** A verdict is reused exactly when the steps and the screen (or, with no picture, the code) are what its judge saw. */
export function freshness(
  { issues, last, outdated, doubt }: Standing,
  now: Observation,
  policy: ReusePolicy,
): Freshness {
  const ask = (why: string): Freshness => ({ fresh: false, why });
  if (issues.length > 0 || last?.verdict === 'human:I') return ask('last verdict was I');
  if (!last && !outdated) return ask('never judged');
  if (!last)
    return ask(
      outdated?.pathHash === now.pathHash ? 'steps changed (Background, role, browser or viewport)' : 'steps changed',
    );
  const difference = whyNotTheSame(last, now);
  if (difference) return ask(difference);
  if (!isHumanPass(last) && !(policy.skips && last.by === 'person')) return ask('last verdict was S');
  if (doubt) return ask(`${doubt.file}:${doubt.line} is unreadable, and may have been a later verdict`);
  if (policy.alwaysAsk) return ask('the scenario is tagged @always-ask');
  if (!policy.enabled) return ask('nothing changed, but reuse of fresh passes is off (skipFreshPasses)');
  if (last.by === 'agent' && !policy.agentVerdicts) return ask('only an agent has judged it');
  return { fresh: true, row: last };
}
