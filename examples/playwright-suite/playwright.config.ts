import { defineConfig, devices } from '@playwright/test';

const port = process.env.PORT ?? '4875';
const baseURL = `http://127.0.0.1:${port}`;
const signedIn = { storageState: 'playwright/.auth/alice.json' };

export default defineConfig({
  testDir: 'tests',
  fullyParallel: true,
  retries: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: [['list'], ['html', { open: 'never' }]],
  use: {
    baseURL,
    locale: 'en-US',
    timezoneId: 'UTC',
    launchOptions: { executablePath: process.env.CHROMIUM_PATH },
  },
  projects: [
    { name: 'setup', testMatch: 'auth.setup.ts' },
    {
      name: 'desktop',
      use: { ...devices['Desktop Chrome'], ...signedIn },
      dependencies: ['setup'],
    },
    { name: 'phone', use: { ...devices['Pixel 7'], ...signedIn }, dependencies: ['setup'] },
  ],
  webServer: {
    command: 'npm run -s app',
    cwd: process.env.VERDACCIO_EXAMPLE ?? '../verdaccio',
    env: { PORT: port, PUBLISHED_AT: '2020-01-01T00:00:00Z' },
    url: `${baseURL}/demo-beta`,
    reuseExistingServer: true,
    timeout: 120_000,
  },
});
