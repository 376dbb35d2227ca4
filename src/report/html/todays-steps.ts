import type { Row } from '../../core/entries.js';
import { isUserError } from '../../core/errors.js';
import { type Scenario, type Step, splitCheckId } from '../../core/scenario.js';
import type { ScenarioResults } from '../../run/summarize.js';
import { readCatalog } from '../../scenarios/catalog.js';
import { plannedChecks } from '../../scenarios/checklist.js';

/** A run can be reported while its features are broken or gone. */
function unlessBroken<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (isUserError(error)) return [];
    throw error;
  }
}

/** `check "1.01 slug" the form is shown` gives "slug: the form is shown". */
function wordsOf({ check, text, description }: Step): string {
  const named = splitCheckId(check?.argument ?? '').description;
  const claim = /^check (?:"[^"]*"|'[^']*') +(\S.*)$/s.exec(text)?.[1];
  return claim && /^[a-z0-9-]+$/.test(named) ? `${named}: ${claim}` : named || (description ?? '');
}

/**
 * What the features say and the ledger does not: a check's claim, and the words of checks that were
 * not reached.
 */
export class TodaysSteps {
  private readonly scenarios: Map<string, Scenario>;
  private readonly checks = new Map<string, Step[]>();

  constructor(private readonly projectDir: string) {
    const scenarios = unlessBroken(() => readCatalog(projectDir).scenarios);
    this.scenarios = new Map(scenarios.map((scenario) => [scenario.key, scenario]));
  }

  /** The step's own words only while it is the step that ran. */
  describe(row: Row): string {
    const step = this.checksOf(row.scenario).find(({ pathHash }) => pathHash === row.pathHash);
    const words = step?.check?.kind === 'auto' ? wordsOf(step) : '';
    return words.startsWith(`${row.description}: `) ? words : row.description;
  }

  describeUnreached({ key }: ScenarioResults, checkId: string): string {
    const step = this.checksOf(key).find((check) => check.checkId === checkId);
    return step ? wordsOf(step) : '';
  }

  /**
   * How many of the project's scenarios are not among these. 0.2 rows know a scenario only by its
   * name.
   */
  countOthers(scenarios: readonly ScenarioResults[]): number {
    const ran = new Set(scenarios.flatMap(({ key, file, name }) => [key, `${file}\0${name}`]));
    return [...this.scenarios.values()].filter(
      ({ key, file, name, example }) => !ran.has(key) && (example || !ran.has(`${file}\0${name}`)),
    ).length;
  }

  private checksOf(key: string): Step[] {
    const scenario = this.scenarios.get(key);
    if (!scenario) return [];
    const checks =
      this.checks.get(key) ?? unlessBroken(() => plannedChecks(this.projectDir, scenario));
    this.checks.set(key, checks);
    return checks;
  }
}
