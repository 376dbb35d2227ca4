import path from 'node:path';
import type { Locator } from 'playwright';
import { UserError } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import type { Env } from '../core/host.js';
import { isKeptSecret } from '../core/redact.js';
import { splitCheckId } from '../core/scenario.js';
import { slug } from '../scenarios/flows/check-ids.js';
import { optionsOf, optionValues } from '../scenarios/flows/grammar.js';
import type { Phrase } from '../scenarios/flows/verbs/index.js';
import { writeAtomic } from '../system/files.js';
import type { Dismissals } from './actions/dismissals.js';
import { addMock, sendRequest } from './actions/network.js';
import { drag } from './actions/pointer.js';
import { whilePrinted } from './actions/printing.js';
import { readValue } from './actions/reading.js';
import { scrollArea, scrollUntil } from './actions/scrolling.js';
import { openStory } from './actions/story.js';
import type { Tabs } from './actions/tabs.js';
import { fullUrl } from './assertions.js';
import { loadPage, settle, signIn, visit } from './navigation.js';
import type { ScenarioSession } from './scenario-session.js';
import { offTheClock, RunningStep } from './step-clock.js';
import { locate, subjectOf } from './targets.js';
import { untilSeen, untilUnseen } from './visibility.js';
import type { ScenarioWorld } from './world.js';

export interface ActionInput {
  world: ScenarioWorld;
  session: ScenarioSession;
  /** What earlier steps of the scenario have left. */
  library: {
    tabs: Tabs;
    dismissals: Dismissals;
    remembered: Map<string, string>;
    unusedMocks: Set<{ url: string }>;
  };
  env: Env;
  /** With its values decoded, and uploads as absolute paths. */
  phrase: Phrase;
  timeout: number;
}

/** The steps that give the page input, which is lost if its scripts are not listening yet. */
const NEEDS_SCRIPTS = /click|^(hover|drag|type|fill|press|select|check|uncheck|upload|download)/i;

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
    (node) =>
      ((node instanceof HTMLLabelElement && node.control) || node).matches('input[type=file]'),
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
  const [file] = await Promise.all([
    world.page.waitForEvent('download', { timeout }),
    element.click({ timeout }),
  ]);
  const failure = await new RunningStep(session.place, timeout).run(() => file.failure());
  if (failure) throw new Error(`The download of ${file.suggestedFilename()} failed: ${failure}.`);
}

async function screenshot({ world, session, timeout }: ActionInput, name: string): Promise<void> {
  const picture = await session.checks.evidence.wholePage(world.page, timeout);
  const file = path.join(
    session.settings.paths.screenshots,
    `${slug(name).slice(0, 60) || 'screenshot'}-${shortHash(picture)}.png`,
  );
  writeAtomic(file, picture);
  session.tell(`screenshot: ${file}`);
}

async function goBack({ world: { page }, session, timeout }: ActionInput): Promise<void> {
  await loadPage(session, page.goBack({ timeout }));
  if (page.url() === 'about:blank') throw new UserError('There is no earlier page to go back to.');
}

async function ask({ world, session, phrase, timeout }: ActionInput): Promise<void> {
  const [text = '', selector] = phrase.values;
  const { checkId, description } = splitCheckId(text);
  if (selector && phrase.timeoutMs) await world.page.locator(selector).waitFor({ timeout });
  const ignoreDownloads =
    optionsOf(phrase, 'ignoreAllDownloads').length > 0 || optionValues(phrase, 'ignoreDownloads');
  const options = { selector, mask: optionValues(phrase, 'mask'), ignoreDownloads };
  const put = () => session.checks.ask(world.page, checkId, description, options);
  await (optionsOf(phrase, 'print').length > 0 ? whilePrinted(world.page, put) : put());
}

async function expectDialog(
  { session, phrase, timeout }: ActionInput,
  accept: boolean,
): Promise<void> {
  const { file, line } = session.step?.origin ?? {
    file: session.scenario.file,
    line: session.step?.line,
  };
  const [[saying], [typing]] = [optionValues(phrase, 'saying'), optionValues(phrase, 'typing')];
  session.dialogs.expect({ accept, saying, typing, timeout, writtenAt: `${file}:${line}` });
}

async function mock({ world, session, library, phrase }: ActionInput): Promise<void> {
  const entry = { url: phrase.values[0] ?? '' };
  library.unusedMocks.add(entry);
  await addMock(world, phrase, {
    onUse: () => library.unusedMocks.delete(entry),
    onAnswer: (answered) => session.faults.noteMocked(answered),
  });
}

