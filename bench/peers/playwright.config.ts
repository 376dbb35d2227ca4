import { defineConfig } from '@playwright/test';
import { BROWSER, STORED_SIGN_IN } from './journey.js';

const bdd = process.env.BENCH_BDD ? await import('playwright-bdd') : undefined;

export default defineConfig({
  testDir: bdd?.defineBddConfig({ features: 'features/*.feature', steps: 'bdd-steps.ts' }),
  workers: Number(process.env.BENCH_WORKERS),
  fullyParallel: true,
  reporter: 'dot',
  snapshotPathTemplate: 'screens/{arg}{ext}',
  expect: { timeout: 30_000 },
  use: { launchOptions: BROWSER, storageState: STORED_SIGN_IN },
});
