import { createRequire } from 'node:module';

/** An `import` would first scan Playwright's whole bundle for export names, which doubles its load time. */
export function loadPlaywright(): typeof import('playwright') {
  return createRequire(import.meta.url)('playwright');
}
