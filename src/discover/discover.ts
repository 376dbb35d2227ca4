// The work of `cabinet-verify discover`. A small flow signs in as any other does, and then the
// search takes the browser over.
import path from 'node:path';
import { credentialsOf, unsetCredentials } from '../browser/credentials.js';
import { registry } from '../browser/registry.js';
import type { ScenarioSession } from '../browser/scenario-session.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { isFullUrl, NO_BASE_URL } from '../core/urls.js';
import type { Run } from '../run/run.js';
import { literal } from '../runner/off-the-record.js';
import { runWalkthroughs } from '../runner/run-walkthroughs.js';
import { guest } from '../runner/visitor.js';
import { writeAtomic } from '../system/files.js';
import { Crawl, type Crawled, type CrawlOptions } from './crawl.js';
import { Listings } from './listings.js';
import { routeOf } from './routes.js';

export interface Search extends Omit<CrawlOptions, 'followsLinks'> {
  /** Where to follow links from. */
  routes: readonly string[];
  role?: string;
}

export interface Discovery extends Crawled {
  source: 'storybook' | 'sitemap' | 'links';
}

async function search(session: ScenarioSession, request: Search, env: Env): Promise<Discovery> {
  const { page, baseUrl } = session.world;
  // A flow may name a role in an app with no sign-in. Here that would pass a stranger's pages off as
  // the role's.
  const { role } = request;
  if (role && !registry.signIn && !credentialsOf(role, env))
    throw new UserError(
      `Cannot sign in as "${role}": it has no credentials. Set ${unsetCredentials(role, env).join(' and ')} in .env.local.`,
    );
  const crawl = (routes: readonly string[], followsLinks: boolean) =>
    new Crawl(session, baseUrl, { ...request, followsLinks }).from(routes);
  // A broken page is reported, and must not end the search.
  session.faults.allow(['']);
  const starts = request.routes.map((given) => {
    const route = isFullUrl(given) ? routeOf(given, baseUrl) : given.replace(/^\/?/, '/');
    if (route) return route;
    throw new UserError(`${given} is not under the base URL, ${baseUrl}. Give a route of the app.`);
  });
  if (starts.length > 0) return { source: 'links', ...(await crawl(starts, true)) };
  const listings = new Listings(page.context(), baseUrl);
  const stories = await listings.stories();
  if (stories) {
    const screens = stories.map((address) => ({ address, alike: [] }));
    const nothing = { opened: 0, left: 0, broken: [], notFollowed: [], heldBack: [] };
    return { source: 'storybook', screens, ...nothing };
  }
  // A sitemap lists what a stranger may see.
  const listed = role ? [] : await listings.sitemapRoutes();
  const fromSitemap = listed.length > 0 ? await crawl(listed, false) : undefined;
  if (fromSitemap?.screens.length) return { source: 'sitemap', ...fromSitemap };
  const landing = routeOf(page.url(), baseUrl);
  return { source: 'links', ...(await crawl([...(landing ? [landing] : []), '/'], true)) };
}

/** Undefined if the search never began, as when signing in failed. `folder` is for its own files. */
export async function discover(
  run: Run,
  folder: string,
  request: Search,
): Promise<Discovery | undefined> {
  if (!run.settings.baseUrl) throw new UserError(`There is no app to look at. ${NO_BASE_URL}`);
  const flow = path.join(folder, 'start.yaml');
  const step = request.role ? `signIn: ${literal(request.role)}` : 'navigate: about:blank';
  writeAtomic(flow, `name: Discover\nsteps:\n  - ${step}\n`);
  let found: Discovery | undefined;
  guest.visitor = {
    prepare: async () => {},
    async takeOver(session) {
      found = await search(session, request, run.host.env).catch((error) => void run.fail(error));
    },
  };
  try {
    const options = { workers: 1, retry: 0, loader: 'tsx', command: 'discover' } as const;
    await runWalkthroughs(run, { ...options, paths: [flow], first: true });
  } finally {
    guest.visitor = undefined;
  }
  return found;
}
