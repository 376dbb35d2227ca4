import { defineStep } from '@cucumber/cucumber';
import { messageOf, throwProblems, UserError } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import { LIMITS } from '../../core/limits.js';
import { redactor } from '../../core/redact.js';
import type { Step } from '../../core/scenario.js';
import type { Phrase } from '../../flows/grammar.js';
import { mapValues, readPhrase, writeClaims } from '../../flows/phrases.js';
import { decode, variablesIn } from '../../flows/quoting.js';
import { withoutFlowMark } from '../flow-mark.js';
import { findUpload, phraseProblems } from '../library-needs.js';
import { RunningStep, runningSteps } from '../step-clock.js';
import type { CabinetVerifyWorld as World } from '../world.js';
import { act, type Doing } from './library-actions.js';
import { verifyClaim } from './library-claims.js';
import { libraryStep } from './support-library.js';
import type { Worker } from './worker.js';

const SLOW_FORMS: readonly Phrase['form'][] = ['navigate', 'open', 'back', 'reload', 'download', 'screenshot'];

function timeoutOf({ form, timeoutMs }: Phrase, stepTimeoutMs: number): number {
  const usual = form === 'verify' ? 5000 : SLOW_FORMS.includes(form) || form.startsWith('waitFor') ? 30_000 : 10_000;
  // Playwright must give up before the step's clock does: its message says what it was waiting for.
  return timeoutMs ?? Math.ceil(Math.min(usual, stepTimeoutMs * 0.8));
}

/** Playwright's error, fit for someone who wrote no code. */
function explained(error: unknown, written: Phrase, step: Step | undefined, env: Env): Error {
  // The call log repeats what is typed, and a password's variable can have any name.
  const typed = written.form === 'fill' ? written.values.flatMap(variablesIn).map((name) => env[name] ?? '') : [];
  const message = redactor(typed)(messageOf(error));
  const lines = [
    step?.origin && `In ${step.origin.file}:${step.origin.line}:`,
    message.includes('strict mode violation') &&
      'Several elements match. Narrow the target, or end a selector with ">> nth=0".',
    message,
  ];
  return new Error(lines.filter(Boolean).join('\n'));
}

/** An id with no words after it is described by the flow's description, or else by its claims. */
function checkName({ values: [name = ''], claims = [] }: Phrase, step: Step | undefined): string {
  return /\s/.test(name.trim()) ? decode(name) : `${decode(name)} ${step?.description ?? writeClaims(claims)}`;
}

/** On a blank page, every claim that something is missing would hold. */
function refuseBlankPage({ page }: World): void {
  if (page.url() === 'about:blank') throw new UserError('No page is open yet. Start the flow with navigate or signIn.');
}

async function perform(world: World, worker: Worker, env: Env, text: string): Promise<void> {
  const { desk } = worker;
  const { place, settings } = desk;
  const scenario = desk.underway?.scenario;
  const step = 'step' in place ? scenario?.steps[place.step] : undefined;
  const written = readPhrase(text);
  if (!written) throw new UserError(`This is not a step of the library: ${text}`);
  const source = { projectDir: settings.paths.root, file: step?.origin?.file ?? scenario?.file ?? '', env };
  throwProblems(phraseProblems(written, source));
  world.baseUrl ||= decode(scenario?.flow?.baseUrl ?? '', env).replace(/\/+$/, '');

  const phrase = mapValues(written, (value) => decode(value, env));
  if (phrase.form === 'upload') phrase.values = phrase.values.map((file) => findUpload(file, source) ?? file);
  const doing: Doing = { world, worker, env, phrase, timeout: timeoutOf(phrase, settings.config.stepTimeoutMs) };
  const rethrow = (error: unknown) => {
    // One that has its row already came from a check inside the project's sign-in handler.
    throw desk.recordedErrors.has(error) ? error : explained(error, written, step, env);
  };
  const verify = async () => {
    if (scenario?.flow) refuseBlankPage(world);
    for (const claim of phrase.claims ?? []) await verifyClaim(world, claim, doing.timeout).catch(rethrow);
  };
  const work = () =>
    phrase.form === 'verify'
      ? desk.check(() => world.page, checkName(written, step), verify)
      : act(phrase.form, doing).catch(rethrow);
  if (!phrase.timeoutMs) return work();
  // A step's own timeout may be longer than stepTimeoutMs. A clock still runs, for a page that hangs.
  const limitMs = settings.config.stepTimeoutMs + phrase.timeoutMs * (phrase.claims?.length ?? 1);
  const timed = () => new RunningStep(place, Math.min(limitMs, LIMITS.timerMs)).run(work);
  await (runningSteps.getStore()?.offTheClock(timed) ?? timed());
}

/** One definition stands for the whole library, whose grammar is in flows/grammar.ts. */
export function defineLibrarySteps(worker: () => Worker, env: Env): void {
  defineStep(/^([\s\S]+)$/, libraryStep(), function (this: World, text: string) {
    return perform(this, worker(), env, withoutFlowMark(text));
  });
}
