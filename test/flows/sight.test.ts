import { expect, test } from 'vitest';
import { expectAccessible } from '../../src/browser/accessibility.js';
import { canBeSeen } from '../../src/browser/visibility.js';
import { launchBrowser, listen } from '../support/browser.js';
import { projectWith } from '../support/project.js';
import { flow } from './support.js';

const box = (style, inner = 'Text') => `<div style="${style}">${inner}</div>`;
const it = (style = '') => `<p id="it" style="margin: 0; ${style}">Text</p>`;
const GAP = box('height: 3000px; flex: none', '');
const DRAWER = 'position: fixed; top: 0; width: 200px; height: 100%;';
const FACE = 'backface-visibility: hidden;';
const FLIPPED = 'transform: rotateY(180deg);';
const card = (style, face) => box(`transform-style: preserve-3d; ${style}`, box(FACE + face, it()));
const REVEAL = `<script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (it.style.opacity = 1)).observe(it)</script>`;

const UNSEEN = {
  leftDrawer: box(`${DRAWER} left: 0; transform: translateX(-100%)`, it()),
  rightDrawer: box(`${DRAWER} right: 0; translate: 100%`, it()),
  bottomSheet: GAP + it('position: fixed; top: 100%'),
  lockedPage: `<body style="overflow-x: hidden">${it('position: absolute; left: 100%')}`,
  farLeft: it('position: absolute; left: -9999px'),
  transparent: it('opacity: 0'),
  transparentBelow: GAP + it('opacity: 0'),
  inTransparent: box('opacity: 0', it()),
  filtered: it('filter: opacity(0)'),
  collapsed: box('max-height: 0; overflow: hidden', it()),
  collapsedScroller: box('max-height: 0; overflow: auto', it()),
  gridRow: box('display: grid; grid-template-rows: 0fr', box('overflow: hidden', it())),
  carousel: box('width: 200px; overflow: hidden', it('margin-left: 200px; width: 200px')),
  beforeScroller: box('overflow: auto; height: 99px', it('position: relative; top: -500px') + GAP),
  heldByTransform: box('height: 0; overflow: hidden; transform: scale(1)', it('position: fixed')),
  heldByWillChange: box('height: 0; overflow: hidden; will-change: rotate', it('position: fixed')),
  heldBySkipping: box(
    'height: 0; overflow: hidden; content-visibility: auto',
    it('position: fixed'),
  ),
  clipped: it('position: absolute; clip: rect(0, 0, 0, 0)'),
  inset: it('clip-path: inset(50%)'),
  scaledAway: box('transform: scale(0)', it()),
  backOfCard: card('', FLIPPED),
  frontOfFlippedCard: card(FLIPPED, ''),
  turnedOver: it(`${FACE} rotate: x 180deg`),
  closedDetails: `<details>${it()}</details>`,
  slotted: `<div><template shadowrootmode="open">${box('opacity: 0', '<slot></slot>')}</template>${it()}</div>`,
  loneCheckbox: '<input id="it" type="checkbox" style="opacity: 0">',
};

const SEEN = {
  plain: it(),
  belowTheFold: GAP + it(),
  scrolledPast: `${it() + GAP}<script>scrollTo(0, 2000)</script>`,
  farRight: it('margin-left: 3000px; width: 99px'),
  rightToLeft: `<html dir="rtl">${it('margin-right: 3000px; width: 99px')}`,
  inScroller: box('height: 99px; overflow: auto', GAP + it()),
  inScaledScroller: box('height: 99px; overflow: auto; scale: 2', GAP + it()),
  inReversedScroller: box(
    'height: 99px; overflow: auto; display: flex; flex-direction: column-reverse',
    GAP + it(),
  ),
  inShell: `<body style="overflow: hidden">${box('height: 100vh; overflow: hidden', box('height: 100%; overflow: auto', GAP + it()))}`,
  inOpenDrawer: box(`${DRAWER} left: 0; overflow: auto`, GAP + it()),
  escapesAbsolutely: box('height: 0; overflow: hidden', it('position: absolute')),
  escapesFixed: box('height: 0; overflow: hidden; position: relative', it('position: fixed')),
  overflows: box('max-height: 0', it()),
  topLayer: `${box('opacity: 0', `<dialog id="d">${it()}</dialog>`)}<script>d.showModal()</script>`,
  frontOfCard: card('', ''),
  backOfFlippedCard: card(FLIPPED, FLIPPED),
  mirrored: it(`${FACE} transform: scaleX(-1)`),
  seenFromBehind: it(FLIPPED),
  faint: it('opacity: 0.3'),
  partly: it('position: fixed; left: -10px'),
  contents: it('display: contents'),
  drawing: '<svg><g><rect id="it" width="9" height="9" /></g></svg>',
  revealed: GAP + it('opacity: 0') + REVEAL,
  styledCheckbox:
    '<span><input id="it" type="checkbox" style="opacity: 0; position: absolute"><b>OK</b></span>',
  labelledRadio:
    '<label><input id="it" type="radio" style="position: absolute; clip: rect(0, 0, 0, 0)">Tea</label>',
};

