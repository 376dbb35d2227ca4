import fs from 'node:fs';
import path from 'node:path';
import type { Scenario } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { readCatalog } from '../scenarios/catalog.js';
import { codedScenario } from '../scenarios/coded.js';

/**
 * The project's scenarios, whatever runs them: those of its features and flows, and the coded ones
 * whose file remains.
 */
export function currentScenarios(projectDir: string, history: History): Scenario[] {
  const coded = history.attempts.all().flatMap(({ start }) => {
    if (!start?.coded || !fs.existsSync(path.resolve(projectDir, start.scenarioFile))) return [];
    return codedScenario({ file: start.scenarioFile, name: start.scenarioTitle, ...start.coded });
  });
  return [...readCatalog(projectDir).scenarios, ...coded];
}
