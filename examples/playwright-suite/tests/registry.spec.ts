import { expect, test } from './fixtures.js';

test('a member sees the private package', async ({ page, registry }) => {
  await registry.open();
  await expect(registry.packageLink('@private/secret')).toBeVisible();
  await expect(page).toHaveScreenshot('packages.png', {
    mask: [page.getByText(/Published .* ago/)],
  });
});

test('a package shows its readme', async ({ registry }) => {
  await registry.openPackage('demo-alpha');
  await expect(registry.readme).toContainText('Hello from the readme');
  await expect(registry.readme).toHaveScreenshot('readme.png');
});
