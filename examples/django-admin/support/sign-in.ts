import { setSignInHandler } from 'cabinet-verify';

// The password that app/seed.py gives its two users. A real project keeps it in .env.local.
const PASSWORD = 'throwaway-pw-1';

setSignInHandler(async ({ page, baseUrl }, role) => {
  await page.goto(`${baseUrl}/admin/login/?next=/admin/`);
  await page.getByLabel('Username').fill(role);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('heading', { name: 'Site administration' }).waitFor();
});
