import type { RowOf } from '../../core/entries.js';
import type { History } from '../../ledger/history/history.js';
import { LedgerWriter } from '../../ledger/writer.js';
import type { ProjectState } from './progress.js';

const TOPIC = 'hook';

/** What a hook can do about a broken rule, and whether the rule then held. */
const ACTIONS = {
  blocked: 'enforced',
  denied: 'enforced',
  /** Soft enforcement let it through. */
  reminded: 'bypassed',
  /** Blocking led nowhere. */
  'gave-up': 'bypassed',
  /** The user interrupted, or Claude Code overrode the block. */
  overridden: 'bypassed',
  /** The agent stopped to ask the user something. The work is still open. */
  paused: 'paused',
  /** Work that a pause had left open was called off. */
  dropped: 'bypassed',
  /** The enforcement was lowered during a turn. */
  loosened: 'bypassed',
  /** A commit left git's own hooks out. */
  'no-verify': 'bypassed',
} as const;

export interface Intervention {
  rule: 'stop' | 'commit' | 'ledger-write' | 'enforcement';
  action: keyof typeof ACTIONS;
  sessionId: string;
  /** One line on what was wrong. */
  summary: string;
}

/** A broken rule, and what the agent should do about it. */
export type Objection = Pick<Intervention, 'rule' | 'summary'> & { advice: string[] };

/** Writes a ledger file of its own, so it needs no lock. */
export function recordIntervention(
  evidence: ProjectState,
  { rule, action, sessionId, summary }: Intervention,
): void {
  const writer = new LedgerWriter({ command: TOPIC }, evidence);
  try {
    writer.record({
      topic: TOPIC,
      scenarioFile: '',
      scenarioTitle: 'Workflow',
      checkId: rule,
      description: `${rule}: ${action}`,
      verdict: 'auto:fail',
      by: 'auto',
      notes: summary,
      data: { action, sessionId },
    });
    writer.mark({ kind: 'run-end', outcome: 'failed', exitCode: 1 });
  } finally {
    writer.close();
  }
}

function interventionOf({ checkId, ts, notes, data: { action, sessionId } }: RowOf<'hook'>) {
  const effect = ACTIONS[action as Intervention['action']] ?? 'enforced';
  return { at: ts, rule: checkId, action, effect, sessionId, summary: notes ?? '' };
}

/** Oldest first. */
export function interventionsIn(history: History) {
  return history.rowsOf(TOPIC).map(interventionOf);
}
