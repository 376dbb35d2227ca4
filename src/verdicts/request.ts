import type { QuestionDraft } from '../core/question.js';
import type { Scenario } from '../core/scenario.js';
import type { RowBase } from '../ledger/writer.js';
import type { Policy } from './decide.js';
import type { Identity } from './identity.js';

/** Something that needs a P, I, S or N. */
export interface VerdictRequest {
  /** The ledger row to write once there is a verdict. */
  row: Identity & RowBase;
  /** What the asker adds to the question. The rest comes from the row and the ledger. */
  question: QuestionDraft;
  /** Whether a fresh pass may stand in for an answer. */
  reuse: Policy['reuse'];
  /** Whether any answer that was given to it as a deferred question stands. */
  deferredAnswers?: boolean;
  /** The scenarios of the same file. One of them may own an I that has this check's id. */
  siblings?: readonly Scenario[];
}
