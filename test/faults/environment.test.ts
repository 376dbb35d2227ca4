import { expect, test } from 'vitest';
import { feature, projectWith, steps } from '../support/project.js';
import { preload, STACK_TRACE, visit } from './support.js';

test('a page that crashes or never loads, and an app that dies, each fail their own scenario', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      Crashes: [visit, 'When the page crashes', 'Then ask the human "1.01 right?"'],
      'Never loads': ['When I wait for a page that never comes'],
      Unharmed: [visit],
      'App dies': ['When I navigate to "/dead"'],
    }),
    'steps/a.mjs': steps(`When('the page crashes', async function () {
        const session = await this.context.newCDPSession(this.page);
        session.send('Page.crash').catch(() => {});
        await this.page.waitForEvent('crash');
      });
      When('I wait for a page that never comes', { timeout: 500 }, function () { return this.page.goto('/never'); });`),
  });
  project.routes['/never'] = () => {};
  project.routes['/dead'] = (request) => request.socket.destroy();
  const run = await project.run();
  expect(run.exitCode).toBe(1);
  expect(run.rows.map((row) => row.notes)).toEqual(
    [/crashed/i, /timed out after 500 ms/, /ERR_EMPTY_RESPONSE|ERR_CONNECTION/].map((note) =>
      expect.stringMatching(note),
    ),
  );
  expect(run.stderr).not.toMatch(STACK_TRACE);
  expect(await project.labels()).toEqual(['has-issues', 'has-issues', 'clean', 'has-issues']);
});

test('with the clock set back, a later failure is still the latest result; a corrupt picture is asked again', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({
        A: [visit, 'Then ask the human "1.01 right?"', 'And check "1.02 holds"'],
      }),
      'steps/a.mjs': steps(`cv.registerCheck('1.02 holds', () => !process.env.NODE_OPTIONS);`),
    },
    { config: { skipFreshPasses: true } },
  );
  const [judged] = (await project.run({ answers: ['P'], env: { NODE_OPTIONS: '' } })).rows;
  project.write({
    [`screenshots/${judged.evidence.views[0].picture}.png`]: 'rotten',
    'site/index.html': '<!doctype html><h1 style="color: red">Welcome</h1><button>Buy</button>',
  });
  const env = preload(
    project,
    `const RealDate = Date;
    const now = () => RealDate.now() - 400 * 86_400_000;
    globalThis.Date = class extends RealDate {
      constructor(...args) { super(...(args.length > 0 ? args : [now()])); }
      static now = now;
    };`,
  );
  const late = await project.run({ env, answers: ['P'] });
  expect(late.rows[0].ts < judged.ts).toBe(true);
  expect(late.questions[0].why).toContain('missing or damaged');
  expect(await project.labels()).toEqual(['has-issues']);
  expect((await project.cli(['report', 'last', '--json'])).json.outcome).toBe('failed');
});
