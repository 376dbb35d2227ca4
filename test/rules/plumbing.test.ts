import fs from 'node:fs';
import { builtinModules } from 'node:module';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { keepListenersInScenario, wrapApiFetch } from '../../src/browser/playwright-internals.js';
import { UserError } from '../../src/core/errors.js';
import { connect, listen } from '../../src/system/channel.js';
import { ChannelClosed } from '../../src/system/peer.js';
import { commandsIn, unwrapped } from '../../src/system/shell.js';
import { cleanEnv, REPO, start } from '../support/command.js';
import { holds, textWith } from '../support/property.js';

test.each([
  ['A=1 sudo timeout 5 git commit -m "a; b" >log 2>&1', ['git commit -m a; b']],
  ['a $(b `c`) | d && if e; then f; fi # g', ['c', 'b `c`', 'a $(b `c`)', 'd', 'e', 'f']],
  ["cat <<'END'\nrm x\nEND\nls", ['cat', 'ls']],
])('the shell line %j runs %j', (line, commands) => {
  expect(commandsIn(line).map((command) => unwrapped(command).join(' '))).toEqual(commands);
});

test('a faulty shell line is read as far as it goes', () => {
  holds(textWith('"', "'", '$(', ')', '<<E\n', '`', '\\', '&&', '{', 'if '), (rest) => {
    expect(commandsIn(`first 1\n${rest}`)[0].words).toEqual(['first', '1']);
  });
});

test('the channel carries any text, tells a fault of the user from a bug, and fails open calls when it closes', async () => {
  const server = await listen((peer) =>
    peer.serve({
      echo: (value) => ({ value }),
      refuse: () => Promise.reject(new UserError('no')),
      crash: () => Promise.reject(new TypeError('bug')),
      hang: () => new Promise(() => {}),
    }),
  );
  onTestFinished(() => server.close());
  const call = (await connect(server.address)).remote();
  expect(await Promise.all([call('echo', 'a\u2028\nb'), call('echo')])).toEqual([
    { value: 'a\u2028\nb' },
    {},
  ]);
  await expect(call('refuse')).rejects.toMatchObject({ name: 'UserError', message: 'no' });
  await expect(call('crash')).rejects.toMatchObject({ name: 'Error', message: 'bug' });
  await expect(call('toString')).rejects.toThrow('same cabinet-verify version');
  const hanging = call('hang');
  server.close();
  await expect(hanging).rejects.toThrow(ChannelClosed);
});

test('a patch of Playwright whose target is gone fails, and names it', () => {
  expect(() => keepListenersInScenario({ emit() {} })).toThrow('Playwright has no `_onRoute`');
  expect(() => wrapApiFetch({ request: {} }, (send) => send)).toThrow(
    'Playwright has no `_innerFetch`',
  );
});

test('importing the package loads neither Cucumber nor Playwright', async () => {
  const script = `await import('cabinet-verify');
    const { cache } = (await import('node:module')).createRequire(import.meta.url);
    console.log(Object.keys(cache).filter((file) => /cucumber|playwright/.test(file)));`;
  const { output } = await start(process.execPath, ['--input-type=module', '-e', script], {
    cwd: REPO,
    env: cleanEnv(),
  }).done;
  expect(output).toBe('[]\n');
});

test('each package in the bundle has its licence notice, and each one outside it is a dependency', () => {
  const read = (file) => fs.readFileSync(path.join(REPO, file), 'utf8');
  const files = fs
    .readdirSync(path.join(REPO, 'dist'), { recursive: true })
    .filter((file) => file.endsWith('.js'));
  const code = files.map((file) => read(`dist/${file}`)).join('\n');
  const namesBy = (pattern) => new Set([...code.matchAll(pattern)].map(([, name]) => name));
  const bundled = namesBy(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
  expect(bundled).toContain('zod');
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  expect([...bundled].filter((name) => !notices.includes(`\n${name} `))).toEqual([]);

  const { dependencies, peerDependencies } = JSON.parse(read('package.json'));
  const imported = namesBy(/(?:^import .*|^} from |import\()"((?:@[\w-]+\/)?\w[\w-]*)["/]/gm);
  expect(imported).toContain('@cucumber/cucumber');
  const known = [...builtinModules, ...Object.keys({ ...dependencies, ...peerDependencies })];
  expect([...imported].filter((name) => !known.includes(name))).toEqual([]);
});
