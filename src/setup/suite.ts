// What `init` does for a project that has a Playwright Test suite.
import { isTooOldPlaywright, OLDEST_PLAYWRIGHT } from '../core/playwright-version.js';
import { plural, shellWord } from '../core/text.js';
import { ADAPTER, configArgs, importsOfTest } from '../scenarios/playwright-suite.js';
import { SCRIPTS } from './scripts.js';
import { installedVersion, type Site } from './site.js';

const PLAYWRIGHT = ['@playwright/test', 'playwright/test'];
const MOST_SHOWN = 10;

/** Were git to see these, each run would change the code that its results are about. */
export const PLAYWRIGHT_OUTPUTS = ['test-results/', 'playwright-report/', 'blob-report/'];

export function suiteScripts(config: string): Record<string, string> {
  const reports = Object.entries(SCRIPTS).filter(([name]) => name.startsWith('report:'));
  const verify = ['playwright test', ...configArgs(config).map(shellWord)].join(' ');
  return { verify, ...Object.fromEntries(reports) };
}

export function suiteWarnings(site: Site): string[] {
  const version = installedVersion(site, '@playwright/test');
  return version && isTooOldPlaywright(version)
    ? [`${ADAPTER} needs @playwright/test ${OLDEST_PLAYWRIGHT} or later, and this is ${version}.`]
    : [];
}

/** The lines that show which imports to change. None once they all are. */
export function importsToChange({ dir }: Site): string[] {
  const imports = importsOfTest(dir, PLAYWRIGHT);
  if (imports.length === 0) return [];
  const shown = imports.slice(0, MOST_SHOWN).flatMap(({ file, line, text }) => {
    const statement = text.replace(/\s+/g, ' ');
    const changed = statement.replace(/@?playwright\/test(?=['"])/, ADAPTER);
    return [`  ${file}:${line}`, `    - ${statement}`, `    + ${changed}`];
  });
  const more = imports.length - MOST_SHOWN;
  return [
    `This project has a Playwright Test suite. Change ${imports.length > 1 ? 'these imports' : 'this import'}, and its screenshots become questions:`,
    ...shown,
    ...(more > 0 ? [`  and ${plural(more, 'more import')} of the same kind`] : []),
  ];
}
