import { credentialVariables } from '../config/variables.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { isFullUrl, NO_BASE_URL, urlUnder } from '../core/urls.js';
import { registry } from './registry.js';
import type { ScenarioSession } from './scenario-session.js';
import type { ScenarioWorld } from './world.js';

export async function navigate(world: ScenarioWorld, route: string, options?: { timeout: number }): Promise<void> {
  if (!world.baseUrl && !isFullUrl(route))
    throw new UserError(`There is no base URL to open "${route}" under. ${NO_BASE_URL}`);
  await world.page.goto(urlUnder(world.baseUrl, route), options);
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
