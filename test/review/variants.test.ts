import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';
import { answerOnPage, expectAccessible, openPage, shows, startReview } from './support.js';

test("a check's variants are shown side by side, and answered singly or together", async () => {
  const project = await projectWith(
    {
      'site/index.html':
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><h1>Shop</h1>',
      'flows/home.yaml': 'steps:\n  - navigate: /\n  - ask: Is it tidy?',
    },
    {
      config: {
        variants: { desktop: {}, phone: { device: 'iPhone 15' }, dark: { colorScheme: 'dark' } },
      },
    },
  );
  expect((await project.run({ args: ['--defer'] })).exitCode).toBe(3);
  const { page } = await openPage(project, (await startReview(project)).url);
  await shows(page, 'Is it tidy?');
  expect(await page.locator('.member label').allInnerTexts()).toEqual(['dark', 'desktop', 'phone']);
  expect(await page.locator('#canvas img').count()).toBe(3);
  await expectAccessible(page);
  await page.getByLabel('(dark)').uncheck();
  await answerOnPage(page, 'p');
  await page.getByText('Saved: pass on 2 screens').waitFor();
  await answerOnPage(page, 'i too dim');
  await page.getByText(/Saved: issues on .*dark/).waitFor();
  const verdicts = project
    .rows()
    .flatMap(({ by, example, verdict }) =>
      by === 'person' ? `${example.variant} ${verdict}` : [],
    );
  expect(verdicts).toEqual(['desktop human:P', 'phone human:P', 'dark human:I']);
});
