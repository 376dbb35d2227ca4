// The claims of docs/architecture.md that import rules cannot check.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';

const SOURCE = path.join(REPO, 'src');
const files = fs.readdirSync(SOURCE, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const filesWith = (pattern) =>
  files
    .filter((file) => pattern.test(fs.readFileSync(path.join(SOURCE, file), 'utf8')))
    .map((file) => file.replaceAll(path.sep, '/'));

test("only judge.ts records a judge's verdict", () => {
  expect(filesWith(/\.recordJudgement\(/)).toEqual(['verdicts/judge.ts']);
});

test("Cucumber's and Playwright's internals are each touched in one place", () => {
  const touching = filesWith(
    /supportCodeLibraryBuilder|matchesStepName|stepDefinitions|isn't running|cucumber\/lib\//,
  );
  expect([...new Set(touching.map(path.posix.dirname))]).toEqual(['runner/cucumber-internals']);
  expect(filesWith(/__pw_|x-playwright-|chromium_headless_shell/)).toEqual([
    'browser/playwright-internals.ts',
  ]);
});

test('only entry points read the environment, and git inherits it', () => {
  const isEntryPoint = (file) => /^(cli\/|api\/|register\.ts|runner\/support-entry\.ts)/.test(file);
  const readers = filesWith(/process\.(env|cwd\(|argv)|hostOf\(process\)/).filter(
    (file) => !isEntryPoint(file),
  );
  // `hostOf` reads the process that an entry point hands to it.
  expect(readers).toEqual(['core/host.ts', 'system/git.ts']);
});

test('pictures leave a page in one place, which masks them', () => {
  // The other is compared with a suite's committed snapshot, and is never kept.
  expect(filesWith(/\.screenshot\(/)).toEqual([
    'api/playwright/snapshot.ts',
    'browser/capture/masks.ts',
  ]);
  expect(filesWith(/\.screencast\./)).toEqual(['browser/capture/film.ts']);
});

test('a bundled package that is loaded on demand is used through its default export', () => {
  // In the bundle, `import()` of a CommonJS package gives no other.
  const byName =
    /(?<!default: \w+ \} = )await import\('(?!\.|x'|@?playwright|tsx\/)[^']+'\)(?!\)\.default)/;
  expect(filesWith(byName)).toEqual([]);
});
