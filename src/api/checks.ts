import type { Page } from 'playwright';
import type { AskOptions } from '../browser/evidence-taker.js';
import type { Judgement } from '../browser/protocol.js';
import { type Assertion, checkKey, registry, type SignInHandler } from '../browser/registry.js';
import { UserError } from '../core/errors.js';
import type { CabinetVerifyWorld } from '../runner/world.js';
import { joinedRun } from './recording.js';

/**
 * Registers the assertion that the step `check "id slug" ...` runs. It fails by throwing, or by
 * returning false.
 */
export function registerCheck<World extends CabinetVerifyWorld = CabinetVerifyWorld>(
  name: string,
  assertion: (world: World) => unknown,
): void {
  if (typeof assertion !== 'function')
    throw new UserError(`registerCheck("${name}") needs a function as its second argument.`);
  const key = checkKey(name);
  // The second would silently take the place of the first.
  if (registry.checks.has(key) && String(registry.checks.get(key)) !== String(assertion)) {
    throw new UserError(
      `the check "${name}" is registered twice, with different code. Give one of them another id.`,
    );
  }
  registry.checks.set(key, assertion as Assertion);
}

/** Sets what the step `I am signed in as the "role" role` does. */
export function setSignInHandler<World extends CabinetVerifyWorld = CabinetVerifyWorld>(
  handler: (world: World, role: string) => unknown,
): void {
  registry.signIn = handler as SignInHandler;
}

/**
 * Runs an assertion, records its pass or failure under `"id description"`, and rethrows a failure.
 */
export async function autoCheck<World extends { page?: Page }>(
  world: World,
  name: string,
  assertion: (world: World) => unknown,
): Promise<void> {
  await joinedRun('autoCheck')
    .checksFor(world?.page)
    .check(
      () => world?.page,
      name,
      () => assertion(world),
    );
}

/**
 * Takes a picture and asks for a verdict. The verdict is S when nobody was asked: reused, smoke,
 * deferred or timed out.
 */
export async function askHumanVerdict(
  page: Page,
  checkId: string,
  description: string,
  options?: AskOptions,
): Promise<Judgement> {
  return joinedRun('askHumanVerdict').checksFor(page).ask(page, checkId, description, options);
}

/** Asks each item of a Markdown checklist. The path is relative to the project folder. */
export async function walkManualChecklist(path: string, role?: string): Promise<void> {
  await joinedRun('walkManualChecklist').checksFor().walkChecklist(path, role);
}
