// What happened on the way to a question is shown and compared.

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { cli, expectAccessible, openPage, shows, startReview } from '../review/support.js';
import { detailsOf } from '../support/project.js';
import { afterChange, countOf, GREEN, mostOf, RED, textsOf } from './support.js';

const click = ['I click "button"'];
const button = (code) => `<button onclick="${code}">Pay</button>`;
const TOAST = `<script>function toast(text, colour, ms, css = 'position: fixed; right: 0; bottom: 0') {
  const box = Object.assign(document.createElement('div'), { role: 'alert', textContent: text, style: css + '; padding: 9px; background: ' + colour });
  document.body.append(box); setTimeout(() => box.remove(), ms); }</script>`;
const csv = (total) =>
  `<a download="orders.csv" href="data:text/csv,item,price%0Atea,4%0Atotal,${total}">Export</a>`;
const download = ['I download a file from "a"'];

test('messages, dialogs, errors, statuses, tabs and downloads ask again, and every display shows them', async () => {
  const onClick = (before, after, steps = click) => ({
    page: (code) => TOAST + button(code),
    before,
    after,
    steps,
  });
  const { project, asked, second } = await afterChange(
    {
      toast: onClick('', "toast('Payment failed', '#f00', 1500)", [
        ...click,
        'I wait for "[role=alert]" to disappear',
      ]),
      brief: onClick('', "toast('Payment failed', '#f00', 0)"),
      recoloured: onClick("toast('Saved', '#0f0', 0)", "toast('Saved', '#f00', 0)"),
      lost: onClick("toast('Saved', '#0f0', 0)", ''),
      leaving: onClick(
        "location = '/'",
        "toast('Session expired', '#f00', 99); setTimeout(() => { location = '/' }, 50)",
        [...click, 'I wait for "h1"'],
      ),
      dialog: onClick('', "alert('Payment failed')"),
      thrown: onClick('', 'setTimeout(() => null.total)'),
      status: onClick("location = '/orders?200'", "location = '/orders?500'", [
        ...click,
        'I wait for "h1"',
      ]),
      tab: {
        page: (text) =>
          `<a href="/opened" target="_blank" onclick="document.cookie = 'text=${text}'">Receipt</a>`,
        before: 'Paid',
        after: 'Error 500',
        steps: ['a link opens a tab'],
      },
      export: { page: csv, before: 4, after: 5, steps: download },
      renamed: {
        page: (name) => csv(4).replace('orders', name),
        before: 'orders-2026',
        after: 'undefined',
        steps: download,
      },
      ignored: {
        page: csv,
        before: 4,
        after: 5,
        steps: download,
        ask: '"ignored" is asked without the CSV',
      },
      stays: {
        page: (clears) =>
          `<p role="alert">Enter a name</p>${button(clears ? "document.querySelector('p').textContent = ''" : '')}`,
        before: true,
        after: false,
        steps: click,
      },
    },
    {
      code: `When('a link opens a tab', function () { return Promise.all([this.page.waitForEvent('popup'), this.page.click('a')]); });
        Then('{string} is asked without the CSV', function (id) { return cv.askHumanVerdict(this.page, id, 'right?', { ignoreDownloads: '*.csv' }); });`,
      routes: () => ({
        '/orders': ({ url }, response) =>
          response
            .writeHead(Number(url.split('?')[1]), { 'content-type': 'text/html' })
            .end('<h1>Orders</h1>'),
        '/opened': ({ headers }, response) =>
          response
            .setHeader('content-type', 'text/html')
            .end(`<body style="background: #0f0">${headers.cookie.slice(5)}`),
      }),
    },
  );
  expect(
    Object.fromEntries(Object.entries(asked).map(([name, question]) => [name, textsOf(question)])),
  ).toEqual({
    toast: ['new Message: Payment failed'],
    brief: ['new Message: Payment failed'],
    recoloured: ['new Message: Saved', 'gone Message: Saved'],
    lost: ['gone Message: Saved'],
    leaving: ['new Message: Session expired'],
    dialog: expect.arrayContaining(['new Dialog (alert): Payment failed']),
    thrown: ["new Uncaught error: TypeError: Cannot read properties of null (reading 'total')"],
    status: ['new HTTP 500: /orders?500'],
    tab: ['New tab: /opened', '- document: Paid', '+ document: Error 500'],
    export: expect.arrayContaining(['changed Download: orders.csv', '- total,4', '+ total,5']),
    renamed: expect.arrayContaining(['changed Download: undefined.csv']),
    stays: expect.arrayContaining(['+ alert: Enter a name']),
  });
  expect(asked.toast.views.at(-1)).toMatchObject({ kind: 'message', isNew: true });
  expect(countOf(asked.toast.views.at(-1).path, RED)).toBeGreaterThan(1000);
  expect(asked.tab.views[1]).toMatchObject({ kind: 'tab', diffPath: expect.any(String) });
  expect(mostOf(asked.tab, GREEN)).toBeGreaterThan(1000);
  expect(detailsOf(asked.thrown).join()).toContain('TypeError');
  expect(second.rows.find((row) => row.checkId === 'dialog').evidence.events).toEqual([
    { kind: 'dialog', type: 'alert', text: 'Payment failed' },
  ]);

  const { stdout } = await cli(project, 'pending');
  for (const text of [
    'Dialog (alert): Payment failed (new)',
    'In orders.csv:',
    '+ total,5',
    asked.tab.views[1].diffPath,
  ])
    expect(stdout).toContain(text);
  await cli(project, 'report', 'html');
  const report = fs.readFileSync(project.path('reports/report.html'), 'utf8');
  for (const text of [
    'Dialog (alert): Payment failed (new)',
    '+ total,5',
    'What changed: New tab',
    'Now: Message: Payment failed',
  ])
    expect(report).toContain(text);

  const review = await startReview(project);
  const { page } = await openPage(project, review.url);
  await page.getByRole('navigation').getByRole('button', { name: 'toast' }).first().click();
  await shows(page, 'toast');
  expect(await page.locator('#context').innerText()).toMatch(/New\s+Message: Payment failed/);
  expect(await page.getByRole('img', { name: 'Message: Payment failed' }).isVisible()).toBe(true);
  await expectAccessible(page);
  await review.stop();
});

