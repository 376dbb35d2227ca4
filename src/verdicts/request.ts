import type { QuestionDraft } from '../core/question.js';
import type { Scenario } from '../core/scenario.js';
import type { RowBase } from '../ledger/writer.js';
import type { CheckVerdicts } from './check-verdicts.js';
import type { Freshness, ScreenComparison } from './freshness.js';
import type { Identity } from './identity.js';

/** Something that needs a P, I, S or N. */
export interface VerdictRequest {
  /** The ledger row to write once there is a verdict. */
  row: Identity & RowBase;
  /** What the asker adds to the question. The rest comes from the row and the ledger. */
  question: QuestionDraft;
  /** Whether a fresh pass may stand in for an answer. */
  reuse: 'on' | 'off' | 'always-ask';
  /** The scenarios of the same file. One of them may own an I that has this check's id. */
  siblings?: readonly Scenario[];
}

/** What the ledger says about a request, before anyone is asked. */
export interface Assessment {
  /** Its `last` is the look that today's screen matches or, failing that, the one to compare it with. */
  verdicts: CheckVerdicts;
  screen: ScreenComparison;
  freshness: Freshness;
  /** Whether `verdicts.last` is about what is there now. */
  matches?: boolean;
  /** Were the screen unchanged, its pass would be reused. So its changes are all that is left to judge. */
  wouldBeFresh?: boolean;
  /** The ids of the signed-off looks that today's screen is not. */
  differsFrom?: string[];
}
