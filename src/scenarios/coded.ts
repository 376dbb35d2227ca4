// A scenario that is written as code, such as a test. Only its runner can read it, so the ledger
// keeps its description.
import type { Row } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import { type Scenario, withVariant } from '../core/scenario.js';

export type CodedScenario = Pick<Scenario, 'file' | 'line' | 'name' | 'variant'> & {
  role?: string;
};

/** Stands between the titles of a test's groups and its own. */
export const TITLE_SEPARATOR = ' › ';
/** The check id of a test's own assertions. */
export const TEST_CHECK_ID = 'test';

/** Its whole body counts as one step. The checks in it are known only once it has run. */
export function codedScenario({
  file,
  line,
  name,
  role = 'unknown',
  variant,
}: CodedScenario): Scenario {
  const pathHash = shortHash(name);
  const scenario: Scenario = {
    ...{ file, line, name, role, tags: [], example: null, exampleKey: '' },
    key: shortHash(`${file}\n${name}`),
    steps: [{ keyword: '', text: name, line, checkId: TEST_CHECK_ID, pathHash, background: '' }],
    stepsHash: pathHash,
    isCoded: true,
  };
  return variant ? withVariant(scenario, variant) : scenario;
}

/** The test that a row was written in, if it was one. A sign-off has nothing else to tell it by. */
export function codedScenarioOf(row: Row): Scenario | undefined {
  if (row.pathHash !== shortHash(row.scenarioTitle)) return undefined;
  const scenario = codedScenario({
    ...{ file: row.scenarioFile, line: row.line ?? 1, name: row.scenarioTitle },
    ...{ role: row.role, variant: row.example?.variant },
  });
  return scenario.key === row.scenario ? scenario : undefined;
}

/** Git may give the same file other line ends on another machine. */
export function testFileHash(text: string): string {
  return shortHash(text.replaceAll('\r\n', '\n'));
}
