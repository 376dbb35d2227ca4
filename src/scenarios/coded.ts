// A scenario that is written as code, such as a test. Only its runner can read it, so the ledger
// keeps its description.
import { shortHash } from '../core/hash.js';
import type { Scenario } from '../core/scenario.js';
import { withVariant } from './variants.js';

export type CodedScenario = Pick<Scenario, 'file' | 'line' | 'name' | 'role' | 'variant'>;

/** Its whole body counts as one step. The checks in it are known only once it has run. */
export function codedScenario({ file, line, name, role, variant }: CodedScenario): Scenario {
  const pathHash = shortHash(name);
  const scenario: Scenario = {
    ...{ file, line, name, role, tags: [], example: null, exampleKey: '' },
    key: shortHash(`${file}\n${name}`),
    steps: [{ keyword: '', text: name, line, checkId: 'test', pathHash, background: '' }],
    stepsHash: pathHash,
    isCoded: true,
  };
  return variant ? withVariant(scenario, variant) : scenario;
}
