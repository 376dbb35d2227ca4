import { registerCheck } from 'cabinet-verify';

// A check fails by throwing, or by returning false. `page` is Playwright's.
registerCheck('1.01 page-not-blank', async ({ page }) => {
  const text = page.getByText(/\S/);
  const media = page.locator('img, svg, canvas, video, iframe, input');
  await text.or(media).filter({ visible: true }).first().waitFor({ timeout: 30_000 });
});
