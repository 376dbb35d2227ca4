import path from 'node:path';
import { portablePath } from '../../core/project-paths.js';
import type { Scenario } from '../../core/scenario.js';
import { codedScenario, TITLE_SEPARATOR } from '../../scenarios/coded.js';

/** A test, as a worker and a reporter both know it. */
export interface TestNames {
  rootDir: string;
  /** Its file, its groups, and its own title. */
  titlePath: string[];
  project: string;
  /** Where it is declared, which may be in a helper that its file calls. */
  location: { file: string; line: number };
}

export function scenarioOfTest(projectDir: string, names: TestNames): Scenario {
  const [relative = '', ...titles] = names.titlePath;
  const file = path.resolve(names.rootDir, relative);
  return codedScenario({
    file: portablePath(projectDir, file),
    line: names.location.file === file ? names.location.line : 0,
    name: titles.filter(Boolean).join(TITLE_SEPARATOR),
    variant: names.project || undefined,
  });
}
