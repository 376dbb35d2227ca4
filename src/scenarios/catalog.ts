import { isUserError, throwProblems } from '../core/errors.js';
import type { Scenario } from '../core/scenario.js';
import { type GherkinSource, scenariosIn } from './gherkin.js';
import { readSource, walkthroughFiles } from './sources.js';

/** The walkthroughs as they are written today. */
export interface Catalog {
  scenarios: Scenario[];
  sources: GherkinSource[];
}

/** Reads the given files, or all. The errors of every file are reported together. */
export function readCatalog(projectDir: string, files: readonly string[] = walkthroughFiles(projectDir)): Catalog {
  const problems: string[] = [];
  const sources: GherkinSource[] = [];
  const scenarios = files.flatMap((file) => {
    try {
      const source = readSource(projectDir, file);
      sources.push(source);
      return scenariosIn(source);
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.push(error.message);
      return [];
    }
  });
  throwProblems(problems);
  return { scenarios, sources };
}

/** The scenarios of each file. */
export function byFile(scenarios: readonly Scenario[]): Map<string, Scenario[]> {
  const files = new Map<string, Scenario[]>();
  for (const scenario of scenarios) {
    const siblings = files.get(scenario.file);
    if (siblings) siblings.push(scenario);
    else files.set(scenario.file, [scenario]);
  }
  return files;
}
