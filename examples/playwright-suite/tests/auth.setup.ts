import { expect, test as setup } from './fixtures.js';

setup('sign in', async ({ page, registry }) => {
  await registry.open();
  // The login that the app is seeded with.
  await registry.signIn('alice', 'walkthrough');
  await expect(registry.packageLink('@private/secret')).toBeVisible();
  await page.context().storageState({ path: 'playwright/.auth/alice.json' });
});
