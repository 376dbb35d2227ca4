// All that scrolling would reveal is shown and compared.

import { expect, test } from 'vitest';
import { findingLines } from '../../src/core/finding.js';
import { detailsOf } from '../support/project.js';
import { afterChange, BLUE, countOf, GREEN, mostOf, RED, textsOf } from './support.js';

const toRed = { before: '#00f', after: '#f00' };
const patch = (colour) =>
  `<div style="width: 40px; height: 20px; flex: none; background: ${colour}"></div>`;
const PATCH = 40 * 20;
const gap = (height) => `<div style="height: ${height}px">Text</div>`;
const shell = (content) =>
  `<body style="margin: 0"><main style="height: 100vh; overflow: auto">${content}</main>`;
const svg = (colour) =>
  `<svg xmlns='http://www.w3.org/2000/svg' width='40' height='20'><rect width='40' height='20' fill='${colour}'/></svg>`;
/** Draws only the rows that are in view, of 100. Row 90 has the patch. */
const virtualList = (
  scroller,
  colour,
) => `<div id="list" style="position: relative; height: 3000px"></div><script>
  const draw = () => { const first = Math.floor(${scroller}.scrollTop / 30);
    list.innerHTML = Array.from({ length: 15 }, (_, n) => first + n).filter((n) => n < 100)
      .map((n) => '<div style="position: absolute; top: ' + n * 30 + 'px">' + (n === 90 ? '${patch(colour)}' : 'Row ' + n) + '</div>').join(''); };
  (${scroller} === document.documentElement ? window : ${scroller}).addEventListener('scroll', draw); draw();</script>`;

const HIDDEN = {
  shell: { page: (colour) => shell(`<form>${gap(1500)}${patch(colour)}</form>`) },
  form: {
    page: (colour) => shell(`<h1>Order</h1><form>${gap(1500)}${patch(colour)}</form>`),
    about: 'form',
  },
  sideways: {
    page: (colour) =>
      `<div dir="rtl" style="display: flex; overflow: auto; width: 300px"><p style="flex: 0 0 900px">Wide</p>${patch(colour)}</div>`,
  },
  nested: {
    page: (colour) =>
      shell(
        `${gap(900)}<div style="height: 600px; overflow: auto">${gap(1300)}${patch(colour)}</div>`,
      ),
  },
  dialog: {
    page: (colour) =>
      `<dialog style="height: 200px">${gap(700)}${patch(colour)}</dialog><script>document.querySelector('dialog').showModal()</script>`,
  },
  frame: {
    page: (colour) =>
      `${gap(700)}<iframe style="height: 500px" srcdoc='${gap(1200)}${patch(colour)}'></iframe>`,
  },
  shadow: {
    page: (colour) =>
      `<p></p><script>document.querySelector('p').attachShadow({ mode: 'closed' }).innerHTML = '<div style="height: 100px; overflow: auto">${gap(300)}${patch(colour)}</div>'</script>`,
  },
  fading: {
    page: (
      colour,
    ) => `${gap(2000)}<section style="opacity: 0; transition: opacity 2s">${patch(colour)}</section>${gap(900)}<script>
      new IntersectionObserver(([{ target, isIntersecting }]) => { target.style.opacity = +isIntersecting; }).observe(document.querySelector('section'))</script>`,
  },
  skipped: {
    page: (colour) =>
      `${gap(3000)}<section style="content-visibility: auto"><img src="data:image/svg+xml,${encodeURIComponent(svg(colour))}"></section>`,
  },
  virtual: { page: (colour) => shell(virtualList("document.querySelector('main')", colour)) },
  windowed: {
    page: (colour) => `<body style="margin: 0">${virtualList('document.documentElement', colour)}`,
  },
  underBar: {
    page: (colour) =>
      `${gap(350)}<p>Total${patch(colour)}</p>${gap(900)}<footer style="position: fixed; inset: auto 0 0; height: 70px; background: #ccc">Cookies</footer>`.replace(
        gap(350),
        gap(320),
      ),
  },
  article: {
    page: (colour) =>
      `<header style="position: sticky; top: 0; height: 80px; background: #0f0"></header><article style="height: 1000px">${patch(colour)}</article>${gap(900)}`,
    about: 'article',
    steps: ['I scroll to the bottom'],
  },
};

test('a change that only scrolling shows is asked about, and its judge sees all of it', async () => {
  const cases = Object.fromEntries(
    Object.entries(HIDDEN).map(([name, one]) => [name, { ...one, ...toRed }]),
  );
  const { first, asked, project } = await afterChange(cases);
  const each = (measure) =>
    Object.fromEntries(Object.keys(HIDDEN).map((name) => [name, measure(name)]));
  expect(each((name) => mostOf(first[name], BLUE))).toEqual(each(() => PATCH));
  expect(each((name) => asked[name] && mostOf(asked[name], RED))).toEqual(each(() => PATCH));
  expect(each((name) => asked[name].views.some((view) => view.diffPath))).toEqual(each(() => true));
  expect(asked.shell.views.map(({ kind, label }) => `${kind}: ${label}`)).toEqual([
    'screen: Screen',
    'area: Scroll area main',
  ]);
  expect(asked.shell.views[1].label).toBe('Scroll area main');
  expect(asked.form.views.map(({ kind }) => kind)).toEqual(['element']);
  expect(mostOf(asked.article, GREEN)).toBe(0);

  project.write(
    Object.fromEntries(
      Object.entries(cases).map(([name, { page }]) => [
        `site/${name}.html`,
        `<!doctype html>${page('#00f')}`,
      ]),
    ),
  );
  const unchanged = await project.run({ args: ['--defer'] });
  expect(unchanged.rows.filter((row) => row.by !== 'reuse').map((row) => row.checkId)).toEqual([]);
}, 400_000);

