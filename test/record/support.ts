import path from 'node:path';
import { REPO } from '../support/command.js';

const moduleOf = (name) => JSON.stringify(path.join(REPO, `test/record/${name}.ts`));

/**
 * The step file with which a scripted person takes this journey: the source of a function of a
 * `Person`.
 */
export function personWho(journey) {
  return {
    'steps/person.mts': `import { usesTheApp } from ${moduleOf('person')};
      import { JOURNEYS } from ${moduleOf('journeys')};
      usesTheApp(${journey});`,
  };
}

/** A flow's steps, each as its line. */
export function stepsOf(text) {
  return [...text.matchAll(/^\s*- (.*)$/gm)].map(([, step]) => step);
}
