import { messageOf, throwProblems, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { LIMITS } from '../core/limits.js';
import { redactor } from '../core/redact.js';
import type { Step } from '../core/scenario.js';
import type { Phrase } from '../scenarios/flows/grammar.js';
import { mapValues, readPhrase, writeClaims } from '../scenarios/flows/phrases.js';
import { decode, variablesIn } from '../scenarios/flows/quoting.js';
import { findUpload, phraseProblems } from '../scenarios/flows/step-needs.js';
import type { ActionInput } from './actions.js';
import { act } from './actions.js';
import { verifyClaim } from './assertions.js';
import type { ScenarioSession } from './scenario-session.js';
import { RunningStep, runningSteps } from './step-clock.js';
import type { ScenarioWorld } from './world.js';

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
function refuseBlankPage({ page }: ScenarioWorld): void {
  if (page.url() === 'about:blank') throw new UserError('No page is open yet. Start the flow with navigate or signIn.');
}

/** Runs one step of the step library, given as its text. */
export async function performStep(session: ScenarioSession, env: Env, text: string): Promise<void> {
  const { checks, world, scenario, step, place, settings } = session;
  const written = readPhrase(text);
  if (!written) throw new UserError(`This is not a step of the library: ${text}`);
  const source = { projectDir: settings.paths.root, file: step?.origin?.file ?? scenario.file, env };
  throwProblems(phraseProblems(written, source));
  world.baseUrl ||= decode(scenario.flow?.baseUrl ?? '', env).replace(/\/+$/, '');

  const phrase = mapValues(written, (value) => decode(value, env));
  if (phrase.form === 'upload') phrase.values = phrase.values.map((file) => findUpload(file, source) ?? file);
  const input: ActionInput = { world, session, env, phrase, timeout: timeoutOf(phrase, settings.config.stepTimeoutMs) };
  const rethrow = (error: unknown) => {
    // One that has its row already came from a check inside the project's sign-in handler.
    throw checks.recordedErrors.has(error) ? error : explained(error, written, step, env);
  };
  const verify = async () => {
    if (scenario.flow) refuseBlankPage(world);
    for (const claim of phrase.claims ?? []) await verifyClaim(world, claim, input.timeout).catch(rethrow);
  };
  const work = () =>
    phrase.form === 'verify'
      ? checks.check(() => world.page, checkName(written, step), verify)
      : act(phrase.form, input).catch(rethrow);
  if (!phrase.timeoutMs) return work();
  // A step's own timeout may be longer than stepTimeoutMs. A clock still runs, for a page that hangs.
  const limitMs = settings.config.stepTimeoutMs + phrase.timeoutMs * (phrase.claims?.length ?? 1);
  const timed = () => new RunningStep(place, Math.min(limitMs, LIMITS.timerMs)).run(work);
  await (runningSteps.getStore()?.offTheClock(timed) ?? timed());
}
