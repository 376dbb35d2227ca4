import type { Response } from 'playwright';
import { messageOf, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { isFullUrl, NO_BASE_URL, urlUnder } from '../core/urls.js';
import { Masks } from './capture/masks.js';
import { waitForQuiet } from './capture/settle.js';
import { credentialsOf, signInProblem, unsetCredentials } from './credentials.js';
import { registry } from './registry.js';
import type { ScenarioSession } from './scenario-session.js';
import { signInThroughForm } from './sign-in-form.js';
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

/**
 * Waits for the page to be as quiet as a picture needs it. That is no part of the step's own time.
 */
export async function settle(session: ScenarioSession, since = session.actedAt): Promise<void> {
  const { world, settings, checks } = session;
  const { mask, quietMs } = settings.config.evidence;
  const wait = () =>
    waitForQuiet(world.page, new Masks(mask, checks.evidence.texts), { quietMs, since });
  await offTheClock(wait);
}

/**
 * Whether a page that does not load fails the scenario is for `faults` to say, which can allow it
 * and tells how.
 */
export async function loadPage({ faults }: ScenarioSession, load: Promise<unknown>): Promise<void> {
  await load.catch(async (error) => {
    if (!NO_DOCUMENT.test(messageOf(error))) throw error;
    await faults.waitForEffects(0);
    if (!faults.hasFailedPage) throw error;
  });
}

export function visit(
  session: ScenarioSession,
  route: string,
  options?: { timeout: number },
): Promise<void> {
  return loadPage(session, navigate(session.world, route, options));
}

export async function signIn(session: ScenarioSession, role: string, env: Env): Promise<void> {
  const { world } = session;
  const handler = registry.signIn;
  const problem = signInProblem(role, env);
  if (problem) throw new UserError(problem);
  const unset = unsetCredentials(role, env).join(' and ');
  world.role = role;
  if (!handler) {
    const credentials = credentialsOf(role, env);
    if (!credentials) return visit(session, '/');
    const app = {
      page: world.page,
      baseUrl: absoluteUrl(world, '/'),
      settle: () => settle(session, performance.now()),
    };
    return session.signIn(role, () => signInThroughForm(app, role, credentials));
  }
  await session.signIn(role, handler).catch((error) => {
    if (unset)
      session.tell(
        `the sign-in handler ran without ${unset}. If it needs that, set it in .env.local.`,
      );
    throw error;
  });
}
