import { expect, test } from 'vitest';
import { isLocal, urlServedBy } from '../../src/setup/dev-server.js';
import { IGNORED, withEntries } from '../../src/setup/ignore-file.js';
import { travels } from '../../src/setup/pin.js';
import { convertScript, startsCucumber } from '../../src/setup/scripts.js';
import { versionInSpec } from '../../src/setup/versions.js';
import { projectWith } from '../support/project.js';
import { holds, textWith } from '../support/property.js';

const FREE = '--tags "@free and not @manual"';

test.each([
  ['verify', 'cucumber-js', `cabinet-verify run ${FREE}`],
  ['verify', "cucumber-js --tags='@mine' --parallel 4 --retry 1", 'cabinet-verify run --tags "@mine" --retry 1'],
  [
    'verify:scenario',
    'node --env-file=.env.local --import tsx ./node_modules/.bin/cucumber-js --',
    'cabinet-verify run',
  ],
  ['verify:demo', 'CABINET_VERIFY_DEMO=1 npx cucumber-js', `CABINET_VERIFY_DEMO=1 cabinet-verify run --demo ${FREE}`],
  ['verify:full', 'cross-env NODE_OPTIONS="--import tsx" cucumber-js', 'cabinet-verify run --tags "not @manual"'],
  [
    'verify:cart',
    'npm run seed && dotenv -e .env.ci -- cucumber-js -f progress -f junit:out.xml features/cart.feature 2>&1 | tee log',
    'npm run seed && dotenv -e .env.ci -- cabinet-verify run --format junit:out.xml features/cart.feature 2>&1 | tee log',
  ],
  ['verify', 'cucumber-js --profile free', undefined],
  ['verify:api', 'cucumber-js --config api.cjs', undefined],
  ['verify', 'cucumber-js $(cat list.txt)', undefined],
  ['verify', 'cucumber-js --tags "@unclosed', undefined],
])('the 0.2 script %s: %s', (name, script, converted) => {
  expect(startsCucumber(script)).toBe(true);
  expect(convertScript(name, script)).toBe(converted);
});

test('a script that only mentions Cucumber is not one that starts it', () => {
  for (const script of ['npm install cucumber', 'rm -rf reports/cucumber', 'echo cucumber-js', 'node cucumber.js'])
    expect(startsCucumber(script), script).toBe(false);
});

test('whatever is converted no longer starts Cucumber', () => {
  holds(textWith(' cucumber-js ', ' && ', ' --tags ', ' -f ', '"', "'", ' node ', ' A=1 ', '\\', ' '), (script) => {
    expect(startsCucumber(convertScript('verify', script) ?? '')).toBe(false);
  });
});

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
  expect(['file:../vendor/a.tgz', 'git+https://example.com/a.git', '~0.3.0'].map(reaches)).toEqual([true, true, true]);
  expect(['file:../../a.tgz', 'file:../..', 'file:/home/a.tgz', 'file:~/a.tgz', 'git+file:///a'].some(reaches)).toBe(
    false,
  );
});

test("the port in Vite's config file beats its default, but not a flag", async () => {
  const config = `export default {
    preview: { port: 1111 },
    server: {
      // port: 2222,
      hmr: { port: 3333 }, proxy: { '/api': { target: 'http://localhost:4444' } }, port: 5555 } };`;
  const { dir } = await projectWith({ 'vite.config.ts': config }, { app: false });
  const ports = ['vite', 'vite --port 81', 'node .'].map((script) => new URL(urlServedBy(script, dir)).port);
  expect(ports).toEqual(['5555', '81', '3000']);
});

test("the app's URL is guessed from its dev script", () => {
  const scripts = ['vite', 'next dev -p 4000', 'PORT=8081 node server.js', 'ng serve', 'vite --port=81', 'node .'];
  expect(scripts.map((script) => new URL(urlServedBy(script)).port)).toEqual([
    '5173',
    '4000',
    '8081',
    '4200',
    '81',
    '3000',
  ]);
  expect(['http://app.localhost', 'http://[::1]:80', 'https://localhost.example.com'].map(isLocal)).toEqual([
    true,
    true,
    false,
  ]);
});
