import { addNote } from '../task-list/edit.js';
import { findStoryFile } from '../task-list/find.js';
import type { Critique } from './critique.js';
import { PHASES, type Phase } from './phases.js';
import { rowOf } from './rows.js';
import { SKIP_REASON } from './skips.js';

export function skipWarning(taskId: string): string {
  return `The self-critique of ${taskId} is skipped. The risk: bugs, security faults and missed edge cases that the tests do not catch go unreviewed. The skip is recorded, and shows in every report.`;
}

/**
 * Skips the phases that have not passed on this code, and gives them. A `lasting` skip also holds
 * for a later `done` on the same code.
 */
export function skipCritique(critique: Critique, { lasting }: { lasting: boolean }): Phase[] {
  const { run, subject, standing } = critique;
  const phases = PHASES.filter((phase) => standing[phase].status !== 'passed');
  if (phases.length === 0) return [];
  run.terminal.warn(skipWarning(subject.taskId));
  const isNoted = phases.every((phase) => standing[phase].status === 'skipped');
  for (const phase of phases) {
    run.ledger.record({
      ...rowOf(subject, phase, 'skip', { lasting }),
      description: `The self-critique, ${phase}`,
      verdict: 'human:S',
      by: 'unanswered',
      notes: `${SKIP_REASON}: skipped with --skip-critique`,
    });
  }
  critique.save();
  const story = findStoryFile(run.settings.paths.root, subject.taskId);
  const today = new Date().toISOString().slice(0, 10);
  if (story && !isNoted)
    addNote(
      story,
      `Self-critique skipped on ${today} with --skip-critique (${phases.join(' and ')}).`,
    );
  return phases;
}
