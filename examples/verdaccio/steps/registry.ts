import { When } from '@cucumber/cucumber';
import { expect as quickExpect } from '@playwright/test';
import { registerCheck, type CabinetVerifyWorld as World } from 'cabinet-verify';

// Verdaccio's pages are a large bundle, and slow to appear on a busy machine.
const expect = quickExpect.configure({ timeout: 30_000 });
const packageLink = ({ page }: World, name: string) =>
  page.getByRole('link', { name, exact: true });

When('I open the package {string}', async function (this: World, name: string) {
  await packageLink(this, name).click();
});

When('I open the {string} tab', async function (this: World, name: string) {
  await this.page.getByRole('tab', { name }).click();
});

registerCheck('1.01 public-only', async (world) => {
  await expect(packageLink(world, 'demo-alpha')).toBeVisible();
  await expect(packageLink(world, '@private/secret')).toBeHidden();
});

registerCheck('1.03 readme-shown', ({ page }) =>
  expect(page.getByTestId('readme')).toContainText('Hello from the readme'),
);

registerCheck('1.05 version-listed', ({ page }) =>
  expect(page.getByText('1.0.0', { exact: true }).first()).toBeVisible(),
);

registerCheck('2.01 private-listed', (world) =>
  expect(packageLink(world, '@private/secret')).toBeVisible(),
);
