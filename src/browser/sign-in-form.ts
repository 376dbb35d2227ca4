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

/** Where a route leads a visitor. */
interface Way {
  start: string;
  /** The links and buttons of the page that it opened. */
  shown: string[];
  /** The home page offers to sign in, and the form was looked for behind that. */
  isOffered: boolean;
  form?: Locator;
}

async function wayFrom(visit: Visit, start: string): Promise<Way | undefined> {
  const { page, baseUrl } = visit;
  if (!(await opens(visit, urlUnder(baseUrl, start)))) return undefined;
  const form = await formOnPage(visit);
  const { shown } = await controlsOf(page);
  const way = { start, shown, isOffered: false, form };
  const offer = offerIn(page).first();
  if (form || start !== '/' || !isInApp(visit) || (await offer.count()) === 0) return way;
  await offer.click();
  return { ...way, isOffered: true, form: await formOnPage(visit) };
}

async function findForm(visit: Visit): Promise<Way | undefined> {
  for (const start of USUAL_ROUTES) {
    const way = await wayFrom(visit, start);
    if (way?.form) return way;
  }
  return undefined;
}

/** What speaks against being signed in on the open page. */
async function doubtOnPage(visit: Visit, before: Controls): Promise<string | undefined> {
  if (!isInApp(visit)) return 'it led out of the app';
  const asks = await asksForSecret(visit.page, before);
  return asks ? 'the app still asks for a password or a code' : undefined;
}

/**
 * A refusal can be in any words, and can come with the app's whole menu. So this goes the way to the
 * form again, and then returns to where the app had sent the page.
 */
async function doubtOnReturn(
  visit: Visit,
  way: Way,
  before: Controls,
): Promise<string | undefined> {
  const { page } = visit;
  const landing = page.url();
  const isOpen = await hasOpenedUp(page, before);
  const again = await wayFrom(visit, way.start);
  if (!again || (await doubtOnPage(visit, before))) return 'the app still asks to sign in';
  // A page that tells of a locked account has no offer either, so the rest must have stayed.
  const kept = way.shown.filter((one) => again.shown.includes(one));
  const hasLostOffer =
    way.isOffered && !again.isOffered && kept.length >= Math.max(1, way.shown.length / 2);
  if (!isOpen && !hasLostOffer) return 'the app shows no way to sign out, and little that is new';
  if (page.url() !== landing && (await opens(visit, landing))) await visit.settle();
  return undefined;
}

export async function signInThroughForm(
  visit: Visit,
  role: string,
  { name, password, variables }: Credentials,
): Promise<void> {
  const { page } = visit;
  const cannot = (why: string) => new UserError(`Cannot sign in as "${role}": ${why}`);
  const way = await findForm(visit);
  if (!way?.form) throw cannot(`no sign-in form was found in the app. ${USE_A_HANDLER}`);
  const { form } = way;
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
    doubt = await doubtOnPage(visit, before).catch(() => 'the page kept moving on');
  } while (doubt && performance.now() < deadline);
  doubt ??= await doubtOnReturn(visit, way, before);
  if (doubt)
    throw cannot(
      `the form at ${route} was sent, but ${doubt}. Check ${variables.name} and ${variables.password}. If they are right: ${USE_A_HANDLER}`,
    );
}
