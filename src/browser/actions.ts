import path from 'node:path';
import type { Locator } from 'playwright';
import { UserError } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import type { Env } from '../core/host.js';
import { splitCheckId } from '../core/scenario.js';
import { slug } from '../scenarios/flows/check-ids.js';
import type { Phrase } from '../scenarios/flows/grammar.js';
import { writeAtomic } from '../system/files.js';
import { fullUrl } from './assertions.js';
import { navigate, signIn } from './navigation.js';
import type { ScenarioSession } from './scenario-session.js';
import { RunningStep } from './step-clock.js';
import { firstShown, locate } from './targets.js';
import type { ScenarioWorld } from './world.js';

export interface ActionInput {
  world: ScenarioWorld;
  session: ScenarioSession;
  env: Env;
  /** With its values decoded, and uploads as absolute paths. */
  phrase: Phrase;
  timeout: number;
}

const NAMED_KEYS =
  `Alt ArrowDown ArrowLeft ArrowRight ArrowUp Backspace Control ControlOrMeta Delete End Enter Escape Home
  Insert Meta PageDown PageUp Shift Space Tab`.split(/\s+/);
const KEY_NAMES = new Map([
  ...NAMED_KEYS.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries({ cmd: 'Meta', ctrl: 'Control', esc: 'Escape', return: 'Enter' }),
]);

/** `ctrl+enter` as Playwright spells it. */
function spelledKeys(keys: string): string {
  return keys.replace(/\w+/g, (word) => KEY_NAMES.get(word.toLowerCase()) ?? word);
}

async function upload({ world, phrase, timeout }: ActionInput, element: Locator): Promise<void> {
  const takesFiles = await element.evaluate(
    (node) => ((node instanceof HTMLLabelElement && node.control) || node).matches('input[type=file]'),
    undefined,
    { timeout },
  );
  if (takesFiles) return element.setInputFiles(phrase.values, { timeout });
  const [chooser] = await Promise.all([
    world.page.waitForEvent('filechooser', { timeout }),
    element.click({ timeout }),
  ]);
  await chooser.setFiles(phrase.values, { timeout });
}

async function download({ world, session, timeout }: ActionInput, element: Locator): Promise<void> {
  // First, so that a missing element is not reported as a missing download.
  await element.waitFor({ timeout });
  const [file] = await Promise.all([world.page.waitForEvent('download', { timeout }), element.click({ timeout })]);
  const failure = await new RunningStep(session.place, timeout).run(() => file.failure());
  if (failure) throw new Error(`The download of ${file.suggestedFilename()} failed: ${failure}.`);
}

async function screenshot({ world, session, timeout }: ActionInput, name: string): Promise<void> {
  const mask = session.settings.config.evidence.mask.map((selector) => world.page.locator(selector));
  const picture = await world.page.screenshot({ fullPage: true, animations: 'disabled', scale: 'css', mask, timeout });
  const file = path.join(
    session.settings.paths.screenshots,
    `${slug(name).slice(0, 60) || 'screenshot'}-${shortHash(picture)}.png`,
  );
  writeAtomic(file, picture);
  session.tell(`screenshot: ${file}`);
}

async function goBack({ world: { page }, timeout }: ActionInput): Promise<void> {
  await page.goBack({ timeout });
  if (page.url() === 'about:blank') throw new UserError('There is no earlier page to go back to.');
}

async function ask({ world, session, phrase, timeout }: ActionInput): Promise<void> {
  const [text = '', selector] = phrase.values;
  const { checkId, description } = splitCheckId(text);
  if (selector && phrase.timeoutMs) await world.page.locator(selector).waitFor({ timeout });
  await session.checks.ask(world.page, checkId, description, { selector });
}

/** Does any library step but `verify`. */
export async function act(form: Exclude<Phrase['form'], 'verify'>, input: ActionInput): Promise<void> {
  const { world, session, env, phrase, timeout } = input;
  const { page } = world;
  const [first = '', second = ''] = phrase.values;
  const element = locate(page, phrase.target);
  const options = { timeout };
  const signInAs = () => signIn(session, first, env);
  const scrollPage = (edge: number) =>
    page.evaluate((to) => scrollTo({ top: to * document.documentElement.scrollHeight, behavior: 'instant' }), edge);
  const actions: Record<typeof form, () => Promise<unknown>> = {
    navigate: () => navigate(world, first, options),
    open: () => navigate(world, first, options),
    signIn: () => (phrase.timeoutMs ? new RunningStep(session.place, timeout).run(signInAs) : signInAs()),
    viewport: () => page.setViewportSize({ width: Number(first), height: Number(second) }),
    back: () => goBack(input),
    reload: () => page.reload(options),
    click: () => element.click(options),
    doubleClick: () => element.dblclick(options),
    hover: () => element.hover(options),
    fill: () => element.fill(first, options),
    press: () => page.keyboard.press(spelledKeys(first)),
    pressIn: () => element.press(spelledKeys(first), options),
    select: () => element.selectOption(phrase.values, options),
    check: () => element.check(options),
    uncheck: () => element.uncheck(options),
    upload: () => upload(input, element),
    download: () => download(input, element),
    scroll: () => element.scrollIntoViewIfNeeded(options),
    scrollToTop: () => scrollPage(0),
    scrollToBottom: () => scrollPage(1),
    waitFor: () => firstShown(element).waitFor(options),
    waitForHidden: () => firstShown(element).waitFor({ state: 'hidden', timeout }),
    waitForUrl: () => page.waitForURL((url) => url.href === fullUrl(world, first), options),
    screenshot: () => screenshot(input, first),
    ask: () => ask(input),
    askAbout: () => ask(input),
  };
  if (session.settings.demo && phrase.target && (await element.first().isVisible())) await world.spotlight(element);
  await actions[form]();
}
