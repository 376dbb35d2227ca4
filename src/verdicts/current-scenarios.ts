import type { Scenario } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { readCatalog } from '../scenarios/catalog.js';
import { currentTests } from './coded-tests.js';

/** The project's scenarios, whatever runs them: those of its features and flows, and its tests. */
export function currentScenarios(
  projectDir: string,
  history: History,
  catalog = readCatalog(projectDir),
): Scenario[] {
  return [...catalog.scenarios, ...currentTests(projectDir, history)];
}
