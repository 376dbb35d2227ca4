// Playwright Test refuses to load beside another copy of itself, and our own may be another
// version. So it is looked up from the program that is running.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Playwright from '@playwright/test';
import { UserError } from '../../core/errors.js';
import { isTooOldPlaywright, OLDEST_PLAYWRIGHT } from '../../core/playwright-version.js';

/** The folder of the `playwright` package. Outside Playwright's own programs, it is ours. */
function runningCopy(): string {
  const from = (file: string) =>
    path.dirname(createRequire(file).resolve('playwright/package.json'));
  try {
    return from(fs.realpathSync(process.argv[1] ?? ''));
  } catch {
    return from(import.meta.url);
  }
}

export function playwrightCli(): string {
  return path.join(runningCopy(), 'cli.js');
}

export function requireRunningPlaywright(): typeof Playwright {
  const load = createRequire(playwrightCli());
  const { version } = load('playwright/package.json');
  if (isTooOldPlaywright(version))
    throw new UserError(
      `cabinet-verify/playwright needs Playwright ${OLDEST_PLAYWRIGHT} or later, and this is ${version}. Upgrade @playwright/test.`,
    );
  return load('playwright/test');
}
