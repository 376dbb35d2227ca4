import { describe, expect, it } from 'vitest';
import { capturePage } from '../../src/browser/capture/capture-page.js';
import { HiddenTexts } from '../../src/browser/capture/hidden-texts.js';
import { launchBrowser } from '../support/browser.js';

const CLIP = 'overflow:hidden;white-space:nowrap;width:70px';
const LONG = 'Quarterly revenue report';
const FAR = '<div style="height:1500px"></div>';
const over = (style, content = '', attributes = '') =>
  `<div style="position:relative"><button>Save</button> <span>Unsaved work</span><div ${attributes} style="position:absolute;inset:0;background:#ddd;${style}">${content}</div></div>`;

const BROKEN = {
  'a cut between two nodes': [
    `<p id=two style="${CLIP};width:fit-content">Welcome</p><script>two.style.width = two.offsetWidth + 'px'; two.append(' back')</script>`,
    'The text "Welcome" is cut off.',
  ],
  'a narrow box': [`<p style="${CLIP}">${LONG}</p>`, `The text "${LONG}" is cut off.`],
  'a low box': [
    `<p style="overflow:hidden;height:9px">Total due</p>`,
    'The text "Total due" is cut off.',
  ],
  'an ellipsis that a flex box does not draw': [
    `<p style="${CLIP};display:flex;text-overflow:ellipsis">Net income this year</p>`,
    'The text "Net income this year" is cut off.',
  ],
  'a text far down a scroll area': [
    `<div style="height:90px;overflow:auto"><div style="height:400px"></div><p style="${CLIP}">Last row of the list</p></div>`,
    'The text "Last row of the list" is cut off.',
  ],
  'a cell that spills': [
    `<div style="display:flex"><b style="width:60px;white-space:nowrap">Customer name</b><i>Ana Lima</i></div>`,
    /"(Customer name|Ana Lima)" runs into/,
  ],
  'a covered button below the fold': [FAR + over(''), 'The control "Save" is covered by `div`.'],
  'an image': [
    '<img src="data:image/png;base64,AAAA" alt="Logo" width=60 height=30>',
    'The image "Logo" is missing.',
  ],
  'a wide table': [
    '<table border class=orders width=1500><tr><td>Order</table>',
    /scrolls sideways: `table.orders`/,
  ],
};

const SOUND = [
  `<p style="${CLIP};text-overflow:ellipsis">${LONG}</p>`,
  `<p style="width:70px;overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1">${LONG}</p>`,
  `<p style="${CLIP};overflow:auto">${LONG}</p>`,
  `<p style="${CLIP};mask-image:linear-gradient(90deg,#000,transparent)">${LONG}</p>`,
  `<p style="${CLIP};color:white">${LONG}</p>`,
  `<p style="${CLIP}" data-verify-mask>${LONG}</p>`,
  `<p><span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">${LONG}</span>Shown text</p>`,
  `<a href=#top style="position:absolute;left:-9999px">Skip to content</a>`,
  `<p style="position:relative">Inbox messages<b style="position:absolute;left:20px;background:red">12</b></p>`,
  `<p style="position:relative">Inbox messages<b style="position:absolute;left:20px;opacity:0">Hidden tip</b></p>`,
  `<p style="position:relative">Terms of sale<b style="position:absolute;left:9px;opacity:.1">DRAFT</b></p>`,
  over('', 'Rename this file', 'role=menu'),
  over('box-shadow:0 2px 4px #000', 'Pick a date'),
  over('background:none'),
  `<h1 style="pointer-events:none;line-height:1;width:200px">A tight heading, typed large</h1>`,
  `<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width=30 height=30>`,
  `<div style="position:absolute;left:1400px;width:50px;height:9px"></div>`,
  `<div style="height:60px"></div><a href=#a>Under the bar for now</a>${FAR}`,
  `<nav style="position:fixed;inset:auto 0 0;height:300px;background:#eee">Bar text</nav>${FAR}`,
].join('\n');

async function faultsFinder() {
  const page = await (await launchBrowser()).newPage();
  return async (body, secrets = []) => {
    await page.goto('about:blank');
    await page.setContent(`<!doctype html>${body}`);
    const { layout } = await capturePage(page, {
      mask: [],
      texts: new HiddenTexts(secrets),
      quietMs: 0,
    });
    return { layout, page };
  };
}

describe('layout faults', () => {
  it('are each found once', async () => {
    const cases = Object.values(BROKEN);
    const { layout } = await (await faultsFinder())(cases.map(([body]) => body).join(''));
    const texts = layout.map(({ text }) => text);
    for (const [name, [, wanted]] of Object.entries(BROKEN))
      expect(texts, name).toContainEqual(expect.stringMatching(wanted));
    expect(texts).toHaveLength(cases.length);
  });

  it('are not found in what is meant to be so, and the page is left as it was', async () => {
    const { layout, page } = await (await faultsFinder())(SOUND);
    expect(layout).toEqual([]);
    const state = () => [scrollY, getComputedStyle(document.querySelector('h1')).pointerEvents];
    expect(await page.evaluate(state)).toEqual([0, 'none']);
  });

  it('include a control that no scrolling gets out from under a bar, wherever the page is', async () => {
    const faultsOf = await faultsFinder();
    const body = `${FAR}<button>Pay now</button><footer style="position:fixed;inset:auto 0 0;height:70px;background:#eee">Help</footer>`;
    for (const top of [0, 9999]) {
      const { layout } = await faultsOf(`${body}<script>scrollTo(0, ${top})</script>`);
      expect(
        layout.map(({ text }) => text),
        `at ${top}`,
      ).toEqual(['The control "Pay now" is covered by `footer`.']);
    }
  });

  it('quote no part of a secret', async () => {
    const secret = `sk-${'a1b2c3'.repeat(12)}`;
    const { layout } = await (await faultsFinder())(
      over('').replace('<button', `<button aria-label="Copy ${secret}"`),
      [secret],
    );
    expect(layout.map(({ text }) => /a1b2/.test(text))).toEqual([false]);
  });
});
