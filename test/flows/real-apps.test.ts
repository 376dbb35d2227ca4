import { expect, test } from 'vitest';
import { feature, projectWith, steps } from '../support/project.js';
import { ORDERS_SITE, serveOrders } from './orders-site.js';
import { flow } from './support.js';

const CANCEL = `name: Cancel an order
steps:
  - request: { method: POST, url: /api/orders, json: { item: tea }, remember: { order: id } }
  - mock: { url: "**/api/stock", status: 500 }
  - navigate: /orders/\${order}
  - remember: { as: total, selector: .total }
  - dialog: accept
  - click: { role: button, name: Cancel, within: "#summary" }
  - fill: { label: Card, value: "4242", frame: "#pay" }
  - drag: { from: "#card-1", to: "#done" }
  - click: { text: Receipt }
  - tab: new
  - assert: { selector: .refund, contains: "\${total}" }
  - assert: { accessible: true }
  - step: the order is archived
  - ask: Is the receipt clear?
`;
const OPEN = 'navigate: /orders/7';
const logged = (text) => `assert: { selector: "#log", contains: '${text}' }`;
const flowFiles = (flows) =>
  Object.fromEntries(flows.map((lines, at) => [`flows/${at + 10}.yaml`, flow(...lines)]));

test('requests, mocks, dialogs, frames, tabs and the other verbs do their work', async () => {
  const flows = [
    [
      `request: { url: /api/orders, headers: { X-Shop: a }, json: { Qty: 2, code: "2", gift: [true, null], note: 'a "b", c' }, status: 201, remember: { sku: "lines[0].sku" } }`,
      'request: { method: put, url: /api/orders, form: { Sku: "${sku}" } }',
      'step: I note "${sku} \\ it"',
    ],
    [
      OPEN,
      'dialog: { answer: accept, value: Ana, contains: name }',
      'click: { role: button, name: Cancel, nth: -1 }',
      'dialog: dismiss',
      'click: { text: Cancel, within: { selector: section, nth: 0 } }',
      'rightClick: "#map"',
      'click: { selector: "#map", position: { x: 33, y: 5 } }',
      'drag: { from: { text: Card }, to: "#done" }',
      'fill: { label: Search, value: ab, keyByKey: true }',
      'fill: { value: c, keyByKey: true }',
      'assert: { label: Search, value: abc, focused: true }',
      logged('name Ana;cancelled false;menu;33;dropped;a;b;c;'),
      'assert: { selector: li, atLeast: 3, atMost: 3 }',
      'assert: { frame: "#pay", contains: Card }',
      'remember: { as: link, text: Receipt, attribute: href }',
      'click: { text: Receipt }',
      'tab: new',
      'assert: { url: "${link}" }',
      'tab: close',
      'assert: { selector: "#done", focused: false }',
      '{ action: verify, selector: li, contains: one }',
      '{ action: click, selector: button }',
      'click: "#throw"',
    ],
    [
      'mock: { url: /api/stock, delay: 100 }',
      'mock: { url: /api/stock, method: POST, status: 418 }',
      'mock: { url: /api/*, json: { left: 0 }, status: 409, times: 1 }',
      'navigate: /pay',
      'mock: { url: "**/stock", offline: true, times: 1 }',
      'mock: { url: /api/slow, body: "" }',
      OPEN,
      ...['offline;', '409 {"left": 0};', '200 real;'].flatMap((text) => [
        'click: "#stock"',
        logged(text),
      ]),
    ],
    [
      'navigate: /list',
      'scroll: bottom',
      'assert: { selector: "#row", equals: Row 9, title: Orders }',
      'scroll: top',
      'scroll: { until: { text: Row 4 } }',
      'scroll: { selector: nav, to: bottom }',
      'assert: { selector: "#row", equals: Row 4, title: nav }',
      'navigate: /shell',
      'scroll: bottom',
      'assert: { selector: "#row", frame: iframe, equals: Row 9 }',
      'navigate: /poor',
      'assert: { selector: h1, accessible: true }',
      'assert: { accessible: true, ignoreRules: [image-alt, color-contrast, label] }',
    ],
  ];
  const project = await projectWith(
    {
      ...ORDERS_SITE,
      ...flowFiles(flows),
      'flows/cancel.yaml': CANCEL,
      'features/a.feature': feature({
        Words: [
          'When I send a "POST" request to "/api/orders", with the JSON {"a": [1, "b"]}, remembering "id" as "order"',
          'And I open "/orders/${order}"',
          'And I will accept the next dialog, which says "this order"',
          'And I click the "Cancel" button exactly inside "#summary"',
          'Then verify "1.01" that "#log" contains "cancelled true" and "li" at index 1 has the text "two"',
        ],
      }),
      'steps/own.mjs': steps(`
        When('the order is archived', function () { fs.appendFileSync('own.log', new URL(this.page.url()).pathname) });
        When('I note {string}', (text) => fs.appendFileSync('own.log', text));`),
    },
    { config: { uncaughtErrors: { fail: true, allow: ["reading 'price'"] } } },
  );
  const posted = serveOrders(project);
  const run = await project.run({ answers: ['P'] });
  expect(run.exitCode, run.output).toBe(0);
  expect(posted).toMatchObject([
    { body: '{"a": [1, "b"]}' },
    {
      method: 'POST',
      headers: { 'x-shop': 'a', 'content-type': 'application/json' },
      body: '{"Qty": 2, "code": "2", "gift": [true, null], "note": "a \\"b\\", c"}',
    },
    { method: 'PUT', body: 'Sku=12345678901234567890' },
    { body: '{"item": "tea"}' },
  ]);
  expect(project.read('own.log')).toBe('12345678901234567890 \\ it/receipt');
  expect(run.output.match(/an unexpected \w+ was dismissed: "[^"]+"/g)).toEqual([
    'an unexpected confirm was dismissed: "Cancel this order?"',
  ]);
  expect(run.output).toContain('no request matched the mock of **/api/stock');
});

