import { Given, Then, When } from '@cucumber/cucumber';
import { credentialVariables } from '../../config/variables.js';
import { UserError } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import { splitCheckId } from '../../core/scenario.js';
import { NO_BASE_URL } from '../app-server.js';
import { isFullUrl, urlUnder } from '../preflight.js';
import { checkKey, registry } from '../registry.js';
import type { CabinetVerifyWorld as World } from '../world.js';
import { builtInStep } from './support-library.js';
import type { Worker } from './worker.js';

export async function navigate(world: World, route: string, options?: { timeout: number }): Promise<void> {
  if (!world.baseUrl && !isFullUrl(route))
    throw new UserError(`There is no base URL to open "${route}" under. ${NO_BASE_URL}`);
  await world.page.goto(urlUnder(world.baseUrl, route), options);
}

export async function signIn(worker: Worker, world: World, role: string, env: Env): Promise<void> {
  const handler = registry.signIn;
  const variables = Object.values(credentialVariables(role));
  const missing = variables.filter((name) => !env[name]);
  world.role = role;
  if (!handler && missing.length === variables.length) return navigate(world, '/');
  if (!handler)
    throw new UserError(
      `The "${role}" role has credentials, but nothing uses them. Call setSignInHandler in a file under support/.`,
    );
  if (missing.length > 0)
    throw new UserError(`Cannot sign in as "${role}". Set ${missing.join(' and ')} in .env.local.`);
  await worker.signIn(world, role, () => handler(world, role));
}

/** `worker` is asked for only once a step runs. */
export function defineBaselineSteps(worker: () => Worker, env: Env): void {
  const check = (world: World, name: string) => {
    const assertion = registry.checks.get(checkKey(name));
    if (!assertion)
      throw new UserError(`No check is registered as "${name}". Add registerCheck("${name}", ...) in steps/.`);
    return worker().desk.check(
      () => world.page,
      name,
      () => assertion(world),
    );
  };
  const ask = async (world: World, text: string, selector?: string) => {
    const { checkId, description } = splitCheckId(text);
    await worker().desk.ask(world.page, checkId, description, { selector });
  };

  Given('the local dev stack is up', builtInStep({}), () => {
    // No scenario starts before preflight has passed, and preflight needs a URL.
    if (!worker().desk.settings.baseUrl) throw new UserError(`There is no app to look for. ${NO_BASE_URL}`);
  });
  Given('I am signed in as the {string} role', builtInStep({}), function (this: World, role: string) {
    return signIn(worker(), this, role, env);
  });
  When('I navigate to {string}', builtInStep({}), function (this: World, route: string) {
    return navigate(this, route);
  });
  Then('check {string} {}', builtInStep({}), function (this: World, name: string, _prose: string) {
    return check(this, name);
  });
  Then('check {string}', builtInStep({}), function (this: World, name: string) {
    return check(this, name);
  });
  Then('ask the human {string}', builtInStep({}), function (this: World, text: string) {
    return ask(this, text);
  });
  Then(
    'ask the human {string} about {string}',
    builtInStep({}),
    function (this: World, text: string, selector: string) {
      return ask(this, text, selector);
    },
  );
  Then('the human walks through the checklist {string}', builtInStep({}), (file: string) =>
    worker().desk.walkChecklist(file),
  );
}
