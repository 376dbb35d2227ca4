// What no person would call a change asks nothing, and masks hide no more than they should.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';
import { afterChange, BLACK, countOf, GREEN, mostOf, PINK, textsOf } from './support.js';

const media = (name) => fs.readFileSync(path.join(REPO, 'test/fixtures/media', name));
const dots = (
  level,
) => `<canvas width="10" height="1"></canvas><script>const pen = document.querySelector('canvas').getContext('2d');
  pen.fillStyle = 'rgb(${level} ${level} ${level})'; pen.fillRect(0, 0, 10, 1)</script>`;
const saved = (css) => ({
  page: (
    ms,
  ) => `<button onclick="note.textContent = 'Saved'; setTimeout(() => { note.textContent = '' }, ${ms})">Save</button>
    <div style="${css}"><p id="note" role="status" style="background: #0f0; padding: 9px"></p></div><p style="height: 900px">Orders</p>`,
  steps: ['I click "button"'],
});

test('faint shades, moving pictures, fresh ids and a toast that goes ask nothing; a real change beside them does', async () => {
  const link = (href) => `<a href="${href}">Order</a>`;
  const tooltip = (title) => `<ul><li title="${title}">notes.txt</ul>`;
  const created = (seconds) =>
    `Created: ${new Date(Date.now() + seconds * 1000).toLocaleString('en-US')}`;
  const { project, first, asked } = await afterChange(
    {
      faint: { page: dots, before: 100, after: 102 },
      gif: {
        page: () =>
          '<img src="/spin.gif" width="40"><p style="height: 40px; background: url(/spin.gif)"></p>',
      },
      video: {
        page: () => '<video src="/clip.webm" autoplay muted loop controls width="300"></video>',
        steps: ['the video has played a while'],
      },
      uuid: {
        page: link,
        before: `/orders/0b9d3c1e-5a7f-4e0c-9a51-7c2f6d8e4b13?t=${Date.now()}`,
        after: `/orders/7c2f6d8e-4b13-4e0c-9a51-0b9d3c1e5a7f?t=${Date.now() + 999}`,
      },
      route: {
        page: link,
        before: '/orders/0b9d3c1e-5a7f-4e0c-9a51-7c2f6d8e4b13',
        after: '/users/0b9d3c1e-5a7f-4e0c-9a51-7c2f6d8e4b13',
      },
      tooltipTime: { page: tooltip, before: created(0), after: created(-3600) },
      tooltipDate: { page: tooltip, before: created(0), after: 'Created: 1/1/70, 12:00 AM' },
      tooltipText: { page: tooltip, before: 'Size: 7 B', after: 'Size: 0 B' },
      toastGone: { ...saved('position: fixed; bottom: 0'), before: 9000, after: 0 },
      toastLate: { ...saved('position: fixed; bottom: 0'), before: 0, after: 6000 },
      lineGone: { ...saved(''), before: 6000, after: 0 },
      badge: {
        page: (count) =>
          `<p>Inbox</p>${count ? `<b data-verify-mask style="position: fixed; top: 9px; background: red">${count}</b>` : ''}`,
        before: 3,
        after: 0,
      },
    },
    {
      files: { 'site/spin.gif': media('spin.gif'), 'site/clip.webm': media('clip.webm') },
      code: `When('the video has played a while', function () {
        return this.page.waitForFunction((time) => document.querySelector('video').currentTime > time, Math.random());
      });
      After(async function () {
        if (await this.page.evaluate(() => document.querySelector('video')?.paused)) throw new Error('the video was left paused');
      });`,
    },
  );
  expect(Object.keys(asked)).toEqual(['route', 'tooltipDate', 'tooltipText']);
  expect(mostOf(first.toastGone, GREEN)).toBeGreaterThan(500);

  // Each drift is too faint to see, but it is the judged picture that counts.
  project.write({ 'site/faint.html': `<!doctype html>${dots(104)}` });
  expect((await project.run({ args: ['--defer', '--name', 'faint'] })).rows).toMatchObject([
    { why: 'screen changed' },
  ]);
});

test('a pass holds when the base path changes, and no password is kept', async () => {
  const page = (base) =>
    `<a href="${base}/cart">Cart</a><a href="${base}/">Home</a><table><td><input type="password" aria-label="Password" value="Tr0ub4dor: &quot;3"></table>`;
  const project = await projectWith({
    'site/pr-7/shop.html': page('/pr-7'),
    'site/pr-7.html': '',
    'site/shop.html': page(''),
    'features/a.feature': feature({
      Shop: ['When I navigate to "/shop"', 'Then ask the human "1.01 right?"'],
    }),
  });
  await project.run({ answers: ['P'], env: { CABINET_VERIFY_DEV_URL: `${project.url}/pr-7` } });
  expect((await project.run({ args: ['--defer'] })).rows).toMatchObject([{ by: 'reuse' }]);
  const texts = project.list('screenshots').filter((name) => name.endsWith('.txt'));
  expect(texts.map((name) => project.read(`screenshots/${name}`)).join()).toMatch(
    /^(?!.*Tr0ub).*textbox "Password": .*redacted/s,
  );
});

