import { readFile } from 'node:fs/promises';
import { When } from '@cucumber/cucumber';
import { expect } from '@playwright/test';
import { type CabinetVerifyWorld, registerCheck } from 'cabinet-verify';

When('I sign in with a wrong password', async function (this: CabinetVerifyWorld) {
  await this.page.getByLabel('Email').fill('ana@example.com');
  await this.page.getByLabel('Password').fill('not-the-password');
  await this.page.getByRole('button', { name: 'Sign in' }).click();
});

When(
  'I add {string} to the {string} shelf',
  async function (this: CabinetVerifyWorld, name: string, shelf: string) {
    const add = this.page.getByRole('link', { name: 'Add an item' });
    await this.spotlight(add);
    await add.click();
    await this.page.getByLabel('Name').fill(name);
    await this.page.getByLabel('Shelf').selectOption(shelf);
    await this.page.getByRole('button', { name: 'Save' }).click();
  },
);

registerCheck('1.01 sign-in-shown', ({ page }) =>
  expect(page.getByRole('heading', { name: 'Welcome back' })).toBeVisible(),
);

registerCheck('1.03 refusal-shown', ({ page }) =>
  expect(page.getByRole('alert')).toContainText('do not match'),
);

registerCheck('2.01 items-listed', ({ page }) =>
  expect(page.getByRole('rowheader')).toHaveCount(5),
);

registerCheck('2.02 csv-complete', async ({ page }) => {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download CSV' }).click(),
  ]);
  const csv = await readFile(await download.path(), 'utf8');
  expect(csv.trim().split('\n')).toHaveLength(6);
  expect(csv).toContain('"Earl Grey tea",Drinks,4,4.50');
});

registerCheck('2.04 item-added', ({ page }) =>
  expect(page.getByRole('rowheader', { name: 'Green lentils' })).toBeVisible(),
);
