// What a page shows of being signed in. Apps refuse in many ways, and seldom with an error status.
import type { Locator, Page } from 'playwright';
import { isSignOut, openingWords } from '../core/link-words.js';

export const SIGN_IN = /\b(log|sign) ?(in|on)\b/i;
const SIGN_IN_LINK = ['login', 'login/', 'signin', 'signin/', 'sign-in', 'sign_in']
  .map((end) => `a[href$="/${end}" i]`)
  .join();
const SECRET_FIELD =
  'input[type=password i]:not([autocomplete~=new-password i]), [autocomplete=one-time-code], input[name*=otp i], input[name*="2fa" i], input[maxlength="1"]';
/** A page of refusal has a link or two of its own, such as "Try again" and "Help". */
const FEWEST_NEW_CONTROLS = 3;

export interface Controls {
  /** Hidden ones count too, since the way out is often in a closed menu. */
  waysOut: number;
  /** One line for each link and button that can be seen. */
  shown: string[];
}

export const visible = (locator: Locator): Locator => locator.filter({ visible: true });

/** The links and buttons that offer to sign in. */
export function offerIn(page: Page): Locator {
  const named = { name: SIGN_IN };
  const byName = page.getByRole('link', named).or(page.getByRole('button', named));
  return visible(byName.or(page.locator(SIGN_IN_LINK)));
}

export async function controlsOf(page: Page): Promise<Controls> {
  const controls = await page
    .locator('a, button, [role=button], [type=submit]')
    .evaluateAll((all) =>
      all.map((one) => ({
        label: (one.ariaLabel || one.textContent || one.getAttribute('value') || '').trim(),
        address: one.getAttribute('href') ?? one.closest('form')?.getAttribute('action') ?? '',
        isShown: one.getClientRects().length > 0,
      })),
    );
  // An address counts only for an icon, since "Cancel" on an unfinished sign-in leads out too.
  const waysOut = controls.filter(({ label, address }) =>
    isSignOut(openingWords(label) || (address.split('?')[0] ?? '')),
  );
  return {
    waysOut: waysOut.length,
    shown: controls.flatMap(({ label, address, isShown }) =>
      isShown ? `${label} ${address}` : [],
    ),
  };
}

function hasManyNew(now: Controls, before: Controls): boolean {
  const fresh = now.shown.filter((one) => !before.shown.includes(one));
  return new Set(fresh).size >= FEWEST_NEW_CONTROLS;
}

/** `before` is of the page with the form. */
export async function hasOpenedUp(page: Page, before: Controls): Promise<boolean> {
  const now = await controlsOf(page);
  if (now.waysOut > before.waysOut) return true;
  return hasManyNew(now, before) && (await offerIn(page).count()) === 0;
}

export async function asksForSecret(page: Page, before: Controls): Promise<boolean> {
  const shows = async (selector: string) => (await visible(page.locator(selector)).count()) > 0;
  if (await shows(SECRET_FIELD)) return true;
  if (!(await shows('input[name=code i]'))) return false;
  // In the app itself, such a field is for a voucher or a product.
  const now = await controlsOf(page);
  return !(now.waysOut > before.waysOut && hasManyNew(now, before));
}
