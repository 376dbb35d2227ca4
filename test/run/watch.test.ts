import fs from 'node:fs';
import { expect, test } from 'vitest';
import { freePort } from '../../scripts/trial.js';
import { feature, projectWith, steps } from '../support/project.js';

const APP = `require('node:fs').appendFileSync('starts', 'x');
  require('node:http').createServer((_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Shop</h1>')).listen(process.argv[2]);`;
const says = (word) => steps(`When('it speaks', () => console.log('${word}'));`);

test('a save runs what it concerns, with fresh step code, one start of the app, and no lock in between', async () => {
  const port = await freePort();
  const project = await projectWith(
    {
      'app.cjs': APP,
      'flows/_open.yaml': 'steps: [{ navigate: / }]',
      'flows/shop.yaml': 'steps: [{ include: _open.yaml }, { assert: h1 }]',
      'features/a.feature': feature({ Speech: ['When it speaks'] }),
      'steps/a.mjs': says('first words'),
    },
    {
      app: false,
      config: {
        baseUrl: `http://127.0.0.1:${port}`,
        webServer: { command: `node app.cjs ${port}` },
      },
    },
  );
  const watch = project.start(['run', '--watch']);
  const saving = async (files, ...texts) => {
    project.write(files);
    for (const text of texts) await watch.sees(text);
  };
  await watch.sees('Watching');
  expect((await project.cli(['run', 'features'])).exitCode).toBe(0);

  await saving({ 'flows/shop.yaml': 'steps: [{ clik: h1 }]' }, 'flows/shop.yaml:1', 'Watching');
  const hanging = 'steps: [{ include: _open.yaml }, { waitFor: { selector: h2, timeout: 250s } }]';
  await saving({ 'flows/shop.yaml': hanging }, '[1 of 1] shop');
  // As an editor saves: another file takes its place. The run that waits in vain gives way.
  project.write({ 'flows/new.tmp': 'steps: [{ include: _open.yaml }, { assert: h1 }]' });
  fs.renameSync(project.path('flows/new.tmp'), project.path('flows/shop.yaml'));
  await saving({}, 'h1-visible', 'PASSED', 'Watching');
  await saving(
    { 'flows/_open.yaml': 'steps: [{ navigate: /again }]' },
    '[1 of 1] shop',
    'PASSED',
    'Watching',
  );
  await saving(
    { 'features/a.feature': feature({ Again: ['When it speaks'] }) },
    'first words',
    'Watching',
  );
  await saving({ 'steps/a.mjs': says('other words') }, 'other words', 'Watching');

  watch.child.kill('SIGINT');
  expect([(await watch.done).exitCode, project.read('starts')]).toEqual([130, 'x']);
  await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow();
});