test('a second capture forgives a slow page, but erases nothing that the first one saw', async () => {
  // The page moves on only once it has been captured: reading its text is the last thing that a
  // capture does.
  const passing = (
    first,
  ) => `<main>${first}</main><i data-verify-mask></i><script>new MutationObserver(() =>
    setTimeout(() => { document.querySelector('main').innerHTML = '<p>Orders</p>'; }, 300)).observe(document.querySelector('i'), { attributeFilter: ['aria-hidden'] })</script>`;
  const from = (after) => ({ page: passing, before: '<p>Orders</p>', after });
  const { asked } = await afterChange({
    slow: from('<p>Just a moment</p>'),
    spinner: from('<p>Orders</p><progress value="1"></progress>'),
    banner: from('<p>Orders</p><p>Your card has expired</p>'),
    retried: from('<p>Could not load your orders</p>'),
  });
  expect(Object.keys(asked)).toEqual(['banner', 'retried']);
  expect(textsOf(asked.banner)).toEqual(['+ paragraph: Your card has expired']);
});

test('more events than can be listed are a gap, so a change among the last is not reused', async () => {
  const page = (last) => `<h1>Shop</h1><script>
    for (const name of [...Array(100).keys(), '${last}']) setTimeout(() => { throw new Error('e' + name) })</script>`;
  const { asked } = await afterChange({ flood: { page, before: 'a', after: 'b' } });
  expect(asked.flood.reason).toBe('gap');
  expect(textsOf(asked.flood)).toContainEqual(expect.stringContaining('More happened'));
});
