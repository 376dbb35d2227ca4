import type { WorkflowConfig } from '../../config/workflow.js';
import { findLoopTrigger } from './loop-trigger.js';
import { isQuestion, sentencesOf } from './prose.js';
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
}

export function classify(request: string, config: WorkflowConfig): Classification {
  const sentences = sentencesOf(request);
  const trigger = findLoopTrigger(sentences, [...config.loopTriggers, ...config.extraLoopTriggers]);
  const factors = factorsOf(sentences, config.weights);
  const score = sumOf(factors);
  const isTask = score >= config.threshold;
  const mode = trigger ? 'LOOP' : isTask ? 'TASK' : 'DIRECT';
  return { mode, trigger, score, isTask, factors, isQuestion: factors.length === 0 && sentences.some(isQuestion) };
}
