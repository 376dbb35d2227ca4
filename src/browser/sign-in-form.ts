// Signs in through the app's own form, for a project that has credentials and no sign-in handler.
import type { Locator, Page } from 'playwright';
import { UserError } from '../core/errors.js';
import { urlUnder } from '../core/urls.js';
import type { Credentials } from './credentials.js';
import {
  asksForSecret,
  type Controls,
  controlsOf,
  hasOpenedUp,
  offerIn,
  SIGN_IN,
  visible,
} from './sign-in-signs.js';

const USUAL_ROUTES = ['/', '/login', '/signin', '/admin/', '/accounts/login/', '/users/sign_in'];
const NAME_FIELD = 'input:not([type]), input[type=text i], input[type=email i], input[type=tel i]';
const LONGEST_CHECK_MS = 5000;
const USE_A_HANDLER = 'Call setSignInHandler in a file under support/, to say how to sign in.';

interface Visit {
  page: Page;
  baseUrl: string;
  /** Waits until the page is quiet. */
  settle(): Promise<void>;
}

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

/** False for an address that the app lacks, since opening that would fail the scenario. */
async function opens({ page }: Visit, url: string): Promise<boolean> {
  const reply = await page.request.get(url, { maxRedirects: 0, headers: { accept: 'text/html' } });
  if (reply.status() >= 400) return false;
  await page.goto(url);
  return true;
}

/** The form on the open page, or behind the home page's offer to sign in. */
async function formHere(visit: Visit, route: string): Promise<Locator | undefined> {
  const { page } = visit;
  const form = await formOnPage(visit);
  const entry = offerIn(page).first();
  if (form || route !== '/' || !isInApp(visit) || (await entry.count()) === 0) return form;
  await entry.click();
  return formOnPage(visit);
}

async function findForm(visit: Visit): Promise<{ form: Locator; start: string } | undefined> {
  for (const start of USUAL_ROUTES) {
    if (!(await opens(visit, urlUnder(visit.baseUrl, start)))) continue;
    const form = await formHere(visit, start);
    if (form) return { form, start };
  }
  return undefined;
}

/** What speaks against being signed in on the open page. */
async function doubtAbout(visit: Visit, before: Controls): Promise<string | undefined> {
  if (!isInApp(visit)) return 'it led out of the app';
  if (await asksForSecret(visit.page, before)) return 'the app still asks for a password or a code';
  return (await hasOpenedUp(visit.page, before))
    ? undefined
    : 'the app shows no way to sign out, and nothing else that is new';
}

/**
 * A refusal can be in any words, and can come with the app's whole menu. So the way that led to the
 * form must lead there no more. The page then returns to where the app had sent it.
 */
async function isFormGone(visit: Visit, start: string, before: Controls): Promise<boolean> {
  const landing = visit.page.url();
  if (!(await opens(visit, urlUnder(visit.baseUrl, start)))) return false;
  await formHere(visit, start);
  if (!isInApp(visit) || (await asksForSecret(visit.page, before))) return false;
  if (visit.page.url() !== landing && (await opens(visit, landing))) await visit.settle();
  return true;
}

export async function signInThroughForm(
  visit: Visit,
  role: string,
  { name, password, variables }: Credentials,
): Promise<void> {
  const { page } = visit;
  const cannot = (why: string) => new UserError(`Cannot sign in as "${role}": ${why}`);
  const found = await findForm(visit);
  if (!found) throw cannot(`no sign-in form was found in the app. ${USE_A_HANDLER}`);
  const { form, start } = found;
  const route = new URL(page.url()).pathname;
  const [field, ...others] = await visible(form.locator(NAME_FIELD)).all();
  if (others.length > 0)
    throw cannot(`the form at ${route} asks for more than a name and a password. ${USE_A_HANDLER}`);
  if (field && !name)
    throw cannot(`the form at ${route} asks for a name. Set ${variables.name} in .env.local.`);
  await field?.fill(name ?? '');
  await passwordIn(form).fill(password);
  const before = await controlsOf(page);
  await passwordIn(form).press('Enter');
  // A slow app looks like one that refuses, until it has checked the password.
  const deadline = performance.now() + LONGEST_CHECK_MS;
  let doubt: string | undefined;
  do {
    await visit.settle();
    doubt = await doubtAbout(visit, before).catch(() => 'the page kept moving on');
  } while (doubt && performance.now() < deadline);
  if (!doubt && !(await isFormGone(visit, start, before))) doubt = 'the app still asks to sign in';
  if (doubt)
    throw cannot(
      `the form at ${route} was sent, but ${doubt}. Check ${variables.name} and ${variables.password}. If they are right: ${USE_A_HANDLER}`,
    );
}
