import type { WorkflowConfig } from '../../../config/workflow.js';
import { findLoopTrigger } from './loop-trigger.js';
import { anyOf, isQuestion, sentencesOf } from './prose.js';
import { type Factor, factorsOf, sumOf } from './score.js';

export type Mode = 'LOOP' | 'TASK' | 'DIRECT';

export interface Classification {
  mode: Mode;
  trigger: string | null;
  score: number;
  /** The score has reached the threshold. */
  isTask: boolean;
  factors: Factor[];
  isQuestion: boolean;
  /** It tells the agent to drop the work in hand. */
  callsOff: boolean;
}

const CALLS_OFF = anyOf(
  `never ?mind, forget (?:it|that), leave it, that's enough, cancel, abort, (?<!(?:n't|not|never) )stop`,
);

export function classify(request: string, config: WorkflowConfig): Classification {
  const sentences = sentencesOf(request);
  const trigger = findLoopTrigger(sentences, [...config.loopTriggers, ...config.extraLoopTriggers]);
  const factors = factorsOf(sentences, config.weights);
  const score = sumOf(factors);
  const isTask = score >= config.threshold;
  const mode = trigger ? 'LOOP' : isTask ? 'TASK' : 'DIRECT';
  const asksForNoWork = mode === 'DIRECT' && factors.length === 0;
  return {
    mode,
    trigger,
    score,
    isTask,
    factors,
    isQuestion: asksForNoWork && sentences.some(isQuestion),
    callsOff:
      asksForNoWork &&
      sentences.some((sentence) => !isQuestion(sentence) && CALLS_OFF.test(sentence)),
  };
}