test('each of them fails when it should, at its own line, and says why', async () => {
  const soon = (step) => `{ ${step}, timeout: 300 }`;
  // For a message that tells what the step saw, which a busy machine needs time to see.
  const afterALook = (step) => `{ ${step}, timeout: 4000 }`;
  const cases = [
    [/GET http\S+\/api\/none gave 404, not 2xx/, 'request: /api/none'],
    [/gave 201, not 200/, 'request: { url: /api/orders, status: 200 }'],
    [/no "ids"\. Did you mean "id"/, 'request: { url: /api/orders, remember: { a: ids } }'],
    [/not JSON/, 'request: { url: /api/stock, remember: { a: id } }'],
    [
      /none\/\[redacted\] gave 404/,
      'request: { url: /api/orders, remember: { token: token } }',
      'request: /none/${token}',
    ],
    [/ERR_INTERNET_DISCONNECTED/, 'mock: { url: /pay, offline: true }', 'navigate: /pay'],
    [/no text or value to remember/, OPEN, 'remember: { as: a, selector: "#log", timeout: 3000 }'],
    [/yaml:3 expects a dialog, but none opened/, OPEN, soon('dialog: accept'), 'click: "#map"'],
    [
      /said "Your name\?".*expects it to say "Sure"/,
      OPEN,
      'dialog: { answer: accept, contains: Sure }',
      'click: { text: the name }',
    ],
    [/No new tab opened/, OPEN, soon('tab: new')],
    [/no previous tab/, OPEN, 'tab: previous'],
    [/no previous tab/, OPEN, 'tab: close'],
    [
      /tab has closed.*"tab: previous"/,
      OPEN,
      'click: "#popup"',
      'tab: new',
      'click: button',
      'waitFor: h1',
    ],
    [/the archive is full/, 'step: the order is archived'],
    [
      /no attribute "title"/,
      OPEN,
      'remember: { as: a, selector: "#map", attribute: title, timeout: 3000 }',
    ],
    [
      /Received.*"200 fake;"/,
      'mock: { url: /api/stock, body: fake }',
      OPEN,
      'click: "#stock"',
      'waitFor: "#log"',
      soon(logged('real')),
    ],
    [/Timeout 300ms/, 'mock: { url: /pay, delay: 60s }', soon('navigate: /pay')],
    [
      /Received.*"12;"/,
      OPEN,
      'click: { selector: "#map", position: { x: 12, y: 5 } }',
      soon(logged('33;')),
    ],
    [/Received.*"one"/, OPEN, '{ action: verify, selector: li, contains: two, timeout: 300 }'],
    [
      /not.toBeFocused/,
      OPEN,
      'click: "#stock"',
      soon('assert: { selector: "#stock", focused: false }'),
    ],
    [
      /no rule "imag-alt".*"image-alt"\?$/,
      'navigate: /pay',
      'assert: { accessible: true, ignoreRules: imag-alt }',
    ],
    [/no earlier page/, 'navigate: /pay', 'back'],
    ...['doubleClick', 'hover', 'check', 'uncheck', 'download', 'scroll', 'waitFor'].map((verb) => [
      /#missing/,
      `{ ${verb}: "#missing", timeout: 50 }`,
    ]),
    ...[
      'fill: { value: a',
      'select: { value: a',
      'press: { key: a',
      'upload: { file: site/pay.html',
    ].map((start) => [/#missing/, `${start}, selector: "#missing", timeout: 50 }`]),
    [/#nowhere/, OPEN, '{ drag: { from: "#card-1", to: "#nowhere" }, timeout: 4000 }'],
    [/#done/, OPEN, soon('rightClick: { text: Cancel, within: "#done" }')],
    [/nth\(3\)/, OPEN, soon('fill: { selector: li, nth: 3, value: a, keyByKey: true }')],
    [/#wrong/, OPEN, soon('assert: { selector: .error, frame: "#wrong", exists: false }')],
    [/toHaveCount/, OPEN, 'click: "#late"', soon('assert: { selector: .error, exists: false }')],
    [/>= 4.*Received: +3/s, OPEN, afterALook('assert: { selector: li, atLeast: 4 }')],
    [/<= 2.*Received: +3/s, OPEN, afterALook('assert: { selector: li, atMost: 2 }')],
    [/toBeFocused/, OPEN, soon('assert: { label: Search, focused: true }')],
    [/did not appear/, 'navigate: /list', afterALook('scroll: { until: { text: Row 99 } }')],
    [
      /3 violations.*color-contrast: .* At #faint\nimage-alt: .* At #logo\nlabel: .* At iframe >> #bare/s,
      'navigate: /poor',
      'assert: { accessible: true }',
    ],
    [/uncaught TypeError: .*price/, OPEN, 'click: "#throw"'],
  ];
  const project = await projectWith(
    {
      ...ORDERS_SITE,
      ...flowFiles(cases.map(([, ...lines]) => lines)),
      'steps/own.mjs': steps(
        `When('the order is archived', () => { throw new Error('the archive is full') });`,
      ),
    },
    { config: { uncaughtErrors: { fail: true, allow: ['Other'] } } },
  );
  serveOrders(project);
  const run = await project.run({ env: { CABINET_VERIFY_SCREENSHOT_ON_FAILURE: '0' } });
  expect(run.exitCode).toBe(1);
  expect(run.rows).toMatchObject(
    cases.map((lines) => ({
      verdict: 'auto:fail',
      line: lines.length,
      notes: expect.stringMatching(lines[0]),
    })),
  );
});

test('what they lack is reported before a browser starts', async () => {
  const project = await projectWith({
    'flows/a.yaml': flow(
      'navigate: /${order}',
      'remember: { as: order, selector: p }',
      'remember: { as: my total, selector: p }',
      'mock: /api',
      'step: the order ${order} is archived',
      'assert: { selector: p, atLeast: 0 }',
    ),
  });
  const run = await project.run({
    env: { CABINET_VERIFY_BROWSER_PATH: project.path('no-browser') },
  });
  expect(run.exitCode).toBe(2);
  expect(run.stderr.match(/a\.yaml:\d \S+ \S+ \S+/g)).toEqual([
    'a.yaml:2 the variable order',
    'a.yaml:4 "my total" cannot',
    'a.yaml:5 this mock does',
    'a.yaml:6 undefined step: the',
    'a.yaml:7 a count is',
  ]);
});
