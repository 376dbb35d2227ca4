import { setSignInHandler } from 'cabinet-verify';

// The login that app/seed.ts creates. A real project keeps these two in .env.local.
process.env.CABINET_VERIFY_USER_EMAIL ??= 'alice';
process.env.CABINET_VERIFY_USER_PASSWORD ??= 'walkthrough';

setSignInHandler(async ({ page, baseUrl }) => {
  await page.goto(baseUrl);
  await page.getByTestId('header--button-login').click();
  await page.locator('#login--dialog-username').fill(process.env.CABINET_VERIFY_USER_EMAIL ?? '');
  await page
    .locator('#login--dialog-password')
    .fill(process.env.CABINET_VERIFY_USER_PASSWORD ?? '');
  await page.getByTestId('login-dialog-form-login-button').click();
  await page.getByRole('link', { name: '@private/secret', exact: true }).waitFor();
});
