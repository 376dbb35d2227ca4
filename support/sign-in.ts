import { setSignInHandler } from 'cabinet-verify';

// The demo's login is public. A real project keeps these two in .env.local.
process.env.CABINET_VERIFY_USER_EMAIL ??= 'ana@example.com';
process.env.CABINET_VERIFY_USER_PASSWORD ??= 'open-sesame';

setSignInHandler(async ({ page, baseUrl }) => {
  await page.goto(`${baseUrl}/login`);
  await page.getByLabel('Email').fill(process.env.CABINET_VERIFY_USER_EMAIL ?? '');
  await page.getByLabel('Password').fill(process.env.CABINET_VERIFY_USER_PASSWORD ?? '');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('heading', { name: 'Your pantry' }).waitFor();
});
