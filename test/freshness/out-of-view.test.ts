// What a phone, another origin or a headless browser keeps out of a plain picture.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { preload } from '../faults/support.js';
import { afterChange, GREEN, mostOf, RED, textsOf } from './support.js';

const toRed = { before: '#00f', after: '#f00' };
const patch = (colour) =>
  `<div class="patch" style="width: 40px; height: 20px; background: ${colour}"></div>`;
const PATCH = 40 * 20;
const gap = (height) => `<div style="height: ${height}px">Text</div>`;
const area = (content) =>
  `<div style="width: 300px; height: 200px; overflow: auto">${content}</div>`;

test('on a phone, all of a page that is too wide or has no viewport tag is shown, at its own scale', async () => {
  const wide = (colour) =>
    `<meta name="viewport" content="width=device-width, initial-scale=1"><p style="width: 900px">Wide</p>${gap(1000)}${patch(colour)}`;
  const cases = {
    wide: { page: wide, ...toRed },
    element: { page: wide, about: '.patch', ...toRed },
    untagged: { page: (colour) => gap(900) + area(gap(700) + patch(colour)), ...toRed },
    short: { page: patch, ...toRed },
  };
  const { asked } = await afterChange(cases, {
    config: { browser: { context: { device: 'iPhone 15' } } },
  });
  for (const name of Object.keys(cases))
    expect(asked[name] && mostOf(asked[name], RED), name).toBe(PATCH);
});

test('a frame of another origin is drawn, scroll bars are told of, and a gap is never reused', async () => {
  const frameColours = ['#00f', '#f00'];
  const bars = (css) =>
    `<style>${css}</style><div id="box" style="height: 99px">Short</div>${area(gap(500))}`;
  const { asked, first } = await afterChange(
    {
      foreign: {
        page: () =>
          `${gap(1500)}<iframe></iframe><script>frames[0].location = 'http://localhost:' + location.port + '/inner'</script>`,
      },
      forced: { page: bars, before: '#box { overflow: auto }', after: '#box { overflow: scroll }' },
      restyled: {
        page: bars,
        before: '',
        after: 'div::-webkit-scrollbar-thumb { background: #f00 }',
      },
      sidebar: {
        page: (colour) =>
          `<body style="display: flex; margin: 0"><nav style="width: 300px">${patch(colour)}</nav>${area(gap(600) + patch(colour))}`,
        ...toRed,
      },
      behindDialog: {
        page: (colour) =>
          `${gap(180)}<center>${patch(colour)}</center>${gap(900)}<dialog>${gap(99)} A dialog</dialog><script>document.querySelector('dialog').showModal()</script>`,
        ...toRed,
      },
      jacked: {
        page: () =>
          area(gap(900)).replace(
            '<div',
            '<div onscroll="this.scrollTop = Math.min(this.scrollTop, 250)"',
          ),
      },
      map: {
        page: () =>
          `<canvas></canvas><script>document.querySelector('canvas').addEventListener('wheel', () => {})</script>`,
      },
    },
    {
      routes: () => ({
        '/inner': (_request, response) =>
          response
            .setHeader('content-type', 'text/html')
            .end(`<body style="background: #0f0">${patch(frameColours.shift())}`),
      }),
    },
  );
  expect(Object.keys(asked)).toEqual([
    'foreign',
    'forced',
    'restyled',
    'sidebar',
    'behindDialog',
    'jacked',
  ]);
  expect([mostOf(asked.foreign, RED), mostOf(asked.behindDialog, RED)]).toEqual([PATCH, PATCH]);
  expect(mostOf(asked.foreign, GREEN)).toBeGreaterThan(40_000);
  expect(textsOf(asked.forced)).toEqual([
    '+ scroll bar of div: always shown across, always shown down',
  ]);
  expect(textsOf(asked.restyled)).toEqual([
    '+ scroll bar of div: thumb background-color rgb(255, 0, 0)',
  ]);
  expect(asked.sidebar.changes.map(({ view }) => view)).toEqual(['Screen', 'Scroll area div']);
  expect([asked.jacked.reason, ...textsOf(asked.jacked)]).toEqual([
    'gap',
    'Scroll area div could not be scrolled through to its end.',
  ]);
  expect(textsOf(first.map)).toEqual([
    'canvas moves its content by itself. Only what it has in view is shown.',
  ]);
});

