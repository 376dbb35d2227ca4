// A difference is forgiven only where the run has shown it to be noise.
import { expect, test } from 'vitest';
import { pendingGroups } from '../changes/support.js';
import { afterChange, mostOf, RED, textsOf } from './support.js';

const click = ['I click "button"'];
const TOAST = `<script>function toast(text, ms, css = '') {
  const box = Object.assign(document.createElement('div'), { role: 'status', textContent: text,
    style: 'position: fixed; left: 0; top: 0; padding: 9px; white-space: nowrap; background: #f00; ' + css });
  document.body.append(box); if (ms !== undefined) setTimeout(() => box.remove(), ms); return box; }
  const save = (path) => fetch(path, { method: 'POST' });</script>`;
const onClick = (before, after, steps = click) => ({
  page: (code) => `${TOAST}<button onclick="${code}">Pay</button>`,
  before,
  after,
  steps,
});
const link = (before, after) => ({ page: (href) => `<a href="${href}">Open</a>`, before, after });
const csv = (before, after) => ({
  page: (bytes) => `<a download="a.csv" href="data:text/csv,${bytes}">Export</a>`,
  before,
  after,
  steps: ['I download a file from "a"'],
});

test('failed requests, brief statuses, lasting toasts, other digits and other bytes are asked about', async () => {
  let nextId = 100_234;
  const withLink = (href) =>
    `toast('Saved', 0).insertAdjacentHTML('beforeend', '<a href=${href}>View</a>')`;
  const showsOrder =
    "save('/orders').then((reply) => reply.json()).then(({ id }) => { document.body.insertAdjacentHTML('beforeend', '<a href=/orders/' + id + '>Order</a>'); toast('Saved as ' + id, 0) })";
  const { asked } = await afterChange(
    {
      request: onClick("save('/save/200')", "save('/save/500')"),
      retrying: onClick(
        "save('/save/200')",
        "toast('Save failed, retrying…', 0); save('/save/200')",
      ),
      slower: onClick("save('/save/200')", "toast('Saving…', 0); save('/save/200')"),
      quicker: onClick("toast('Sending your order…', 0); save('/save/200')", "save('/save/200')"),
      stays: onClick("toast('Saved', 0)", "toast('Saved')"),
      timerFails: onClick("toast('Saved', 3000)", "toast('Saved'); setTimeout(() => {}, 3000)"),
      toastLink: onClick(withLink('/orders'), withLink('/undefined')),
      toastSize: onClick("toast('Saved', 0)", "toast('Saved', 0, 'font-size: 40px')"),
      title: {
        page: (title) => `<title>${title}</title>Orders`,
        before: 'Orders',
        after: 'undefined',
      },
      phone: link('tel:5551234567', 'tel:5551234568'),
      amount: link('/pay?amount=129900', '/pay?amount=139900'),
      product: link('/product/100234', '/product/100235'),
      made: onClick(showsOrder, showsOrder),
      bom: csv('%EF%BB%BFa,b%0A', 'a,b%0A'),
      lineEnds: csv('a,b%0D%0A', 'a,b%0A'),
    },
    {
      routes: () => ({
        '/save/200': (_request, response) => setTimeout(() => response.end(), 200),
        '/save/500': (_request, response) => response.writeHead(500).end(),
        '/orders': (_request, response) =>
          response.setHeader('content-type', 'application/json').end(`{"id":${nextId++}}`),
      }),
    },
  );
  const nowStays = expect.arrayContaining(['changed Message now stays on the screen: Saved']);
  expect(
    Object.fromEntries(Object.entries(asked).map(([name, question]) => [name, textsOf(question)])),
  ).toEqual({
    request: ['new Request failed: POST /save/500 (HTTP 500)'],
    retrying: ['new Message: Save failed, retrying…'],
    stays: nowStays,
    timerFails: nowStays,
    toastLink: expect.arrayContaining(['- /url: /orders', '+ /url: /undefined']),
    toastSize: expect.arrayContaining(['- text size: 16px', '+ text size: 40px']),
    title: ['- title "Orders"', '+ title "undefined"'],
    phone: ['- /url: tel:5551234567', '+ /url: tel:5551234568'],
    amount: ['- /url: /pay?amount=129900', '+ /url: /pay?amount=139900'],
    product: ['- /url: /product/100234', '+ /url: /product/100235'],
    bom: expect.arrayContaining([
      'changed Download: a.csv. It was UTF-8, a BOM, LF line ends; it is now UTF-8, no BOM, LF line ends',
    ]),
    lineEnds: expect.arrayContaining([
      expect.stringMatching(/was .* CRLF line ends; it is now .* LF line ends/),
    ]),
  });
  expect(mostOf(asked.stays, RED)).toBeGreaterThan(500);
});

test('a banner that one screen has twice, or a toast that is now cut off, keeps that screen out of the group', async () => {
  const banner = '<p style="margin: 0; height: 30px; background: #fc0">Sale</p>';
  const screen = (second, css) => ({
    page: (isNew) =>
      `<body style="margin: 0">${TOAST}${isNew ? banner : ''}<div style="height: 90px; background: #eee"><button onclick="toast('Your order is saved', 5000, '${isNew ? css : ''}')">Pay</button></div>
      ${isNew ? second : ''}<div style="height: 90px; background: #ddf">End</div>`,
    before: false,
    after: true,
    steps: [...click, 'I wait for "[role=status]" to disappear'],
  });
  const { project, asked } = await afterChange(
    {
      one: screen('', ''),
      two: screen('', ''),
      twice: screen(banner, ''),
      cut: screen('', 'width: 40px; overflow: hidden'),
    },
    { config: { workers: 4 } },
  );
  expect((await pendingGroups(project)).map(({ checks }) => checks).sort()).toEqual([
    ['cut'],
    ['one', 'two'],
    ['twice'],
  ]);
  expect(textsOf(asked.cut)).toContain('new Message (cut off): Your order is saved');
});
