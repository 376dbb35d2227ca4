import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { detailsOf, feature, projectWith, SMOKE, steps } from '../support/project.js';

const config = { skipFreshPasses: true };
const shop = (extra = '') =>
  `<!doctype html><style>button { background: #2255aa; color: white; border: 0; padding: 8px } ${extra}</style>
   <h1>Tea</h1><p id="price">4.50</p><button>Buy</button>`;
const askAbout = (name, suffix = '') => [
  `When I navigate to "/${name}"`,
  `Then ask the human "${name} right?"${suffix}`,
];
const whyAsked = (run) =>
  Object.fromEntries(run.questions.map((question) => [question.checkId, question.why]));
const pass = () => 'P';

test('a pass is reused across commits, and asked again exactly where the screen has changed', async () => {
  const pages = ['same', 'white', 'colour', 'price', 'label', 'clock', 'lost'];
  const clock = (time) =>
    `${shop()}<p><span data-verify-mask>${time}</span></p><p><span class="ago">${time} ago</span></p>`;
  const project = await projectWith(
    {
      ...Object.fromEntries(pages.map((name) => [`site/${name}.html`, `${shop()}<p>${name}</p>`])),
      'site/clock.html': clock('9:59'),
      'site/part.html': shop(),
      'features/a.feature': feature({
        ...Object.fromEntries(pages.map((name) => [name, askAbout(name)])),
        part: askAbout('part', ' about "button"'),
      }),
      'features/b.feature': feature({ moving: askAbout('same') }, '@always-ask'),
    },
    { git: true, config: { ...config, evidence: { quietMs: 50, mask: ['.ago'] } } },
  );
  const first = await project.run({ answers: pass });
  expect(new Set(Object.values(whyAsked(first)))).toEqual(new Set(['never judged']));
  expect(detailsOf(first.questions.find(({ checkId }) => checkId === 'clock'))).toEqual([
    'Pink boxes hide what is masked: [data-verify-mask], .ago.',
  ]);
  project.commit('the run’s own output is not code');
  expect(new Set(await project.labels())).toEqual(new Set(['clean']));

  project.edit('site/white.html', '</style>', 'h1 { color: white }</style>');
  project.edit('site/colour.html', '#2255aa', '#2a66bb');
  project.edit('site/price.html', '4.50', '4.60');
  project.edit('site/label.html', '<button>', '<button aria-label="Sell">');
  project.edit('site/part.html', '4.50', '9.90');
  project.write({ 'site/clock.html': clock('10:00') });
  fs.rmSync(first.rows.find(({ checkId }) => checkId === 'lost').screenshotPath);
  project.edit('site/lost.html', '</style>', 'p { color: red }</style>');
  project.commit();
  expect(new Set(await project.labels())).toEqual(new Set(['stale']));

  const second = await project.run({
    answers: (question) => (question.checkId === 'white' ? 'I invisible' : 'P'),
  });
  expect(whyAsked(second)).toEqual({
    white: 'screen changed',
    colour: 'screen changed',
    price: 'screen changed',
    label: 'screen changed',
    lost: 'the picture that was judged is missing or damaged',
    same: 'the scenario is tagged @always-ask',
  });
  expect(second.rows.filter((row) => row.by === 'reuse').map((row) => row.checkId)).toEqual([
    'same',
    'clock',
    'part',
  ]);
  const {
    views: [change],
    findings,
  } = second.questions.find(({ checkId }) => checkId === 'price');
  expect(findings[0].lines).toEqual(['- paragraph: "4.50"', '+ paragraph: "4.60"']);
  expect(change.earlierPath).toBe(
    first.rows.find(({ checkId }) => checkId === 'price').screenshotPath,
  );
  expect(fs.existsSync(change.diffPath)).toBe(true);
  expect(second.stderr).toContain(change.diffPath);
  expect((await project.labels()).filter((label) => label !== 'clean')).toEqual(['has-issues']);

  // The I has revoked the pass, even though the screen is once more the one that passed.
  project.edit('site/white.html', 'h1 { color: white }', '');
  expect(whyAsked(await project.run({ args: ['--name', 'white'], answers: pass }))).toEqual({
    white: 'last verdict was I',
  });
});

test('editing a step or the Background asks again for the checks after it only; agents count only when allowed', async () => {
  const text = `Feature: Shop
    Background:
      Given I navigate to "/"
      And ask the human "0 first?"
      And I navigate to "/?background"
    Scenario: Walk
      Then ask the human "1 before?"
      When I navigate to "/?step"
      Then ask the human "2 after?"`;
  const project = await projectWith({ 'features/a.feature': text }, { config });
  await project.run({ answers: pass });
  project.edit('features/a.feature', '?step', '?edited');
  expect((await project.status()).scenarios[0].checks.map((check) => check.detail)).toEqual([
    'passed',
    'passed',
    'steps changed',
  ]);
  expect(whyAsked(await project.run({ answers: pass }))).toEqual({ 2: 'steps changed' });

  project.edit('features/a.feature', '?background', '?other');
  const byAgent = await project.run({ answers: () => ({ verdict: 'P', by: 'agent' }) });
  expect(whyAsked(byAgent)).toEqual({
    1: expect.stringContaining('steps changed'),
    2: expect.stringContaining('steps changed'),
  });
  const deferred = await project.run({ args: ['--defer'] });
  expect(deferred.rows.map((row) => row.why)).toEqual([
    undefined,
    'only an agent has judged it',
    'only an agent has judged it',
  ]);

  project.write({
    'cabinet-verify.config.json': {
      ...config,
      reuseAgentVerdicts: true,
      evidence: { quietMs: 50 },
    },
  });
  expect((await project.run()).rows.at(-1).notes).toContain('judged by an agent');
});