/** `source` is where the value was read: a path in a reply, or an attribute. */
async function keep(
  { session, library }: ActionInput,
  name: string,
  value: string,
  source = '',
): Promise<void> {
  library.remembered.set(name, value);
  if (isKeptSecret(value, [name, source])) await session.checks.keepSecret(value);
}

async function request(input: ActionInput): Promise<void> {
  const { exchange, values } = await sendRequest(input.world, input.phrase, input.timeout);
  input.session.checks.evidence.madeIds.add(exchange);
  for (const { name, value, path } of values) await keep(input, name, value, path);
}

async function remember(
  input: ActionInput,
  element: Locator,
  name: string,
  attribute?: string,
): Promise<void> {
  // Until then it may hold a placeholder, such as "Loading".
  await settle(input.session);
  await keep(input, name, await readValue(element, attribute, input.timeout), attribute);
}

/** Does any library step but `verify`. */
export async function act(input: ActionInput): Promise<void> {
  const { world, session, library, env, phrase, timeout } = input;
  const { form } = phrase;
  if (form === 'verify' || form === 'projectStep') throw new Error(`${form} is not an action`);
  const { page } = world;
  const [first = '', second = ''] = phrase.values;
  const subject = subjectOf(page, phrase.target);
  const element = subject.matches;
  const options = { timeout };
  const signInAs = () => signIn(session, first, env);
  const [x, y] = optionValues(phrase, 'position').map(Number);
  const pointing = { timeout, position: x === undefined || y === undefined ? undefined : { x, y } };
  const area = locate(page, optionsOf(phrase, 'area')[0]?.target);
  const actions: Record<typeof form, () => Promise<unknown>> = {
    navigate: () => visit(session, first, options),
    open: () => visit(session, first, options),
    story: () => openStory(session, first, timeout),
    dismiss: async () => library.dismissals.add(phrase.target),
    signIn: () =>
      phrase.timeoutMs ? new RunningStep(session.place, timeout).run(signInAs) : signInAs(),
    viewport: () => page.setViewportSize({ width: Number(first), height: Number(second) }),
    back: () => goBack(input),
    reload: () => loadPage(session, page.reload(options)),
    newTab: () => library.tabs.switchToNew(timeout),
    previousTab: () => library.tabs.switchToPrevious(),
    closeTab: () => library.tabs.close(),
    acceptDialog: () => expectDialog(input, true),
    dismissDialog: () => expectDialog(input, false),
    allow: async () => session.faults.allow(phrase.values),
    request: () => request(input),
    mock: () => mock(input),
    remember: () => remember(input, element, first),
    rememberAttribute: () => remember(input, element, second, first),
    click: () => element.click(pointing),
    doubleClick: () => element.dblclick(pointing),
    rightClick: () => element.click({ ...pointing, button: 'right' }),
    hover: () => element.hover(pointing),
    drag: () => drag(page, element, locate(page, phrase.destination), timeout),
    type: () => page.keyboard.type(first),
    typeInto: () => element.clear(options).then(() => element.pressSequentially(first, options)),
    fill: () => element.fill(first, options),
    press: () => page.keyboard.press(spelledKeys(first)),
    pressIn: () => element.press(spelledKeys(first), options),
    select: () => element.selectOption(phrase.values, options),
    check: () => element.check(options),
    uncheck: () => element.uncheck(options),
    upload: () => upload(input, element),
    download: () => download(input, element),
    scroll: () => element.scrollIntoViewIfNeeded(options),
    scrollToTop: () => scrollArea(area, 'top', timeout),
    // Until the content has come, there may be nothing to scroll.
    scrollToBottom: () => settle(session).then(() => scrollArea(area, 'bottom', timeout)),
    scrollUntil: () => scrollUntil(area, subject, timeout),
    waitFor: () => untilSeen(subject, timeout, (shown) => shown.waitFor(options)),
    waitForHidden: () => untilUnseen(subject, timeout),
    waitForUrl: () => page.waitForURL((url) => url.href === fullUrl(world, first), options),
    screenshot: () => screenshot(input, first),
    ask: () => ask(input),
    askAbout: () => ask(input),
  };
  if (NEEDS_SCRIPTS.test(form)) {
    // First, because the element may be on a page that has not begun to load.
    if (phrase.target) await element.first().waitFor({ state: 'attached', timeout });
    await offTheClock(() => session.faults.scriptsLoaded());
  }
  if (session.settings.demo && phrase.target && (await element.first().isVisible()))
    await world.spotlight(element);
  await actions[form]();
}
