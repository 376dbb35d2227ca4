import fs from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { detailsOf, feature, NO_COPIES, projectWith, steps } from '../support/project.js';

const config = {
  ...NO_COPIES,
  skipFreshPasses: true,
  evidence: { quietMs: 500, fixedTime: '2031-02-03T04:05:06Z' },
};
const askAbout = (name) => [`When I navigate to "/${name}"`, `Then ask the human "${name} right?"`];
const scenariosFor = (names) =>
  feature(Object.fromEntries(names.map((name) => [name, askAbout(name)])));
const textOf = (project, row) => project.read(`screenshots/${row.evidence.aria}.aria.txt`);
const byId = (rows) => Object.fromEntries(rows.map((row) => [row.checkId, row]));

function hasColour(file, [red, green, blue]) {
  return PNG.sync.read(fs.readFileSync(file)).data.includes(Buffer.from([red, green, blue, 255]));
}

test('capture waits for slow data, images and aria-busy, and is not hung by polling, spinners or endless change', async () => {
  const pages = {
    slow: `<p>loading</p><script>fetch('/slow.txt').then((r) => r.text()).then((text) => document.querySelector('p').textContent = text)</script>`,
    busy: `<p aria-busy="true">loading</p><script>setTimeout(() => document.querySelector('p').outerHTML = 'ready', 1200)</script>`,
    lazy: '<div style="height: 9000px"></div><img loading="lazy" src="/slow.svg" width="50" height="50">',
    polling: `<p>steady</p><script>setInterval(() => fetch('/poll?' + Math.random()), 100); new EventSource('/never')</script>`,
    hanging: `<p>steady</p><script>fetch('/never')</script>`,
    spinner: `<style>@keyframes spin { to { rotate: 1turn } }</style><p style="animation: spin 1s infinite">|</p><input autofocus>
      <span data-verify-mask>0</span><script>setInterval(() => document.querySelector('span').textContent++, 30)</script>`,
    clock: '<script>document.write(new Date().toISOString())</script>',
    restless: `<canvas></canvas><script>const pen = document.querySelector('canvas').getContext('2d');
      (function draw() { pen.fillStyle = '#' + Math.random().toString(16).slice(2, 8); pen.fillRect(0, 0, 99, 99); requestAnimationFrame(draw); })()</script>`,
  };
  const files = Object.fromEntries(
    Object.entries(pages).map(([name, html]) => [`site/${name}.html`, html]),
  );
  const project = await projectWith(
    { ...files, 'features/a.feature': scenariosFor(Object.keys(pages)) },
    { config },
  );
  const square =
    '<svg xmlns="http://www.w3.org/2000/svg"><rect width="50" height="50" fill="#00ff00"/></svg>';
  project.routes['/slow.txt'] = (_request, response) =>
    setTimeout(() => response.end('arrived'), 1200);
  project.routes['/slow.svg'] = (_request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(square), 800);
  project.routes['/poll'] = (_request, response) => response.end();
  project.routes['/never'] = () => {};

  const first = await project.run({ answers: () => 'P' });
  const rows = byId(first.rows);
  expect(textOf(project, rows.slow)).toContain('arrived');
  expect(textOf(project, rows.busy)).toContain('ready');
  expect(textOf(project, rows.clock)).toContain('2031-02-03T04:05:06');
  expect(hasColour(rows.lazy.screenshotPath, [0, 255, 0])).toBe(true);
  expect(detailsOf(first.questions.at(-1))).toEqual([
    expect.stringContaining('never stopped changing'),
  ]);

  const second = await project.run({ answers: () => 'P' });
  expect(second.questions).toMatchObject([
    { checkId: 'restless', why: 'the screen never stopped changing' },
  ]);
});

test('the time in which a page cannot answer does not use up the wait for it', async () => {
  // A synchronous request stops the page as a busy machine would, for longer than the usual wait.
  const page = `<p aria-busy="true">loading</p><script>onload = () => setTimeout(() => {
    const request = new XMLHttpRequest();
    request.open('GET', '/stall', false);
    request.send();
    setTimeout(() => document.querySelector('p').outerHTML = 'ready', 2000);
  }, 300)</script>`;
  const project = await projectWith(
    { 'site/starved.html': page, 'features/a.feature': scenariosFor(['starved']) },
    { config: { evidence: { quietMs: 500 } } },
  );
  project.routes['/stall'] = (_request, response) => setTimeout(() => response.end(), 6000);
  const { rows } = await project.run({ answers: ['P'] });
  expect(textOf(project, rows[0])).toContain('ready');
});

