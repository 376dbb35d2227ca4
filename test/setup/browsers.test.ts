import fs from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { BIN, cleanEnv, start } from '../support/command.js';
import { projectWith } from '../support/project.js';

test("install --browsers asks for our own Playwright's build, and says what to do when it cannot get it", async () => {
  const project = await projectWith();
  const env = {
    PLAYWRIGHT_DOWNLOAD_HOST: project.url,
    PLAYWRIGHT_BROWSERS_PATH: project.path('browsers'),
    NO_PROXY: '127.0.0.1',
  };
  const result = await project.cli(['install', '--browsers'], { env });
  expect(result.exitCode).toBe(2);
  expect(result.stderr).toContain('Playwright could not install chromium. Check the network');
  const manifest = createRequire(import.meta.url).resolve('playwright-core/package.json');
  const { browsers } = JSON.parse(
    fs.readFileSync(manifest.replace('package.json', 'browsers.json'), 'utf8'),
  );
  const { revision, browserVersion } = browsers.find(({ name }) => name === 'chromium');
  expect(project.requests[0]).toMatch(new RegExp(`/(${revision}|${browserVersion})/`));
});

test('a copy that was installed from git without being built says so', async () => {
  const project = await projectWith(
    { 'copy/bin/cabinet-verify.mjs': fs.readFileSync(BIN) },
    { app: false },
  );
  const { done } = start(process.execPath, ['copy/bin/cabinet-verify.mjs', 'init'], {
    cwd: project.dir,
    env: cleanEnv(),
  });
  const { exitCode, stderr } = await done;
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringContaining('run `npm install` and `npm pack`'),
  ]);
});
