import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { loadHistory } from '../../src/ledger/load.js';
import { ReviewSession } from '../../src/review/session.js';
import { readCodeState } from '../../src/system/fingerprint.js';
import { doneStatus } from '../../src/workflow/gates/done-status.js';
import { gateProject, statuses, taskList } from '../gates/support.js';
import { feature, projectWith } from '../support/project.js';
import { cli, IGNORED } from './support.js';

function sessionIn(project) {
  const session = new ReviewSession(loadSettings({ cwd: project.dir, env: {} }), 'Tester');
  onTestFinished(() => session.close());
  const items = async () => (await session.state()).items;
  return {
    list: async () =>
      (await items()).map(({ checkId, verdicts }) => `${checkId} ${verdicts[0]?.choice ?? 'open'}`),
    async answer(checkId, verdict) {
      const { id, latest } = (await items()).find((item) => item.checkId === checkId);
      const questions = [{ id, notes: '', pins: {}, seen: latest }];
      return Object.values((await session.answer({ verdict, questions })).refused);
    },
  };
}

test('a wrong pass of a gate can be corrected, and `done` no longer holds', async () => {
  const project = await gateProject(['review'], {
    'tasks.md': taskList({ '[ ] T-1 Add search': [] }),
  });
  project.write({ 'search.js': 'let index;\n' });
  expect((await project.done(['T-1'], { answers: ['P'] })).exitCode).toBe(0);
  const standing = () =>
    doneStatus(loadHistory(project.dir), readCodeState(project.dir).fingerprint).state;
  expect(standing()).toBe('passed');

  const page = sessionIn(project);
  expect(await page.list()).toEqual(['review P']);
  expect(await page.answer('review', 'S')).toEqual([expect.stringContaining('P, N or I')]);
  expect(await page.answer('review', 'I')).toEqual([]);
  expect(standing()).toBe('not-run');
  expect(statuses(await project.done(['T-1', '--defer']))).toMatchObject({ review: 'fail' });
});

test('the page lists a pass that a later run reused, and none whose scenario failed before it', async () => {
  const ask = (name) => [`When I navigate to "/${name}"`, `Then ask the human "${name} right?"`];
  const project = await projectWith(
    {
      '.gitignore': IGNORED,
      'site/home.html': '<h1>Home</h1>',
      'site/cart.html': '<h1>Cart</h1>',
      'features/a.feature': feature({ Home: ask('home'), Cart: ask('cart') }),
    },
    { git: true },
  );
  await project.run({ args: ['--defer'] });
  const open = sessionIn(project);
  for (const check of ['home', 'cart']) await open.answer(check, 'P');
  project.write({ 'site/cart.html': '<script>throw new Error("broken")</script>' });
  expect((await project.run({ args: ['--defer'] })).exitCode).toBe(1);

  const restarted = sessionIn(project);
  expect([await open.list(), await restarted.list()]).toEqual([['home P'], ['home P']]);
  expect(await restarted.answer('home', 'I')).toEqual([]);
  const { rows } = (await cli(project, 'report', 'last', '--json')).json;
  expect(rows.find(({ checkId }) => checkId === 'home').verdict).toBe('human:I');
});