test('a large area shows what it draws only at a later stop, and tells if it scrolls back there', async () => {
  const far = (content) =>
    `<div style="position: absolute; left: 650px; top: 850px">${content}</div>`;
  const canvas = (content, onScroll = '') =>
    `Plan<div onscroll="${onScroll}" style="position: fixed; width: 300px; height: 200px; overflow: auto">
      <div style="position: relative; width: 900px; height: 1400px">${far(content)}</div></div>`;
  const isNear = 'this.scrollLeft > 400 && this.scrollTop > 700';
  const hidden = (colour) => `<div id="late" hidden>${patch(colour)}</div>`;
  const { asked } = await afterChange({
    still: { page: (colour) => canvas(patch(colour)), ...toRed },
    drawn: {
      page: (colour) => canvas(hidden(colour), `if (${isNear}) late.hidden = false`),
      ...toRed,
    },
    fetched: {
      page: (colour) =>
        canvas(
          hidden(colour),
          `if (${isNear}) fetch('/still').then(() => { late.hidden = false })`,
        ),
      ...toRed,
    },
    masked: { page: (colour) => canvas(`<div data-verify-mask>${patch(colour)}</div>`), ...toRed },
    thrownBack: { page: () => canvas('', `if (${isNear}) this.scrollLeft = 0`) },
  });
  expect(Object.keys(asked)).toEqual(['still', 'drawn', 'fetched', 'thrownBack']);
  for (const name of ['still', 'drawn', 'fetched'])
    expect(mostOf(asked[name], RED), name).toBe(PATCH);
  expect(asked.thrownBack.reason).toBe('gap');
});

test('a change that cannot be explained is asked with its whole views', async () => {
  const { project, first } = await afterChange({
    shop: { page: patch, before: '#00f', after: '#00f' },
  });
  const [{ evidence }] = project.rows();
  // A record of elements that is whole by its hash, but that nothing can read.
  const damage = preload(
    project,
    `const parse = JSON.parse;
    JSON.parse = (text, ...rest) => (text === ${JSON.stringify(project.read(`screenshots/${evidence.elements}.txt`))} ? {} : parse(text, ...rest));`,
  );
  project.write({ 'site/shop.html': `<!doctype html>${patch('#f00')}` });
  const run = await project.run({ answers: ['P'], env: damage });
  expect(run.exitCode, run.output).toBe(0);
  const [question] = run.questions;
  expect(textsOf(question)).toEqual([expect.stringContaining('could not be worked out')]);
  expect([mostOf(question, RED), question.views[0].earlierPath]).toEqual([
    PATCH,
    first.shop.views[0].path,
  ]);
  expect(fs.existsSync(question.views[0].earlierPath)).toBe(true);
});

test('a page of 50,000 elements that is slow to answer is captured', async () => {
  // Reading the text hides the masked element, and the page then stalls as it would on a busy
  // machine.
  const stall = `<i data-verify-mask></i><script>let isFirst = true; new MutationObserver(() => isFirst && setTimeout(() => {
    isFirst = false; const request = new XMLHttpRequest(); request.open('GET', '/stall', false); request.send();
  })).observe(document.querySelector('i'), { attributeFilter: ['aria-hidden'] })</script>`;
  const { first } = await afterChange(
    {
      large: {
        page: (isLarge) => `<h1>List</h1>${isLarge ? '<i></i>'.repeat(50_000) + stall : ''}`,
        before: true,
      },
    },
    {
      config: { carryOver: true },
      routes: () => ({
        '/stall': (_request, response) => setTimeout(() => response.end(), 11_000),
      }),
    },
  );
  expect(first.large.views).toHaveLength(1);
});
