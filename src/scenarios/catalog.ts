import { readConfig } from '../config/settings.js';
import { groupBy } from '../core/collections.js';
import { isUserError, throwProblems } from '../core/errors.js';
import { type Scenario, titleOf, type WrittenScenario } from '../core/scenario.js';
import { type GherkinSource, scenariosIn } from './gherkin.js';
import { readSource, walkthroughFiles } from './sources.js';
import { inVariants } from './variants.js';

/** The walkthroughs as they are written today. */
export interface Catalog {
  scenarios: WrittenScenario[];
  sources: GherkinSource[];
}

/** Reads the files that are valid. `problems` has the error of each of the others, by file. */
export function readValidFiles(
  projectDir: string,
  files: readonly string[],
): Catalog & { problems: Map<string, string> } {
  const variants = Object.keys(readConfig(projectDir).variants);
  const problems = new Map<string, string>();
  const sources: GherkinSource[] = [];
  const scenarios = files.flatMap((file) => {
    try {
      const source = readSource(projectDir, file);
      const read = inVariants(source, scenariosIn(source), variants);
      sources.push(...read.sources);
      return read.scenarios;
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.set(file, error.message);
      return [];
    }
  });
  return { scenarios, sources, problems };
}

/** Reads the given files, or all. The errors of every file are reported together. */
export function readCatalog(
  projectDir: string,
  files: readonly string[] = walkthroughFiles(projectDir),
): Catalog {
  const { problems, ...catalog } = readValidFiles(projectDir, files);
  throwProblems([...problems.values()]);
  return catalog;
}

/** The scenarios of each file. */
export function byFile<S extends Scenario>(scenarios: readonly S[]): Map<string, S[]> {
  return groupBy(scenarios, ({ file }) => file);
}

/**
 * By scenario key: 2 for the second scenario of one title in a file, and so on. The first has no
 * entry.
 */
export function namesakesIn({ scenarios }: Catalog): Map<string, number> {
  const [counts, namesakes] = [new Map<string, number>(), new Map<string, number>()];
  for (const scenario of scenarios) {
    const title = `${scenario.file}\n${titleOf(scenario)}`;
    const count = (counts.get(title) ?? 0) + 1;
    counts.set(title, count);
    if (count > 1) namesakes.set(scenario.key, count);
  }
  return namesakes;
}
