import type { AnswerRules } from '../../core/question.js';
import { type Redact, redactValues } from '../../core/redact.js';
import type { DataOf } from '../../core/topics.js';
import type { View } from '../../core/view.js';

export type Stage = 'criteria' | 'gates' | 'regression' | 'browser' | 'security';

/**
 * What a check came to. `skipped` is no pass: there was nothing to check, or a judge said that it
 * does not apply.
 */
export interface GateResult {
  status: 'pass' | 'fail' | 'unanswered' | 'skipped';
  /** One line. */
  detail: string;
  /** A command's output, or a list of what is wrong. */
  output?: string;
  warnings?: string[];
  durationMs?: number;
  /** The self-critique's open questions, for whoever ran `done` to answer. */
  toAnswer?: string[];
  /** An agent gave the verdict. */
  byAgent?: true;
  /** An agent passed on a person's verdict. */
  relayed?: true;
  /**
   * Those of its walkthroughs' verdicts that an agent gave or relayed. Several checks can rest on
   * one.
   */
  verdicts?: { id: string; checkId: string; byAgent: boolean }[];
  /** The ledger rows of the deferred questions that it waits for. */
  waitsOn?: string[];
}

/** What a check gives when no program can decide. */
export interface Referral {
  status: 'ask';
  question: string;
  /** Why it is asked, in one line. */
  detail: string;
  /** More lines for the judge. */
  evidence?: string[];
  /**
   * What the question is about. It is shown with the result too, when nobody has been asked yet.
   */
  output?: string;
  views?: View[];
  rules?: AnswerRules;
  /** More for the ledger row's `data`. */
  data?: DataOf<'gate'>;
}

export interface RoundSoFar {
  /** A check has failed, so nobody is to be asked: the fix might void their answers. */
  hasFailed: boolean;
}

/** One line of `done`'s report, before it has run. */
export interface Check {
  stage: Stage;
  /** The ledger's check id, and the name in last-failure.json. */
  name: string;
  /** Shown in place of the name. */
  label?: string;
  /** Any other check only warns. */
  required: boolean;
  /**
   * For a check that asks and records its own questions. `first` runs ahead of the criteria and the
   * tests; `last` runs with the questions, so only once no program has found a fault.
   */
  when?: 'first' | 'last';
  /** It may change the code, so it runs ahead of a `first` check, whose answers that would void. */
  mends?: boolean;
  /** It uses what the walkthroughs have left, so it runs after the other programs. */
  isLate?: boolean;
  /** More for the ledger row's `data`. */
  data?: DataOf<'gate'>;
  /** Undefined leaves the check out of the report: it looks for a fault, and found none. */
  run(round: RoundSoFar): Promise<GateResult | Referral | undefined> | GateResult | Referral;
}

export interface CheckResult
  extends Omit<GateResult, 'status'>,
    Pick<Check, 'stage' | 'name' | 'label' | 'required'> {
  /**
   * `warn`: it failed, but is not required. `not-asked`: its question waits until the failures are
   * mended.
   */
  status: GateResult['status'] | 'warn' | 'not-asked';
}

export const pass = (detail: string): GateResult => ({ status: 'pass', detail });
export const fail = (detail: string, output?: string): GateResult => ({
  status: 'fail',
  detail,
  output,
});
export const skip = (detail: string): GateResult => ({ status: 'skipped', detail });

/** A failure in full, as last-failure.json and the ledger give it. */
export function fullText({ detail, output }: Pick<GateResult, 'detail' | 'output'>): string {
  return output ? `${detail}\n${output}` : detail;
}

export function redactResult(result: CheckResult, redact: Redact): CheckResult {
  return redactValues(result, redact, new Set(['stage', 'status', 'name', 'waitsOn']));
}
