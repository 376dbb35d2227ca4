// The adapter's files that something loads by path. scripts/bundle.ts builds them.
import path from 'node:path';
import { PACKAGE_ROOT } from '../../system/package-info.js';

/** Loaded by every test file, as an ES module or as CommonJS. */
export const PLAYWRIGHT_ENTRY = 'api/playwright/index';

export const ADAPTER_ENTRIES = [
  'api/playwright/worker',
  'api/playwright/host',
  'api/playwright/finish',
  'api/playwright/list-reporter',
] as const;

export function adapterFile(entry: (typeof ADAPTER_ENTRIES)[number]): string {
  return path.join(PACKAGE_ROOT, 'dist', `${entry}.js`);
}
