// Questions with the same words and no id of their own are told apart by what was done just before
// each.
import { shortHash } from '../core/hash.js';
import type { Scenario, Step } from '../core/scenario.js';

const ACTIONS_KEPT = 4;

/** Hashes of the last few actions before a step, nearest first. Other checks do not count. */
export function anchorOf({ steps }: Scenario, index: number): string {
  const actions = steps.slice(0, index).filter((step) => !step.check);
  return actions
    .slice(-ACTIONS_KEPT)
    .map((step) => shortHash(step.text, 6))
    .reverse()
    .join(' ');
}

function sharedActions(a: string, b: string): number {
  const [ours, theirs] = [a.split(' '), b.split(' ')];
  const differs = ours.findIndex((hash, at) => hash !== theirs[at]);
  return differs < 0 ? ours.length : differs;
}

/** The one candidate whose actions fit an anchor best, if there is one. */
export function stepAtAnchor(
  scenario: Scenario,
  candidates: readonly Step[],
  anchor: string,
): Step | undefined {
  const fits = candidates.map((step) =>
    sharedActions(anchor, anchorOf(scenario, scenario.steps.indexOf(step))),
  );
  const best = Math.max(1, ...fits);
  const [step, ...others] = candidates.filter((_, at) => fits[at] === best);
  return others.length === 0 ? step : undefined;
}
