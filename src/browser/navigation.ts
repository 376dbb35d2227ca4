import fs from 'node:fs';
import path from 'node:path';
import type { Response } from 'playwright';
import { credentialVariables } from '../config/variables.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { isFullUrl, NO_BASE_URL, urlUnder } from '../core/urls.js';
import { Masks } from './capture/masks.js';
import { waitForQuiet } from './capture/settle.js';
import { registry } from './registry.js';
import type { ScenarioSession } from './scenario-session.js';
import { offTheClock } from './step-clock.js';
import type { ScenarioWorld } from './world.js';

/** How Chromium and Firefox say that a navigation got no document. */
const NO_DOCUMENT = /net::ERR_(?!ABORTED)|NS_ERROR_/;

export function absoluteUrl({ baseUrl }: ScenarioWorld, route: string): string {
  if (!baseUrl && !isFullUrl(route))
    throw new UserError(`There is no base URL to open "${route}" under. ${NO_BASE_URL}`);
  return urlUnder(baseUrl, route);
}

export async function navigate(
  world: ScenarioWorld,
  route: string,
  options?: { timeout: number },
): Promise<Response | null> {
  return world.page.goto(absoluteUrl(world, route), options);
}

/** Waits for the page to be as quiet as a picture needs it. That is no part of the step's own time. */
export async function settle({ world, settings, actedAt }: ScenarioSession): Promise<void> {
  const { mask, quietMs } = settings.config.evidence;
  const wait = () => waitForQuiet(world.page, new Masks(mask), { quietMs, since: actedAt });
  await offTheClock(wait);
}

/** Whether a page that does not load fails the scenario is for `faults` to say, which can allow it and tells how. */
export async function loadPage({ faults }: ScenarioSession, load: Promise<unknown>): Promise<void> {
  await load.catch(async (error) => {
    if (!NO_DOCUMENT.test(messageOf(error))) throw error;
    await faults.waitForEffects(0);
    if (!faults.hasFailedPage) throw error;
  });
}

export function visit(session: ScenarioSession, route: string, options?: { timeout: number }): Promise<void> {
  return loadPage(session, navigate(session.world, route, options));
}

/** 0.2 gave every project a stub handler and blank credentials, which meant an app with no sign-in. It had no config file. */
function isLeftBlank(variables: string[], projectDir: string, env: Env): boolean {
  const has = (file: string) => fs.existsSync(path.join(projectDir, file));
  return !has(CONFIG_FILE) || (has('.env.local') && variables.every((name) => env[name] === ''));
}

export async function signIn(session: ScenarioSession, role: string, env: Env): Promise<void> {
  const { world } = session;
  const handler = registry.signIn;
  const variables = Object.values(credentialVariables(role));
  const missing = variables.filter((name) => !env[name]);
  world.role = role;
  if (!handler && missing.length === variables.length) return void (await navigate(world, '/'));
  if (missing.length === variables.length && isLeftBlank(variables, session.settings.paths.root, env)) {
    session.tell(`not signed in: ${variables.join(' and ')} are blank`);
    return void (await navigate(world, '/'));
  }
  if (!handler)
    throw new UserError(
      `The "${role}" role has credentials, but nothing uses them. Call setSignInHandler in a file under support/.`,
    );
  if (missing.length > 0)
    throw new UserError(`Cannot sign in as "${role}". Set ${missing.join(' and ')} in .env.local.`);
  await session.signIn(role, () => handler(world, role));
}
