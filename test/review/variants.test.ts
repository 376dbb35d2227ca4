import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';
import { expectAccessible, openPage, shows, startReview } from './support.js';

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
  const press = (name) => page.getByRole('button', { name }).click();
  const showAll = async () => {
    await press('3 variants side by side');
    await page.waitForFunction(
      () =>
        [...document.querySelectorAll('#variants img')].filter((image) => image.naturalWidth)
          .length === 3,
    );
  };
  await showAll();
  await expectAccessible(page);
  await press('Answer only dark');
  await page.getByLabel('Note', { exact: true }).fill('too dim');
  const verdicts = () =>
    project
      .rows()
      .flatMap(({ by, example, verdict }) =>
        by === 'person' ? `${example.variant} ${verdict}` : [],
      )
      .sort();
  await shows(page, 'Is it tidy?');
  await page.locator('#choices [aria-keyshortcuts=I]').click();
  await page.getByText('Saved:').waitFor();

  await showAll();
  await press('Pass all 2');
  await expect
    .poll(verdicts, { timeout: 60_000 })
    .toEqual(['dark human:I', 'desktop human:P', 'phone human:P']);
});
