import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import { redactor, redactValues } from '../../core/redact.js';
import { listSome, plural } from '../../core/text.js';
import { unvisited } from '../../discover/coverage.js';
import { type Discovery, discover } from '../../discover/discover.js';
import type { Screen } from '../../discover/sample.js';
import { ScreensFlow } from '../../discover/screens-flow.js';
import { showRow } from '../../report/row-view.js';
import { offTheRecord } from '../../runner/off-the-record.js';
import { readCatalog } from '../../scenarios/catalog.js';
import { remove } from '../../system/files.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';
import { withRun } from '../with-run.js';

interface Flags {
  role?: string;
  limit: number;
  write?: boolean;
  check?: boolean;
  json?: boolean;
}

const SOURCES = {
  storybook: "in Storybook's index",
  sitemap: 'in the sitemap',
  links: 'by following links',
};

function show({ stdout }: Context, found: Discovery, missing: readonly Screen[], flags: Flags) {
  const { c } = stdout;
  const { screens, source, broken, notFollowed, heldBack, left } = found;
  const alike = screens.reduce((sum, screen) => sum + screen.alike.length, 0);
  const more = alike > 0 ? `, and ${plural(alike, 'page')} like them` : '';
  const verdict =
    missing.length > 0
      ? `No walkthrough visits ${missing.length}:`
      : 'Walkthroughs visit every screen.';
  stdout.text(`Found ${plural(screens.length, 'screen')} ${SOURCES[source]}${more}. ${verdict}`, {
    paint: c.bold,
  });
  for (const { address, alike } of missing)
    stdout.text(address + (alike.length > 0 ? ` (and ${alike.length} like it)` : ''), {
      lead: '  ',
    });
  for (const { route, problem } of broken) stdout.warn(`${route} did not open: ${problem}`);
  if (notFollowed.length > 0)
    stdout.text(`Not followed, as they may sign out or change data: ${listSome(notFollowed, 5)}`, {
      paint: c.dim,
    });
  if (heldBack.length > 0)
    stdout.warn(
      `Pages tried to send ${listSome(heldBack, 5)}. That was held back, so they may have shown less than usual.`,
    );
  if (left > 0)
    stdout.warn(
      `Stopped at the limit of ${plural(flags.limit, 'page')}, with ${left} more to open. Raise it with --limit.`,
    );
}

/** Then it cannot say that every screen is visited. A dead or forbidden link hides no screen. */
function hasStoppedShort({ left, broken }: Discovery): boolean {
  return left > 0 || broken.some(({ problem }) => !problem.startsWith('HTTP 4'));
}

async function discoverCommand(routes: string[], flags: Flags, context: Context): Promise<void> {
  const { stdout, stderr } = context;
  const { role, limit } = flags;
  const given = await context.settings();
  const { root, state } = given.paths;
  // First, so that a fault in a walkthrough is told before the wait.
  const { scenarios } = readCatalog(root);
  const folder = path.join(state, 'discover');
  // A service worker could answer, and send, where nothing can be held back.
  const blocking = { ...given.context, serviceWorkers: 'block' as const };
  const settings = offTheRecord({ ...given, context: blocking }, folder);
  const redact = redactor(settings.secrets);
  let found: Discovery | undefined;
  const own = { ...context, settings: async () => settings };
  const { results, stop, exitCode } = await withRun(own, { graceMs: 0 }, async (run) => {
    remove(folder);
    run.onEntry(
      (entry) => 'verdict' in entry && entry.verdict === 'auto:fail' && showRow(stderr, entry),
    );
    // Steps read their fixtures by relative paths, whichever subfolder the command was typed in.
    process.chdir(root);
    const onPage = (count: number, route: string) =>
      stderr.text(redact(route), { lead: `${count}/${limit} `, paint: stderr.c.dim });
    found = await discover(run, folder, { routes, role, limit, onPage });
    return undefined;
  });
  if (stop) {
    context.exitCode = exitCode;
    if (results) context.error(stop.message);
    return;
  }
  if (!found) throw new UserError(`Signing in as ${role} failed, so nothing was searched.`);
  found = redactValues(found, redact);
  if (found.screens.length === 0) {
    const why = found.broken.map(({ route, problem }) => ` ${route} did not open: ${problem}.`);
    throw new UserError(
      `No screen was found.${why.slice(0, 3).join('')} Name a route to start from, as in: discover /admin/`,
    );
  }

  const flow = new ScreensFlow(root, found.source === 'storybook' ? 'story' : 'route', role);
  const covering = { scenarios, role, leftOut: flow.leftOut(), baseUrl: settings.baseUrl ?? '' };
  const missing = unvisited(found.screens, covering);
  const written = flags.write && missing.length > 0 ? flow.file : null;
  if (written) flow.add(missing.map(({ address }) => address));
  if (flags.check && missing.length > 0) context.exitCode = EXIT.failed;
  else if (flags.check && hasStoppedShort(found)) context.exitCode = EXIT.incomplete;

  if (flags.json) {
    const screens = found.screens.map((one) => ({ ...one, visited: !missing.includes(one) }));
    return context.json({ ...found, screens, written });
  }
  show(context, found, missing, flags);
  if (written)
    stdout.text(
      `Added ${plural(missing.length, 'screen')} to ${written}. To look at them: cabinet-verify run --defer, then cabinet-verify review`,
    );
  else if (missing.length > 0) stdout.text(`To add them to ${flow.file}, run this with --write.`);
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[routes...]', "follow links from these (default: Storybook's index, a sitemap or /)")
    .option('--role <role>', 'sign in first, as this role')
    .option('--limit <N>', 'the most pages to open', wholeNumber(1), 200)
    .option('--write', 'add the screens to a flow')
    .option('--check', 'exit 1 if a screen has no walkthrough')
    .option('--json', 'print JSON')
    .action((routes: string[], flags: Flags) => discoverCommand(routes, flags, context));
};