test('a mask hides its element and nothing above it, under any policy', async () => {
  const map = (over) =>
    `<h1>Map</h1><div class="map" style="height: 300px; background: #0f0">${Math.random()}<b style="position: relative; background: #0f0">Pin</b></div>${over}`;
  const dialog = (colour) =>
    `<div style="position: fixed; top: 150px; left: 100px; width: 100px; height: 100px; background: ${colour}"></div>`;
  const parts =
    () => `<p>Parts</p><span class="map"><img width="40" height="40" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><rect width='40' height='40' fill='lime'/></svg>"></span>
    <iframe class="map" srcdoc="<body bgcolor=lime>"></iframe><input class="map" value="${Math.random()}"><svg class="map"><rect width="9" height="9" fill="lime"/></svg>
    <canvas class="map"></canvas><script>with (document.querySelector('canvas').getContext('2d')) { fillStyle = 'lime'; fillRect(0, 0, 99, 99) }</script>`;
  const { first, asked, second } = await afterChange(
    {
      dialog: { page: map, before: dialog('#eee'), after: dialog('#000') },
      appears: { page: map, before: '', after: dialog('#000') },
      parts: { page: parts },
      shaded: {
        page: (time) =>
          `<p>Now <span class="map">${time}</span></p><div style="position: fixed; inset: 0; background: #0008"></div>`,
        before: '9:59',
        after: '10:00',
      },
      policy: { page: () => '', steps: ['I navigate to "/clock"'] },
      once: {
        page: (tip) => `<h1>Tips</h1><p>${tip}</p>`,
        before: 'One',
        after: 'Another',
        ask: '"once" is asked without the tip',
      },
    },
    {
      config: { evidence: { mask: ['.map'] }, carryOver: true },
      files: { 'site/clock.css': '.map { width: 20px; height: 8px; white-space: nowrap }' },
      code: `Then('{string} is asked without the tip', function (id) { return cv.askHumanVerdict(this.page, id, 'right?', { mask: 'p' }); });`,
      routes: () => ({
        '/clock': (_request, response) =>
          response
            .writeHead(200, {
              'content-type': 'text/html',
              'content-security-policy': "default-src 'self'",
            })
            .end(
              `<link rel="stylesheet" href="/clock.css"><h1>Time</h1><div class="map">${Math.random()}</div>`,
            ),
      }),
    },
  );
  expect(Object.keys(asked)).toEqual(['dialog', 'appears']);
  const picture = asked.dialog.screenshotPath;
  expect(countOf(picture, BLACK)).toBeGreaterThan(100 * 100);
  expect([countOf(picture, GREEN), countOf(picture, PINK)]).toEqual([0, 624 * 300 - 100 * 100]);
  expect(countOf(first.parts.screenshotPath, GREEN)).toBe(0);
  expect(textsOf(asked.dialog)).toEqual([]);
  expect(second.output).not.toMatch(/Content.Security.Policy/i);
});

test('a question whose whole subject is masked is refused', async () => {
  const project = await projectWith(
    {
      'site/index.html': '<h1>Shop</h1><section class="ad"><p>Buy</p></section>',
      'site/all.html': '<div data-verify-mask><h1>Shop</h1></div>',
      'features/a.feature': feature({
        Element: ['When I navigate to "/"', 'Then ask the human "1.01 right?" about "p"'],
        Page: ['When I navigate to "/all"', 'Then ask the human "1.02 right?"'],
      }),
    },
    { config: { evidence: { quietMs: 50, mask: ['.ad'] } } },
  );
  for (const [name, message] of [
    ['Element', 'The mask ".ad" hides all of "p"'],
    ['Page', 'The mask "[data-verify-mask]" hides all of the page'],
  ])
    expect(await project.run({ args: ['--name', name] })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
});

test('under startTime the clock runs: debounce and nested handlers work, and an error in a timer is seen', async () => {
  const project = await projectWith(
    {
      // Vue 3 skips a handler unless the event is younger than it, and lodash's debounce waits for
      // Date.now to move on.
      'site/index.html': `<div><button>Search</button></div><p></p><script>
        const [attached, out] = [Date.now(), document.querySelector('p')];
        const debounced = (began) => setTimeout(() => (Date.now() - began < 40 ? debounced(began) : out.append(' found')), 50);
        document.querySelector('button').onclick = (event) => { event.at = Date.now(); debounced(Date.now()); setTimeout(() => null.timer); };
        document.querySelector('div').onclick = (event) => event.at > attached && out.append(new Date().getUTCFullYear(), ' ', new Intl.DateTimeFormat('en', { year: 'numeric' }).format());</script>`,
      'features/a.feature': feature({
        Search: [
          'When I navigate to "/"',
          'And I click "button"',
          'Then verify "1.01" that "p" has the text "2031 2031 found"',
          'And ask the human "1.02 right?"',
        ],
      }),
      'steps/a.mjs': steps(''),
    },
    {
      config: {
        uncaughtErrors: { allow: ['timer'] },
        evidence: { quietMs: 50, startTime: '2031-02-03T04:05:06Z' },
      },
    },
  );
  const run = await project.run({ answers: ['P'] });
  expect(run.exitCode, run.output).toBe(0);
  expect(textsOf(run.questions[0])).toEqual([expect.stringContaining("(reading 'timer')")]);
  expect(run.output).toContain('browser error');
});

test('a placeholder that is still fading is shown as it ends', async () => {
  const page = (seconds) =>
    `<style>input { font-size: 60px } ::placeholder { color: #000; transition: color ${seconds}s } .on::placeholder { color: #0f0 }</style>
    <input placeholder="Search" onclick="className = 'on'">`;
  const { first, asked } = await afterChange({
    search: { page, before: 600, after: 900, steps: ['I click "input"'] },
  });
  expect(mostOf(first.search, GREEN)).toBeGreaterThan(100);
  expect(asked).toEqual({});
});
