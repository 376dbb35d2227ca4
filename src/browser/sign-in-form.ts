// Signs in through the app's own form, for a project that has credentials and no sign-in handler.
import type { Locator, Page } from 'playwright';
import { UserError } from '../core/errors.js';
import { urlUnder } from '../core/urls.js';
import type { Credentials } from './credentials.js';

const SIGN_IN = /\b(log|sign) ?(in|on)\b/i;
const OFFER = /^\s*(log|sign) ?(in|on)\s*$/i;
const SIGN_OUT = /\b(log|sign) ?(out|off)\b/i;
const REFUSAL =
  /\b(log ?in|sign.?in|authentication) (has )?failed|\b(invalid|incorrect|wrong) (e-?mail|user|password|login|credentials)/i;
const SECRET_FIELD =
  'input[type=password i], [autocomplete=one-time-code], input[name=code i], input[name*=otp i], input[name*="2fa" i]';
const USUAL_ROUTES = ['/login', '/signin', '/admin/', '/accounts/login/', '/users/sign_in'];
const NAME_FIELD = 'input:not([type]), input[type=text i], input[type=email i], input[type=tel i]';
const LONGEST_CHECK_MS = 5000;
const USE_A_HANDLER = 'Call setSignInHandler in a file under support/, to say how to sign in.';

interface Visit {
  page: Page;
  baseUrl: string;
  /** Waits until the page is quiet. */
  settle(): Promise<void>;
}

const visible = (locator: Locator) => locator.filter({ visible: true });
const passwordIn = (scope: Page | Locator) => visible(scope.locator('input[type=password i]'));

const isInApp = ({ page, baseUrl }: Visit) =>
  new URL(page.url()).origin === new URL(baseUrl).origin;

/** A form to sign up has a password too, so this one must say what it is for. */
async function formOnPage(visit: Visit): Promise<Locator | undefined> {
  const { page } = visit;
  await visit.settle();
  if (!isInApp(visit)) return undefined;
  const forms = page.locator('form').filter({ has: passwordIn(page) });
  for (const form of await forms.all()) {
    const marks = form
      .getByRole('button', { name: SIGN_IN })
      .or(form.locator('[autocomplete~=current-password i]'));
    const isForNew = (await form.locator('[autocomplete~=new-password i]').count()) > 0;
    if (!isForNew && (await passwordIn(form).count()) === 1 && (await marks.count()) > 0)
      return form;
  }
  return undefined;
}

async function findForm(visit: Visit): Promise<Locator | undefined> {
  const { page, baseUrl } = visit;
  const open = async (route: string) => {
    const url = urlUnder(baseUrl, route);
    // A route that the app lacks is only a wrong guess, but opening it would fail the scenario.
    const reply = await page.request.get(url, {
      maxRedirects: 0,
      headers: { accept: 'text/html' },
    });
    if (reply.status() >= 400) return undefined;
    await page.goto(url);
    return formOnPage(visit);
  };
  let form = await open('/');
  const named = { name: SIGN_IN };
  const entry = visible(page.getByRole('link', named).or(page.getByRole('button', named))).first();
  if (!form && isInApp(visit) && (await entry.count()) > 0) {
    await entry.click();
    form = await formOnPage(visit);
  }
  for (const route of USUAL_ROUTES) form ??= await open(route);
  return form;
}

async function storedIn(page: Page): Promise<string> {
  const inTab = await page.evaluate(() => Object.entries(sessionStorage));
  return JSON.stringify([await page.context().storageState({ indexedDB: true }), inTab]);
}

/** What speaks against being signed in. Apps refuse in many ways, and seldom with an error status. */
async function doubtAbout(visit: Visit, storedBefore: string): Promise<string | undefined> {
  const { page } = visit;
  const shows = async (locator: Locator) => (await visible(locator).count()) > 0;
  if (!isInApp(visit)) return 'it led out of the app';
  if (await shows(page.locator(SECRET_FIELD))) return 'the app still asks for a password or a code';
  if ((await storedIn(page)) === storedBefore) return 'the app stored no session';
  // The way out is often in a closed menu.
  if ((await page.locator('a, button').filter({ hasText: SIGN_OUT }).count()) > 0) return undefined;
  if (await shows(page.locator('a, button').filter({ hasText: OFFER })))
    return 'the app still offers to sign in';
  return (await shows(page.getByText(REFUSAL))) ? 'the app tells of a failure' : undefined;
}

export async function signInThroughForm(
  visit: Visit,
  role: string,
  { name, password, variables }: Credentials,
): Promise<void> {
  const { page } = visit;
  const cannot = (why: string) => new UserError(`Cannot sign in as "${role}": ${why}`);
  const form = await findForm(visit);
  if (!form) throw cannot(`no sign-in form was found in the app. ${USE_A_HANDLER}`);
  const route = new URL(page.url()).pathname;
  const [field, ...others] = await visible(form.locator(NAME_FIELD)).all();
  if (others.length > 0)
    throw cannot(`the form at ${route} asks for more than a name and a password. ${USE_A_HANDLER}`);
  if (field && !name)
    throw cannot(`the form at ${route} asks for a name. Set ${variables.name} in .env.local.`);
  await field?.fill(name ?? '');
  await passwordIn(form).fill(password);
  const before = await storedIn(page);
  await passwordIn(form).press('Enter');
  // A slow app looks like one that refuses, until it has checked the password.
  const deadline = performance.now() + LONGEST_CHECK_MS;
  let doubt: string | undefined;
  do {
    await visit.settle();
    doubt = await doubtAbout(visit, before).catch(() => 'the page kept moving on');
  } while (doubt && performance.now() < deadline);
  if (doubt)
    throw cannot(
      `the form at ${route} was sent, but ${doubt}. Check ${variables.name} and ${variables.password}. If they are right: ${USE_A_HANDLER}`,
    );
}
