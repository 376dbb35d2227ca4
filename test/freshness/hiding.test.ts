// Less usual places for a defect to hide.
import { expect, test } from 'vitest';
import { afterChange, mostOf, RED } from './support.js';

const patch = (colour) =>
  `<div style="width: 40px; height: 20px; flex: none; background: ${colour}"></div>`;
const gap = (height) => `<div style="height: ${height}px; flex: none">Text</div>`;
const script = (code) => `<script>${code}</script>`;

const PAGES = {
  chat: (colour) =>
    `<div style="display: flex; flex-direction: column-reverse; height: 150px; overflow: auto">${gap(500)}${patch(colour)}</div>`,
  snapping: (colour) =>
    `<div style="display: flex; width: 300px; overflow: auto; scroll-snap-type: x mandatory; scroll-behavior: smooth">${[gap(9), gap(9), patch(colour), gap(9)].map((slide) => `<div style="flex: 0 0 280px; scroll-snap-align: center">${slide}</div>`).join('')}</div>`,
  popover: (colour) =>
    `<div popover style="height: 120px">${gap(400)}${patch(colour)}</div>${script("document.querySelector('[popover]').showPopover()")}`,
  bodyScrolls: (colour) =>
    `<html style="overflow: hidden; height: 100%"><body style="overflow: auto; height: 100%; margin: 0">${gap(900)}${patch(colour)}`,
  fixedMenu: (colour) =>
    `${gap(1200)}<nav style="position: fixed; inset: 0 auto 0 0; width: 120px; overflow: auto; background: white">${gap(700)}${patch(colour)}</nav>`,
  scaled: (colour) =>
    `<div style="transform: scale(2); transform-origin: 0 0; width: 200px; height: 100px; overflow: auto">${gap(600)}${patch(colour)}</div>`,
  sandboxed: (colour) => `<iframe sandbox srcdoc='${gap(600)}${patch(colour)}'></iframe>`,
  embedded: (colour) =>
    `<object type="text/html" data='data:text/html,${encodeURIComponent(gap(600) + patch(colour))}'></object>`,
  foot: (colour) =>
    `${gap(1500)}${patch(colour)}<div style="height: 60px"></div><footer style="position: sticky; bottom: 0; height: 50px; background: #ccc">Bar</footer>`,
  wheel: (colour) =>
    `<div id="pane" style="height: 150px; overflow: hidden">${gap(500)}${patch(colour)}</div>${script("pane.addEventListener('wheel', (event) => { pane.scrollTop += event.deltaY })")}`,
  toTop: (colour) =>
    `${gap(1500)}<div id="back" hidden style="position: fixed; right: 9px; bottom: 9px">${patch(colour)}</div>${script('onscroll = () => { back.hidden = scrollY < 300 }')}`,
  halfWay: (colour) =>
    `${gap(2500)}<div id="bar" hidden style="position: fixed; bottom: 0">${patch(colour)}</div>${script('onscroll = () => { bar.hidden = scrollY < 300 || scrollY > 1500 }')}`,
  pinned: (colour) =>
    `${gap(400)}<div style="height: 1600px"><div style="position: sticky; top: 0; height: 400px; overflow: hidden"><div id="track" style="padding-left: 1000px; width: 40px">${patch(colour)}</div></div></div>${gap(400)}${script("onscroll = () => { track.style.translate = Math.min(0, 400 - scrollY) + 'px' }")}`,
  parallax: (colour) =>
    `${gap(800)}<div style="height: 500px; clip-path: inset(0)"><div style="position: fixed; top: 150px">${patch(colour)}</div></div>${gap(800)}`,
  debounced: (colour) =>
    `<div id="list" style="height: 200px; overflow: auto"><div id="rows" style="height: 600px"></div></div>${script(
      `let timer; list.onscroll = () => { clearTimeout(timer); timer = setTimeout(() => { rows.innerHTML = list.scrollTop > 350 ? '${gap(500)}${patch(colour)}' : list.scrollTop }, 300) }`,
    )}`,
  rightToLeft: (colour) =>
    `<html dir="rtl"><p style="width: 900px">Wide</p><div style="width: 300px; height: 99px; overflow: auto">${gap(400)}${patch(colour)}</div>`,
  strayBar: (colour) =>
    `${gap(900)}<section>${patch(colour)}${gap(300)}<p style="position: sticky; bottom: 0; margin: 0; height: 50px; background: #ccc">Bar</p></section>`,
  replacedRoot: (colour) =>
    script(
      `onload = () => { document.open(); document.write('<div style="height: 99px; overflow: auto">${gap(400)}${patch(colour)}</div>'); document.close() }`,
    ),
};

test('a change is found in chats, carousels, popovers, embedded pages and scroll areas that a script drives', async () => {
  const cases = Object.entries(PAGES).map(([name, page]) => [
    name,
    { page, before: '#00f', after: '#f00' },
  ]);
  const { asked } = await afterChange(Object.fromEntries(cases));
  const missed = Object.keys(PAGES).filter(
    (name) => !asked[name] || mostOf(asked[name], RED) < 40 * 20,
  );
  expect(missed).toEqual([]);
}, 400_000);

test('a message is found in a shadow root, an output and a frame', async () => {
  const flash = (root, html) =>
    `${root}.innerHTML = '${html}'; setTimeout(() => { ${root}.innerHTML = '' }, 60)`;
  const onClick = (setUp, act) => ({
    page: (text) =>
      `<p></p><iframe></iframe><button>Pay</button>${script(`${setUp}; document.querySelector('button').onclick = () => { ${act(text)} }`)}`,
    before: 'Paid',
    after: 'Declined',
    steps: ['I click "button"'],
  });
  const { asked } = await afterChange({
    shadow: onClick(
      "const root = document.querySelector('p').attachShadow({ mode: 'closed' })",
      (text) => flash('root', `<b role=alert>${text}</b>`),
    ),
    output: onClick("const root = document.querySelector('p')", (text) =>
      flash('root', `<output>${text}</output>`),
    ),
    frame: onClick('', (text) => flash('frames[0].document.body', `<b role=status>${text}</b>`)),
  });
  const told = Object.keys(asked).filter((name) =>
    JSON.stringify(asked[name].findings).includes('Declined'),
  );
  expect(told.sort()).toEqual(['frame', 'output', 'shadow']);
});
