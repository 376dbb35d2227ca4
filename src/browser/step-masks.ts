import type { Scenario } from '../core/scenario.js';
import { optionValues } from '../scenarios/flows/grammar.js';
import { readPhrase } from '../scenarios/flows/phrases.js';
import { decode } from '../scenarios/flows/quoting.js';

/**
 * The masks that a scenario's built-in questions will give. Known ahead, they also hold for what is
 * shot before those.
 */
export function masksOfSteps(scenario: Scenario | undefined): string[] {
  const masking = scenario?.steps.filter(({ text }) => text.includes('masking')) ?? [];
  return masking
    .flatMap(({ text }) => optionValues(readPhrase(text), 'mask'))
    .map((selector) => decode(selector));
}