test('an element is visible only if a person could see it, by scrolling if need be', async () => {
  const browser = await launchBrowser();
  const STANDARDS = '<!doctype html><meta name="viewport" content="width=device-width">';
  const phone = { isMobile: true, viewport: { width: 390, height: 660 } };
  // A phone ignores the body's `overflow`, and lets its user pan to what lies beside the page.
  for (const [options, head, alsoSeen] of [
    [{}, STANDARDS, []],
    [{}, '', []],
    [phone, STANDARDS, ['lockedPage']],
  ] as const) {
    const page = await browser.newPage(options);
    const seen = [];
    for (const [name, html] of Object.entries({ ...UNSEEN, ...SEEN })) {
      await page.goto(`data:text/html,${encodeURIComponent(head + html)}`);
      const scrolled = await page.evaluate('scrollY');
      if (await canBeSeen({ matches: page.locator('#it'), frames: [] })) seen.push(name);
      expect(await page.evaluate('scrollY'), name).toBe(scrolled);
    }
    expect(seen, JSON.stringify([options, head])).toEqual([...alsoSeen, ...Object.keys(SEEN)]);
  }
});

test('asserts, waits and text go by what can be seen', async () => {
  const soon = (step) => `{ ${step}, timeout: 2s }`;
  const failing = {
    drawer: [
      /nobody can see it: it lies outside the page/,
      soon('assert: { selector: nav, visible: true }'),
    ],
    waited: [/nobody can see it: p#toast is transparent/, soon('waitFor: "#toast"')],
    framed: [/its frame cannot be seen/, soon('assert: { selector: b, frame: iframe }')],
    pageText: [
      /"Saved" is in the page, but nobody can see it/,
      soon('assert: { contains: Saved }'),
    ],
    childText: [
      /"Sold out" is in the page, but nobody/,
      soon('assert: { selector: h1, visible: true, contains: Sold out }'),
    ],
    pattern: [/nobody can see it/, soon('assert: { selector: "#toast", matches: S.v }')],
    stays: [/still visible/, soon('waitFor: { selector: h1, state: hidden }')],
  };
  const project = await projectWith({
    'site/index.html': `<!doctype html><h1>Tea <small hidden>Sold out</small></h1>
      <nav style="${DRAWER} left: 0; transform: translateX(-100%)">Menu</nav><p id="toast" style="opacity: 0; transition: 0.2s">Saved</p>
      ${box('max-height: 0; overflow: hidden', '<iframe srcdoc="<b>In</b>"></iframe>')}
      <label><input type="checkbox" style="opacity: 0" onchange="toast.style.opacity = +checked">Gift</label>
      <select><option>Rice<option>Salt</select>`,
    'flows/right.yaml': flow(
      'navigate: /',
      'assert: { selector: nav, visible: false, contains: Menu }',
      'assert: { selector: h1, exists: true, contains: Sold out }',
      'assert: { selector: select, contains: Salt }',
      'assert: { selector: b, frame: iframe, visible: false }',
      'check: { label: Gift }',
      'assert: { label: Gift, visible: true, checked: true }',
      'assert: { contains: Saved }',
      'uncheck: { label: Gift }',
      'waitFor: { selector: "#toast", state: hidden }',
    ),
  });
  for (const [name, [, step]] of Object.entries(failing))
    project.write({ [`flows/${name}.yaml`]: flow('navigate: /', 'waitFor: h1', step) });
  const run = await project.run({
    args: ['--workers', '4'],
    env: { CABINET_VERIFY_SCREENSHOT_ON_FAILURE: '0' },
  });
  const failed = run.rows.filter(({ verdict }) => verdict === 'auto:fail');
  expect(
    Object.fromEntries(failed.map((row) => [row.scenarioTitle, row.notes])),
    run.output,
  ).toEqual(
    Object.fromEntries(
      Object.entries(failing).map(([name, [text]]) => [name, expect.stringMatching(text)]),
    ),
  );
});

test('accessible looks into every kind of frame, fails unreadable text, and names what it could not check', async () => {
  const document = (body) => `<!doctype html><html lang="en"><title>Shop</title>${body}`;
  const pages = {
    '/poor': '<input id="bare">',
    '/nested': '<iframe title="In" sandbox src="/poor"></iframe>',
  };
  const serve = ({ url }, response) =>
    url === '/never' ||
    response.setHeader('content-type', 'text/html').end(document(pages[url] ?? ''));
  const [app, other] = [await listen(serve), await listen(serve)];
  const page = await (await launchBrowser()).newPage();
  const audit = async (body, { timeout = 30_000, ignoredRules = [] } = {}) => {
    pages['/'] = body;
    await page.goto(app.url);
    const told = [];
    const scope = { isWholePage: true, ignoredRules };
    return expectAccessible(page.locator('body'), scope, timeout, (line) => told.push(line)).then(
      () => `passed ${told}`.trim(),
      (error) => error.message,
    );
  };
  const frame = (attributes) => `<iframe title="More" ${attributes}></iframe>`;
  for (const body of [
    frame('sandbox src="/poor"'),
    frame('sandbox="allow-scripts" src="/poor"'),
    frame('sandbox="allow-same-origin" srcdoc="<input id=bare>"'),
    frame(`src="${other.url}/nested"`),
    box('height: 20000px', '') + frame('loading="lazy" src="/poor"'),
  ])
    expect(await audit(body), body).toMatch(
      /1 violation.*\nlabel: .* At iframe >> (iframe >> )?#bare$/,
    );
  expect(await audit(frame('sandbox src="/fine"'))).toBe('passed');
  const white = '<p id="white" style="color: #fff; background: #fff">Total due</p>';
  expect(await audit(white)).toMatch(/color-contrast: .* At #white/);
  expect(await audit(white, { ignoredRules: ['color-contrast'] })).toBe('passed');
  expect(
    await audit('<p id="hero" style="background: linear-gradient(red, blue)">Welcome in</p>'),
  ).toMatch(/^passed axe-core could not check color-contrast: .* At #hero$/);
  expect(
    await audit(box('height: 20000px', '') + frame('loading="lazy" src="/never"'), {
      timeout: 3000,
    }),
  ).toMatch(/frame-tested: A frame did not load/);
});
