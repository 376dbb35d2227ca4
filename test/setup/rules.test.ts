import { expect, test } from 'vitest';
import { findDevServers, isLocal, urlServedBy } from '../../src/setup/dev-server.js';
import { IGNORED, withEntries } from '../../src/setup/ignore-file.js';
import { travels } from '../../src/setup/pin.js';
import { versionInSpec } from '../../src/setup/versions.js';
import { projectWith } from '../support/project.js';
import { holds, textWith } from '../support/property.js';

test('.gitignore only grows, and only once', () => {
  holds(textWith('\n', 'reports', '/', '!', '.env.local', '# ', '**/'), (text) => {
    const once = withEntries(text, IGNORED);
    expect(once.startsWith(text)).toBe(true);
    expect(withEntries(once, IGNORED)).toBe(once);
  });
});

test('versions are read from tarballs, tags and ranges', () => {
  const specs = [
    'file:../cabinet-verify-0.2.1.tgz',
    'git+ssh://host/x.git#v0.3.0',
    '^0.2',
    '0.10.x',
    '>=0.2',
    'file:../x',
  ];
  expect(specs.map(versionInSpec)).toEqual(['0.2.1', '0.3.0', '0.2', '0.10', undefined, undefined]);
});

test('only a dependency inside the repository, or on a server, reaches CI', () => {
  const reaches = (spec) => travels({ dir: '/repo/e2e', spec }, { top: '/repo' });
  expect(['file:../vendor/a.tgz', 'git+https://example.com/a.git', '~0.3.0'].map(reaches)).toEqual([
    true,
    true,
    true,
  ]);
  expect(
    ['file:../../a.tgz', 'file:../..', 'file:/home/a.tgz', 'file:~/a.tgz', 'git+file:///a'].some(
      reaches,
    ),
  ).toBe(false);
});

test("the port in Vite's config file beats its default, but not a flag", async () => {
  const config = `export default {
    preview: { port: 1111 },
    server: {
      // port: 2222,
      hmr: { port: 3333 }, proxy: { '/api': { target: 'http://localhost:4444' } }, port: 5555 } };`;
  const { dir } = await projectWith({ 'vite.config.ts': config }, { app: false });
  const ports = ['vite', 'vite --port 81', 'node .'].map(
    (script) => new URL(urlServedBy(script, dir)).port,
  );
  expect(ports).toEqual(['5555', '81', '3000']);
});

test('a Storybook is a dev server too, and starts without opening a tab', () => {
  const scripts = { storybook: 'storybook dev -p 6006', dev: 'next dev' };
  const site = { dir: '/app', top: '/app', folders: [], manifests: [{ dir: '/app', scripts }] };
  expect(findDevServers(site)).toEqual([
    { command: 'npm run dev', url: 'http://localhost:3000' },
    { command: 'npm run storybook -- --ci', url: 'http://localhost:6006' },
  ]);
});

test("the app's URL is guessed from its dev script", () => {
  const scripts = [
    'vite',
    'next dev -p 4000',
    'PORT=8081 node server.js',
    'ng serve',
    'vite --port=81',
    'node .',
  ];
  expect(scripts.map((script) => new URL(urlServedBy(script)).port)).toEqual([
    '5173',
    '4000',
    '8081',
    '4200',
    '81',
    '3000',
  ]);
  expect(
    ['http://app.localhost', 'http://[::1]:80', 'https://localhost.example.com'].map(isLocal),
  ).toEqual([true, true, false]);
});
