import fs from 'node:fs';
import { createRequire } from 'node:module';
import type Axe from 'axe-core';
import type { Frame, Locator } from 'playwright';
import { didYouMean } from '../core/suggest.js';
import { plural } from '../core/text.js';

/**
 * WCAG 2.2, levels A and AA. axe's other rules are advice, which most working pages do not follow.
 */
const STANDARD = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const MOST_ELEMENTS_NAMED = 25;

type AxeWindow = { axe: typeof Axe };

/** One rule's result, with the selectors of its elements. */
interface Finding {
  id: string;
  help: string;
  elements: string[];
}

interface Audit {
  script: string;
  options: Axe.RunOptions;
  timeout: number;
  /** Gains the selector of each frame that could not be checked. */
  missed: string[];
}

/**
 * It is evaluated, since a Content Security Policy would block a script tag. `define` is hidden
 * from it, for AMD pages. Its `setTimeout` needs no timers, which never fire in a frame that may
 * not run scripts.
 */
function axeScript(): string {
  const axe = fs.readFileSync(
    createRequire(import.meta.url).resolve('axe-core/axe.min.js'),
    'utf8',
  );
  const soon =
    '(run, ms, ...args) => ms ? window.setTimeout(run, ms, ...args) : void Promise.resolve().then(() => run(...args))';
  return `((define, setTimeout) => {${axe}\n})(undefined, ${soon})`;
}

/**
 * Runs in the page. The context is an element, what axe gave for a frame, or null for the whole
 * page.
 */
async function auditOneFrame({ context, options }: { context: unknown; options: Axe.RunOptions }) {
  const { axe } = window as unknown as AxeWindow;
  const scope = (context ?? document) as Axe.ElementContext;
  const frames = axe.utils.getFrameContexts(scope, options);
  // As text, which crosses to Node and back much faster than a deep object.
  return { frames, partial: JSON.stringify(await axe.runPartial(scope, options)) };
}

/** Undefined if the frame does not load in time. A lazy one is made to. */
async function frameAt(
  parent: Frame,
  selector: Axe.CrossTreeSelector,
  timeout: number,
): Promise<Frame | undefined> {
  const iframe = await parent.evaluateHandle(
    (at) => (window as unknown as AxeWindow).axe.utils.shadowSelect(at),
    selector,
  );
  const frame = await iframe.asElement()?.contentFrame();
  if (frame?.url() !== '') return frame ?? undefined;
  await iframe.evaluate((element) => element?.setAttribute('loading', 'eager'));
  return frame.waitForURL(/./, { timeout }).then(
    () => frame,
    () => undefined,
  );
}

/**
 * axe's results for a frame and then for each frame in it, with null for one that could not be
 * checked. Left to itself, axe reaches frames by `postMessage`, which a sandboxed frame does not
 * answer.
 */
async function auditFrames(frame: Frame, context: unknown, audit: Audit): Promise<string[]> {
  const { frames, partial } = await frame.evaluate(auditOneFrame, {
    context,
    options: audit.options,
  });
  const partials = [partial];
  for (const { frameSelector, frameContext } of frames) {
    const inner = await frameAt(frame, frameSelector, audit.timeout);
    const results = inner
      ?.evaluate(audit.script)
      .then(() => auditFrames(inner, frameContext, audit));
    const found = await results?.catch(() => undefined);
    if (!found) audit.missed.push([frameSelector].flat().join(' >> '));
    partials.push(...(found ?? ['null']));
  }
  return partials;
}

/** Runs in the page. */
async function finish({ partials, options }: { partials: string[]; options: Axe.RunOptions }) {
  const { axe } = window as unknown as AxeWindow;
  const { violations, incomplete } = await axe.finishRun(
    partials.map((text) => JSON.parse(text)),
    options,
  );
  const findings = (results: Axe.Result[], keep: (node: Axe.NodeResult) => boolean): Finding[] =>
    results
      .map(({ id, help, nodes }) => ({
        id,
        help,
        elements: nodes.filter(keep).map(({ target }) => target.flat().join(' >> ')),
      }))
      .filter(({ elements }) => elements.length > 0);
  // axe leaves text in its background's own colour to a person, in case it is hidden on purpose.
  const fails = ({ any }: Axe.NodeResult) =>
    any.some(({ data }) => data?.messageKey === 'equalRatio');
  // It also asks each frame for a way to bypass repeated blocks, which only a whole page needs.
  const open = incomplete.filter(
    ({ id, nodes }) => id !== 'bypass' || nodes.some(({ target }) => target.length === 1),
  );
  return {
    failed: [...findings(violations, () => true), ...findings(incomplete, fails)],
    undecided: findings(open, (node) => !fails(node)),
  };
}

/** axe's own complaint comes with a stack trace, and names no rule that would do. */
async function refuseUnknownRules(frame: Frame, ids: string[]): Promise<void> {
  const known = await frame.evaluate(() =>
    (window as unknown as AxeWindow).axe.getRules().map(({ ruleId }) => ruleId),
  );
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return;
  const hint =
    didYouMean(unknown, known) || ' Name it as its violation does, such as color-contrast.';
  throw new Error(`axe-core has no rule "${unknown}" to leave out.${hint}`);
}

function lineOf({ id, help, elements }: Finding): string {
  const more = elements.length - MOST_ELEMENTS_NAMED;
  return `${id}: ${help}. At ${elements.slice(0, MOST_ELEMENTS_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/**
 * Throws each violation that axe-core finds in an element, with the elements at fault. `tell` hears
 * what it could not decide.
 */
export async function expectAccessible(
  element: Locator,
  scope: { isWholePage: boolean; ignoredRules: string[] },
  timeout: number,
  tell: (text: string) => void,
): Promise<void> {
  await element.waitFor({ state: scope.isWholePage ? 'attached' : 'visible', timeout });
  const handle = await element.elementHandle({ timeout });
  const frame = (await handle?.ownerFrame()) ?? element.page().mainFrame();
  const script = axeScript();
  await frame.evaluate(script);
  await refuseUnknownRules(frame, scope.ignoredRules);
  const rules = Object.fromEntries(scope.ignoredRules.map((id) => [id, { enabled: false }]));
  const options: Axe.RunOptions = {
    runOnly: STANDARD,
    rules,
    resultTypes: ['violations', 'incomplete'],
    preload: false,
  };
  const missed: string[] = [];
  const partials = await auditFrames(frame, scope.isWholePage ? null : handle, {
    script,
    options,
    timeout,
    missed,
  });
  const { failed, undecided } = await frame.evaluate(finish, { partials, options });
  if (missed.length > 0 && !scope.ignoredRules.includes('frame-tested'))
    failed.push({
      id: 'frame-tested',
      help: 'A frame did not load, so it could not be checked',
      elements: missed,
    });
  const unchecked = undecided.map((finding) => `axe-core could not check ${lineOf(finding)}`);
  if (failed.length === 0) {
    for (const line of unchecked) tell(line);
    return;
  }
  const summary = `axe-core found ${plural(failed.length, 'violation')}. Fix each, or list its rule under ignoreRules.`;
  throw new Error([summary, ...failed.map(lineOf), ...unchecked].join('\n'));
}
