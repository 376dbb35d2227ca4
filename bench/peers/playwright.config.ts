import os from 'node:os';
import { defineConfig } from '@playwright/test';
import { defineBddConfig } from 'playwright-bdd';
import { BROWSER } from './journey.js';

const defaults = {
  testDir: defineBddConfig({ features: 'features/*.feature', steps: 'bdd-steps.ts' }),
  use: { launchOptions: BROWSER },
};
const tuned = {
  workers: os.availableParallelism(),
  fullyParallel: true,
  globalSetup: './store-sign-in.ts',
  use: { storageState: 'state.json' },
};

export default process.env.BENCH_TUNED ? defineConfig(defaults, tuned) : defineConfig(defaults);
