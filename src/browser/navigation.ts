import { credentialVariables } from '../config/variables.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { isFullUrl, NO_BASE_URL, urlUnder } from '../core/urls.js';
import { Masks } from './capture/masks.js';
import { waitForQuiet } from './capture/settle.js';
import { registry } from './registry.js';
import type { ScenarioSession } from './scenario-session.js';
import { runningSteps } from './step-clock.js';
import type { ScenarioWorld } from './world.js';

export function absoluteUrl({ baseUrl }: ScenarioWorld, route: string): string {
  if (!baseUrl && !isFullUrl(route))
    throw new UserError(`There is no base URL to open "${route}" under. ${NO_BASE_URL}`);
  return urlUnder(baseUrl, route);
}

export async function navigate(world: ScenarioWorld, route: string, options?: { timeout: number }): Promise<void> {
  await world.page.goto(absoluteUrl(world, route), options);
}

/** Waits for the page to be as quiet as a picture needs it. That is no part of the step's own time. */
export async function settle({ world, settings }: ScenarioSession): Promise<void> {
  const { mask, quietMs } = settings.config.evidence;
  const wait = () => waitForQuiet(world.page, new Masks(mask), quietMs);
  await (runningSteps.getStore()?.offTheClock(wait) ?? wait());
}

export async function signIn(session: ScenarioSession, role: string, env: Env): Promise<void> {
  const { world } = session;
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
  await session.signIn(role, () => handler(world, role));
}
