import { expect, test } from 'vitest';
import { setClock } from '../../src/browser/capture/clock.js';
import { launchBrowser, listen } from '../support/browser.js';

const DAY_MS = 86_400_000;

test("Temporal and cookies go by the page's clock, and an error in a timer is still thrown", async () => {
  const browser = await launchBrowser();
  const { url } = await listen((_, response) =>
    response.setHeader('content-type', 'text/html').end(),
  );
  for (const key of ['startTime', 'fixedTime'])
    for (const day of ['2020-03-04', '2099-03-04']) {
      const context = await browser.newContext({ timezoneId: 'UTC' });
      await setClock(context, { [key]: `${day}T10:00:00Z` });
      const page = await context.newPage();
      await page.goto(url);
      const dates = await page.evaluate(`{
        const { Now } = Temporal;
        [new Date().toISOString(), Now.instant(), Now.zonedDateTimeISO(), Now.plainDateTimeISO(), Now.plainDateISO('UTC')].map(String)
      }`);
      expect(dates.map((date) => date.slice(0, 10))).toEqual(Array(5).fill(day));
      expect(await page.evaluate(`Temporal.Now.plainTimeISO('Asia/Tokyo').hour`)).toBe(19);

      await page.evaluate(`{
        const inDays = (days) => Date.now() + days * ${DAY_MS};
        for (const name of ['week', 'ended', 'epoch']) document.cookie = name + '=1; path=/; Expires=' + new Date(inDays(7)).toUTCString();
        document.cookie = 'ended=1; expires=' + new Date(inDays(-1)).toUTCString();
        document.cookie = 'epoch=; expires=Thu, 01 Jan 1970 00:00:00 GMT';
        cookieStore.set({ name: 'stored', value: '1', expires: inDays(7) });
      }`);
      const daysLeft = ({ name, expires }) =>
        `${name} ${Math.round((expires * 1000 - Date.now()) / DAY_MS)}`;
      expect((await context.cookies()).map(daysLeft).sort()).toEqual(['stored 7', 'week 7']);

      await Promise.all([
        page.waitForEvent('pageerror'),
        page.evaluate('void setTimeout(() => null.price)'),
      ]);
      const moved = await page.evaluate(`Date.now() > Date.parse('${day}T10:00:00Z')`);
      expect(moved).toBe(key === 'startTime');
    }
});
