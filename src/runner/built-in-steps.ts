import { defineStep, Given, Then, When } from '@cucumber/cucumber';
import { signIn, visit } from '../browser/navigation.js';
import { checkKey, registry } from '../browser/registry.js';
import type { ScenarioSession } from '../browser/scenario-session.js';
import type { StepLibrary } from '../browser/step-library.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { splitCheckId } from '../core/scenario.js';
import { NO_BASE_URL } from '../core/urls.js';
import { builtInStep, libraryStep } from './cucumber-internals/definitions.js';
import { withoutFlowMark } from './flow-mark.js';

async function check({ checks, world }: ScenarioSession, name: string): Promise<void> {
  const assertion = registry.checks.get(checkKey(name));
  if (!assertion)
    throw new UserError(
      `No check is registered as "${name}". Add registerCheck("${name}", ...) in steps/.`,
    );
  await checks.check(
    () => world.page,
    name,
    () => assertion(world),
  );
}

async function ask(session: ScenarioSession, text: string, selector?: string): Promise<void> {
  const { checks, world } = session;
  session.isLookingOnly = true;
  const { checkId, description } = splitCheckId(text);
  await checks.ask(world.page, checkId, description, { selector });
}

/**
 * Cucumber counts a definition's parameters, so each is written out. `libraryOf` takes a step's
 * `this`.
 */
export function defineBuiltInSteps(libraryOf: (world: object) => StepLibrary, env: Env): void {
  const sessionOf = (world: object) => libraryOf(world).session;
  Given('the local dev stack is up', builtInStep({}), function () {
    // No scenario starts before preflight has passed, and preflight needs a URL.
    if (!sessionOf(this).settings.baseUrl)
      throw new UserError(`There is no app to look for. ${NO_BASE_URL}`);
  });
  Given('I am signed in as the {string} role', builtInStep({}), function (role: string) {
    return signIn(sessionOf(this), role, env);
  });
  When('I navigate to {string}', builtInStep({}), function (route: string) {
    return visit(sessionOf(this), route);
  });
  Then('check {string} {}', builtInStep({}), function (name: string, _prose: string) {
    return check(sessionOf(this), name);
  });
  Then('check {string}', builtInStep({}), function (name: string) {
    return check(sessionOf(this), name);
  });
  Then('ask the human {string}', builtInStep({}), function (text: string) {
    return ask(sessionOf(this), text);
  });
  Then(
    'ask the human {string} about {string}',
    builtInStep({}),
    function (text: string, selector: string) {
      return ask(sessionOf(this), text, selector);
    },
  );
  Then('the human walks through the checklist {string}', builtInStep({}), function (file: string) {
    return sessionOf(this).checks.walkChecklist(file);
  });
  // One definition stands for the whole step library, whose wording is in scenarios/flows/verbs/.
  defineStep(/^([\s\S]+)$/, libraryStep(), function (text: string) {
    return libraryOf(this).perform(withoutFlowMark(text));
  });
}
