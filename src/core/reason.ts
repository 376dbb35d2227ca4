import * as z from 'zod';

/** Why a question is asked: a code for programs, and its wording for people. */
export const REASONS = {
  'never-judged': 'never judged',
  'last-was-issue': 'last verdict was I',
  'last-was-skip': 'last verdict was S',
  'steps-changed': 'steps changed',
  'context-changed': 'steps changed (Background, role, browser or viewport)',
  'question-changed': 'question changed',
  'screen-changed': 'screen changed',
  'snapshot-changed': 'screen differs from its committed snapshot',
  'snapshot-shows-less': 'its committed snapshot never showed all of it',
  'sees-more': 'this version sees more of the screen than the one that it was judged with',
  'code-changed': 'code changed',
  'picture-missing': 'the picture that was judged is missing or damaged',
  'never-still': 'the screen never stopped changing',
  'too-tall': 'the page is too tall to compare',
  gap: 'part of the screen could not be captured, so it cannot be compared',
  'not-compared': 'the screen was not compared',
  'outside-git': 'there is no picture to compare, and outside git the code cannot be compared',
  'damaged-ledger': 'is unreadable, and may have been a later verdict',
  'always-ask': 'the scenario is tagged @always-ask',
  video: 'the scenario is tagged @video, and motion cannot be compared',
  'reuse-off': 'nothing changed, but reuse of fresh passes is off (skipFreshPasses)',
  'agent-only': 'only an agent has judged it',
  'not-first-hand':
    'its verdict came through an agent, and workflow.refuseRelayed wants it first hand',
  halted: 'the critique is halted',
} as const;

export type Reason = keyof typeof REASONS;

/** A code from a later version is dropped, and its `why` still explains it. */
export const reasonSchema = z
  .enum(Object.keys(REASONS) as Reason[])
  .optional()
  .catch(undefined);

/** The two fields that a question or a row gives its reason in. `subject` leads the wording. */
export function askedBecause(reason: Reason, subject?: string): { reason: Reason; why: string } {
  return { reason, why: subject ? `${subject} ${REASONS[reason]}` : REASONS[reason] };
}