test('a hover menu is in the picture and still open afterwards, also far down a tall page', async () => {
  const project = await projectWith(
    {
      'site/index.html': `<!doctype html><style>#css div { display: none; background: #00ff00 } #css:hover div { display: block }</style>
        <div style="height: 2000px" data-verify-mask></div>
        <nav id="css" style="width: 200px">Menu<div>By CSS</div><p hidden style="background: #0000ff">By script</p></nav>
        <div style="height: 2000px"></div><footer>End</footer>
        <script>const tip = document.querySelector('p');
          css.onmouseenter = () => { tip.hidden = false; onresize = onscroll = css.onmouseleave = () => { tip.hidden = true; }; };</script>`,
      'features/a.feature': feature({
        Hover: [
          'When I navigate to "/"',
          'And I point at the menu',
          'Then ask the human "1.01 open?"',
          'And check "1.02 undisturbed"',
          'And ask the human "1.03 end?" about "footer"',
          'And check "1.02 undisturbed"',
        ],
      }),
      'steps/a.mjs': steps(`import { expect } from '@playwright/test';
        const state = (page) => page.evaluate(() => [scrollY, document.body.innerHTML, document.querySelector('#css:hover') !== null]);
        When('I point at the menu', async function () {
          await this.page.evaluate(async () => { scrollTo(0, 1800); await new Promise((done) => addEventListener('scrollend', done)); });
          await this.page.hover('#css');
          this.before = await state(this.page);
        });
        cv.registerCheck('1.02 undisturbed', (world) => expect.poll(() => state(world.page)).toEqual(world.before));`),
    },
    { config },
  );
  const run = await project.run({ answers: () => 'P' });
  expect(run.rows.map((row) => row.notes ?? row.verdict)).toEqual([
    'human:P',
    'auto:pass',
    'human:P',
    'auto:pass',
  ]);
  expect([
    hasColour(run.rows[0].screenshotPath, [0, 255, 0]),
    hasColour(run.rows[0].screenshotPath, [0, 0, 255]),
  ]).toEqual([true, true]);
  expect(textOf(project, run.rows[2])).toBe('- contentinfo: End');
});

test('a very tall page is shown in parts, and a change at its foot is seen; a slow page gets a second chance', async () => {
  const tall = (colour) =>
    `<!doctype html><div style="height: 20000px"></div><div style="height: 20px; background: ${colour}"></div>`;
  const project = await projectWith(
    {
      'site/tall.html': tall('#00ff00'),
      'site/late.html': '<p>ready</p>',
      'features/a.feature': scenariosFor(['tall', 'late']),
    },
    { config: { ...config, viewport: { width: 320, height: 480 } } },
  );
  const first = await project.run({ answers: () => 'P' });
  expect(first.questions[0].views.map(({ label }) => label)).toEqual([
    'Screen',
    'Page',
    'Page, part 2',
  ]);
  expect(hasColour(first.questions[0].views[2].path, [0, 255, 0])).toBe(true);

  // The page catches up only once it has been captured: reading its text is the last thing that a
  // capture does.
  project.write({
    'site/tall.html': tall('#00f000'),
    'site/late.html': `<p>soon</p><i data-verify-mask></i><script>new MutationObserver(() => setTimeout(() => { document.body.innerHTML = '<p>ready</p>'; }, 400))
      .observe(document.querySelector('i'), { attributeFilter: ['aria-hidden'], attributeOldValue: true })</script>`,
  });
  const before = project.list('screenshots');
  const second = await project.run({ answers: () => 'P' });
  expect(second.questions).toMatchObject([{ checkId: 'tall', why: 'screen changed' }]);
  const texts = project
    .list('screenshots')
    .filter((name) => name.endsWith('.txt') && !before.includes(name));
  expect(texts.map((name) => project.read(`screenshots/${name}`)).join()).toContain('soon');
});