test('small drifts are compared with the picture that was judged, so they cannot add up', async () => {
  // A diagonal edge, whose anti-aliased pixels alone are shaded a little more at each drift.
  const drifting = (drift) => `<canvas width="40" height="40"></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d');
    for (let y = 0; y < 40; y++) {
      pen.fillStyle = 'black'; pen.fillRect(0, y, y, 1);
      const grey = y > 5 && y < 35 ? ${100 + drift * 10} : 100;
      pen.fillStyle = \`rgb(\${grey} \${grey} \${grey})\`; pen.fillRect(y, y, 1, 1);
    }</script>`;
  const project = await projectWith(
    {
      'features/a.feature': feature({ Edge: ['Then the edge is judged through ten drifts'] }),
      'steps/a.mjs': steps(`Then('the edge is judged through ten drifts', async function () {
        for (let drift = 0; drift <= 10; drift++) {
          await this.page.goto(this.baseUrl + '/edge' + drift);
          await cv.askHumanVerdict(this.page, '1.01', 'smooth?');
        }
      });`),
      ...Object.fromEntries(
        Array.from({ length: 11 }, (_, drift) => [`site/edge${drift}.html`, drifting(drift)]),
      ),
    },
    { config },
  );
  const run = await project.run({ answers: pass });
  expect(run.rows.map((row) => row.by[0]).join('')).toBe('prrprrprrpr');
});

test('with no picture, a pass holds for the same code and the same item text', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({
        Phone: ['Then the human walks through the checklist "notes/phone.md"'],
      }),
      'notes/phone.md': '## 1 One\nDo: tap\n## 2 Two\n',
      '.gitignore': 'node_modules\nnotes\n',
      'app.js': '1',
    },
    { git: true, config },
  );
  await project.run({ answers: pass });
  project.edit('notes/phone.md', 'tap', 'swipe');
  expect(whyAsked(await project.run({ answers: pass }))).toEqual({ 1: 'steps changed' });
  project.write({ 'app.js': '2' });
  expect(whyAsked(await project.run({ answers: pass }))).toEqual({
    1: 'code changed',
    2: 'code changed',
  });
});

test('a 0.2 pass is fresh at its own commit with a clean tree, and not otherwise', async () => {
  const text = fs.readFileSync(path.join(REPO, 'test/fixtures/path-hash/french.feature'));
  const project = await projectWith(
    { 'features/a.feature': text, 'site/panier.html': shop() },
    { git: true, config },
  );
  const start = {
    runId: 'run-2026-05-04T14-38-56-475Z',
    runStartedAt: '2026-05-04T14:38:56.475Z',
    gitSha: project.git('rev-parse', 'HEAD'),
  };
  const check = {
    scenarioFile: 'features/a.feature',
    scenarioTitle: 'Payer',
    checkId: '2.01:',
    pathHash: 'ae1894e7078f1478',
  };
  const row = {
    ...start,
    ...check,
    stepText: 'human-verdict: lisible: le panier est-il lisible ?',
    verdict: 'human:P',
    source: 'human',
  };
  project.write({
    [`reports/${start.runId}.jsonl`]: `${JSON.stringify({ kind: 'run-start', ...start })}\n${JSON.stringify(row)}\n`,
  });
  expect(await project.labels()).toEqual(['clean']);
  expect((await project.run({ env: SMOKE })).rows).toMatchObject([
    { by: 'reuse', notes: expect.stringContaining('2026-05-04') },
  ]);
  project.write({ 'new.txt': 'not committed' });
  expect((await project.run({ env: SMOKE })).rows).toMatchObject([
    { by: 'smoke', why: 'code changed' },
  ]);
});

test('prune removes old traces, downloads and pictures, but none that a verdict or an open question needs', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({ A: askAbout('a') }),
      'site/a.html': shop(),
      'screenshots/mine.png': 'x',
    },
    { config },
  );
  const [outdated] = (await project.run({ answers: pass, env: { CABINET_VERIFY_TRACE: '1' } }))
    .rows;
  project.edit('site/a.html', '4.50', '4.60');
  const [standing] = (await project.run({ answers: pass })).rows;
  project.edit('site/a.html', '4.60', '4.70');
  await project.run({ args: ['--defer'] });
  project.write({ [`downloads/${outdated.runId}/old.csv`]: 'a' });
  expect((await project.cli(['pending', '--json'])).json.questions).toHaveLength(1);
  expect(await project.labels()).toEqual(['stale']);

  expect((await project.cli(['prune'])).stdout).toContain('Removed 0 files');
  expect((await project.cli(['prune', '--days', '0', '--dry-run'])).stdout).toContain('traces/');
  expect(project.list('traces')).toHaveLength(1);
  await project.cli(['prune', '--days', '0']);
  const [open] = (await project.cli(['pending', '--json'])).json.questions;
  const kept = [
    standing.screenshotPath,
    open.screenshotPath,
    open.views[0].diffPath,
    open.changes[0].before.path,
    open.changes[0].after.path,
    project.path('screenshots/mine.png'),
  ];
  expect(project.list('screenshots').filter((name) => name.endsWith('.png'))).toEqual(
    kept.map((file) => path.basename(file)).sort(),
  );
  expect([project.list('traces'), project.list('downloads'), project.ledgers().length]).toEqual([
    [],
    [],
    3,
  ]);
});
