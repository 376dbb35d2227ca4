/** The oldest Playwright Test that cabinet-verify/playwright runs under. */
export const OLDEST_PLAYWRIGHT = '1.53';

export function isTooOldPlaywright(version: string): boolean {
  return version.localeCompare(OLDEST_PLAYWRIGHT, 'en', { numeric: true }) < 0;
}