test('a lazy frame is loaded, an endless list is cut with a word, and every change of a very tall page is shown', async () => {
  const endless = `<div id="feed"></div><p id="end">More</p><script>
    const more = () => feed.insertAdjacentHTML('beforeend', '<p style="height: 1500px; margin: 0">Post ' + feed.children.length + '</p>');
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && more()).observe(end); more();</script>`;
  const links = (prefix) =>
    Array.from(
      { length: 105 },
      (_, n) => `<a href="${prefix}/item/${n}">${prefix}Item ${n}</a>`,
    ).join(' ');
  const { first, asked } = await afterChange(
    {
      lazy: {
        page: (price) => `${gap(9000)}<iframe loading="lazy" src="/price?${price}"></iframe>`,
        before: '4.50',
        after: '4.60',
      },
      endless: { page: () => endless },
      endlessArea: { page: () => shell(endless) },
      tall: { page: (colour) => `${patch(colour)}${gap(21_000)}${patch(colour)}`, ...toRed },
      links: {
        page: ([prefix, price]) => `${links(prefix)}<p>Price ${price}</p>`,
        before: ['', 12],
        after: ['/new', 13],
      },
    },
    {
      routes: () => ({
        '/price': (request, response) =>
          response
            .setHeader('content-type', 'text/html')
            .end(`${patch('#0f0')}Price ${request.url.split('?')[1]}`),
      }),
    },
  );
  expect(Object.keys(asked)).toEqual(['lazy', 'tall', 'links']);
  expect(mostOf(asked.lazy, GREEN)).toBe(PATCH);
  expect(textsOf(asked.lazy)).toEqual(['- document: Price 4.50', '+ document: Price 4.60']);
  expect(detailsOf(first.endless)).toEqual([
    expect.stringMatching(/keeps loading more.*first 8,000 px/),
  ]);
  expect(detailsOf(first.endlessArea)).toEqual([
    expect.stringMatching(/Scroll area main goes on.*by 8,000 px/),
  ]);
  const parts = asked.tall.views.filter((view) => view.kind === 'page');
  expect(parts.map((view) => countOf(view.diffPath, RED))).toEqual([PATCH, PATCH]);
  const changedText = asked.links.findings.flatMap((finding) => findingLines(finding));
  expect(changedText.slice(0, 2)).toEqual(['- paragraph: Price 12', '+ paragraph: Price 13']);
  expect(changedText.at(-1)).toBe('and 222 more lines');
});

test('afterwards the page is as it was: scroll positions, focus and open menus', async () => {
  const rest = `<input><main style="height: 200px; overflow: auto">${gap(900)}</main>${gap(1500)}`;
  const closing = (open) =>
    `${open}; addEventListener('scroll', () => { menu.hidden = true; }, true); onresize = () => { menu.hidden = true; }`;
  const menu = `<p id="menu" hidden style="position: absolute; z-index: 2; top: 30px; background: #0f0">Sign out</p>`;
  const asked = (name) => ({ ask: `"${name}" is asked, and the page stays as it was` });
  const { first } = await afterChange(
    {
      clicked: {
        page: () =>
          `<button onclick="${closing('menu.hidden = false')}">Open</button>${menu}${rest}`,
        steps: ['I click "button"'],
        ...asked('clicked'),
      },
      nested: {
        page: () =>
          `<style>ul { display: none; position: absolute; margin: 0; background: #0f0 } nav:hover ul { display: block }</style><nav>Open<ul><li>Sign out</ul></nav>${rest}`,
        steps: [
          'I hover over "nav"',
          'I hover over "li"',
          'the pointer slips in each full-page shot',
        ],
        ...asked('nested'),
      },
      typed: {
        page: () => `${rest}<p style="background: #0f0">End</p>`,
        steps: ['I click "input"', 'the area is scrolled'],
        ...asked('typed'),
      },
    },
    {
      config: { carryOver: true },
      code: `import assert from 'node:assert/strict';
        const state = (page) => page.evaluate(() => [scrollY, document.querySelector('main').scrollTop, document.activeElement.localName, document.body.innerText, document.documentElement.outerHTML.replace(' style=""', '')]);
        When('the area is scrolled', function () { return this.page.evaluate(() => { document.querySelector('main').scrollTop = 123; scrollTo(0, 77); }); });
        // Chromium does this now and then, when it shrinks the window for the shot.
        When('the pointer slips in each full-page shot', async function () {
          const { page } = this;
          const { x, y, width, height } = await page.locator('li').boundingBox();
          const shoot = page.screenshot.bind(page);
          page.screenshot = async (options) => {
            if (options.fullPage) await page.mouse.move(600, 390).then(() => page.mouse.move(x + width / 2, y + height / 2));
            return shoot(options);
          };
        });
        Then('{string} is asked, and the page stays as it was', async function (name) {
          const before = await state(this.page);
          await cv.askHumanVerdict(this.page, name, 'right?');
          await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
          assert.deepEqual(await state(this.page), before);
        });`,
    },
  );
  for (const name of ['clicked', 'nested'])
    expect(countOf(first[name].views[0].path, GREEN), name).toBeGreaterThan(500);
  expect(first.typed.views.map((view) => view.kind)).toEqual(['screen', 'page', 'area']);
});
