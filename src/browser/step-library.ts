import type { Locator } from 'playwright';
import { isUserError, messageOf, throwProblems, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { LIMITS } from '../core/limits.js';
import { redactor } from '../core/redact.js';
import type { Step } from '../core/scenario.js';
import { withoutLogin } from '../core/urls.js';
import { type Clause, optionsOf } from '../scenarios/flows/grammar.js';
import { mapValues, readPhrase, writeClaims } from '../scenarios/flows/phrases.js';
import { decode, variablesIn } from '../scenarios/flows/quoting.js';
import { findUpload, phraseProblems } from '../scenarios/flows/step-needs.js';
import type { Phrase } from '../scenarios/flows/verbs/index.js';
import { Dismissals } from './actions/dismissals.js';
import { Tabs } from './actions/tabs.js';
import { type ActionInput, act } from './actions.js';
import { allowsHiddenText, needsSettledPage, verifyClaim } from './assertions.js';
import { settle } from './navigation.js';
import type { ScenarioSession } from './scenario-session.js';
import { offTheClock, RunningStep } from './step-clock.js';
import type { ScenarioWorld } from './world.js';

const SLOW_FORMS =
  /^(navigate|open|story|back|reload|download|screenshot|request|newTab|scrollUntil|waitFor.*)$/;

function timeoutOf({ form, timeoutMs }: Phrase, stepTimeoutMs: number): number {
  const usual =
    form === 'verify' || form.endsWith('Dialog') ? 5000 : SLOW_FORMS.test(form) ? 30_000 : 10_000;
  // Playwright must give up before the step's clock does: its message says what it was waiting for.
  return timeoutMs ?? Math.ceil(Math.min(usual, stepTimeoutMs * 0.8));
}

/** Playwright's error, fit for someone who wrote no code. */
function explained(
  error: unknown,
  step: Step | undefined,
  candidates: string[],
  secrets: string[],
): Error {
  const lines = [
    step?.origin && `In ${step.origin.file}:${step.origin.line}:`,
    isAmbiguity(error) &&
      'Several elements match. Narrow the target, or add "nth: 0" for the first.',
    ...candidates,
    messageOf(error),
  ];
  return new Error(redactor(secrets)(lines.filter(Boolean).join('\n')));
}

function isAmbiguity(error: unknown): boolean {
  return messageOf(error).includes('strict mode violation');
}

/** What the step may have meant, for each target that it did not find, or found several of. */
async function candidatesOf(
  { world, scenario }: ScenarioSession,
  clause: Clause<string>,
  error: unknown,
) {
  const { form, target, destination } = clause;
  const targets = [target, destination].flatMap((one) => (one && one.form !== 'page' ? one : []));
  if (targets.length === 0 || isUserError(error)) return [];
  const { candidatesFor } = await import('./naming/candidates.js');
  const kind = /^(fill|typeInto|select|(un)?check|value)$/.test(form)
    ? 'field'
    : /click|download/i.test(form)
      ? 'control'
      : 'any';
  const search = {
    kind,
    isAmbiguous: isAmbiguity(error),
    isFlow: scenario.flow !== undefined,
  } as const;
  const found = () =>
    Promise.all(targets.map((one) => candidatesFor(world.page, { ...search, target: one })));
  const lists = await offTheClock(found);
  return lists
    .filter((lines) => targets.length === 1 || !isAmbiguity(error) || lines.length > 1)
    .flat();
}

/** An id with no words after it is described by the flow's description, or else by its claims. */
function checkName({ values: [name = ''], claims = [] }: Phrase, step: Step | undefined): string {
  return /\s/.test(name.trim())
    ? decode(name)
    : `${decode(name)} ${step?.description ?? writeClaims(claims)}`;
}

/**
 * On a blank page, every claim that something is missing would hold. A tab that the app opened may
 * have no address.
 */
async function refuseBlankPage({ page }: ScenarioWorld): Promise<void> {
  if (page.url() === 'about:blank' && !(await page.opener()))
    throw new UserError('No page is open yet. Start the flow with navigate or signIn.');
}

/**
 * A sign-in or payment popup closes itself. A crashed browser has no tab left, and Playwright's own
 * error tells of that.
 */
function closedTab({ page }: ScenarioWorld): UserError | undefined {
  if (!page.isClosed() || page.context().pages().length === 0) return undefined;
  return new UserError('This tab has closed. Go back with "tab: previous" before this step.');
}

/** These look at every match, so narrowing them to the first would weaken them. */
const ABOUT_ALL_MATCHES =
  /^(visible|hidden|exists|absent|count|atLeast|atMost|waitFor.*|scrollUntil|accessible.*)$/;

function onFirstMatch<T extends Clause<string>>(clause: T): T {
  const { form, target, claims } = clause;
  if (claims) return { ...clause, claims: claims.map(onFirstMatch) };
  if (
    target?.form !== 'selector' ||
    ABOUT_ALL_MATCHES.test(form) ||
    optionsOf(target, 'nth').length > 0
  )
    return clause;
  return {
    ...clause,
    target: { ...target, options: [{ form: 'nth', values: ['0'] }, ...(target.options ?? [])] },
  };
}

/** Runs one scenario's library steps, and holds what they leave for later ones. */
export class StepLibrary {
  readonly tabs: Tabs;
  readonly dismissals: Dismissals;
  readonly remembered = new Map<string, string>();
  /** The patterns of mocks that no request has matched. */
  readonly unusedMocks = new Set<{ url: string }>();

  constructor(
    readonly session: ScenarioSession,
    private readonly env: Env,
  ) {
    this.tabs = new Tabs(session.world);
    this.dismissals = new Dismissals(session);
  }

  /** What `${name}` can read. */
  get variables(): Env {
    return { ...this.env, ...Object.fromEntries(this.remembered) };
  }

  /** Runs one step, given as its text. */
  async perform(text: string): Promise<void> {
    const { session, variables: env } = this;
    const { checks, world, scenario, step, place, settings } = session;
    const written = readPhrase(text);
    if (!written) throw new UserError(`This is not a step of the library: ${text}`);
    const source = {
      projectDir: settings.paths.root,
      file: step?.origin?.file ?? scenario.file,
      env,
    };
    throwProblems(phraseProblems(written, source));
    world.baseUrl ||= withoutLogin(decode(scenario.flow?.baseUrl ?? '', env)).replace(/\/+$/, '');

    const phrase = mapValues(step?.takesFirstMatch ? onFirstMatch(written) : written, (value) =>
      decode(value, env),
    );
    if (phrase.form === 'upload')
      phrase.values = phrase.values.map((file) => findUpload(file, source) ?? file);
    const timeout = timeoutOf(phrase, settings.config.stepTimeoutMs);
    const input: ActionInput = { world, session, library: this, env, phrase, timeout };
    const rethrowFrom = (clause: Clause<string>) => async (error: unknown) => {
      // One that has its row already came from a check inside the project's sign-in handler.
      if (checks.recordedErrors.has(error)) throw error;
      const cause = closedTab(world) ?? error;
      throw explained(
        cause,
        step,
        await candidatesOf(session, clause, cause),
        this.secretsOf(written),
      );
    };
    session.isLookingOnly = /^(verify|ask.*)$/.test(phrase.form);
    const { claims = [] } = phrase;
    const verify = async () => {
      if (scenario.flow) await refuseBlankPage(world);
      if (claims.some(needsSettledPage)) await settle(session);
      for (const claim of claims) {
        const options = {
          timeout,
          allowsHiddenText: allowsHiddenText(claim, claims),
          tell: (line: string) => session.tell(line),
          layoutFaults: (element?: Locator) =>
            offTheClock(() => checks.evidence.layoutFaults(world.page, element, session.actedAt)),
        };
        await verifyClaim(world, claim, options).catch(rethrowFrom(claim));
      }
    };
    const work = () =>
      phrase.form === 'verify'
        ? checks.check(() => world.page, checkName(written, step), verify)
        : act(input).catch(rethrowFrom(phrase));
    if (!phrase.timeoutMs) return work();
    // A step's own timeout may be longer than stepTimeoutMs. A clock still runs, for a page that
    // hangs.
    const limitMs = settings.config.stepTimeoutMs + phrase.timeoutMs * Math.max(claims.length, 1);
    const timed = () => new RunningStep(place, Math.min(limitMs, LIMITS.timerMs)).run(work);
    await offTheClock(timed);
  }

  /** Throws what the page did wrong by itself during the step that has just passed. */
  async afterStep(isLast: boolean): Promise<void> {
    const { session } = this;
    if (!isLast) await this.dismissals.beforeNextStep();
    if (isLast) await session.faults.waitForEffects(session.actedAt);
    for (const message of session.dialogs.takeUnexpected()) session.tell(message);
    await session.dialogs.check(isLast);
    if (isLast)
      for (const { url } of this.unusedMocks) session.tell(`no request matched the mock of ${url}`);
    const broken = await session.faults.take();
    if (broken) throw new UserError(broken);
  }

  /** The call log repeats what is typed, and a password's variable can have any name. */
  private secretsOf({ form, values }: Phrase): string[] {
    const typed = /^(fill|type)/.test(form)
      ? values.flatMap(variablesIn).map((name) => this.env[name] ?? '')
      : [];
    return [...typed.filter(Boolean), ...this.session.settings.secrets];
  }
}
