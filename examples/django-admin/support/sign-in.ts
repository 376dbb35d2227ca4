import { setSignInHandler } from 'cabinet-verify';

// The password that app/seed.py gives its two users. A real project keeps it in .env.local.
process.env.CABINET_VERIFY_ADMIN_PASSWORD ??= 'throwaway-pw-1';
process.env.CABINET_VERIFY_EDITOR_PASSWORD ??= 'throwaway-pw-1';

setSignInHandler(async ({ page, baseUrl }, role) => {
  const password = process.env[`CABINET_VERIFY_${role.toUpperCase()}_PASSWORD`] ?? '';
  await page.goto(`${baseUrl}/admin/login/?next=/admin/`);
  await page.getByLabel('Username').fill(role);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('heading', { name: 'Site administration' }).waitFor();
});
