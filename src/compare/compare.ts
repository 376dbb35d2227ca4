// Shows the work tree against its base. Today's walkthroughs run on both apps. Nobody is asked, and
// nothing reaches the ledger.

import fs from 'node:fs';
import path from 'node:path';
import { withoutAdvice } from '../browser/faults/fault.js';
import type { Change } from '../core/change.js';
import { isUserError, UserError } from '../core/errors.js';
import { type Evidence, findingsOf, viewsOf } from '../core/evidence.js';
import type { Finding } from '../core/finding.js';
import { isInside, projectPaths } from '../core/project-paths.js';
import { titleOf } from '../core/scenario.js';
import { NO_BASE_URL } from '../core/urls.js';
import type { View } from '../core/view.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { probe } from '../run/preflight.js';
import { type AppKeeper, say } from '../run/start-app.js';
import { literal } from '../runner/off-the-record.js';
import type { Selection } from '../scenarios/selection.js';
import { walkthroughFiles } from '../scenarios/sources.js';
import { Changes } from '../system/changes.js';
import { listIfPresent, remove, writeAtomic } from '../system/files.js';
import { Teardown } from '../system/teardown.js';
import { compareEvidence, describeChange } from '../verdicts/changes/describe.js';
import { PROBE_MS, startBase } from './base-app.js';
import { type Kept, Remembered } from './remembered.js';
import { captureSide, type Walked } from './side.js';

const ROUTE_CHECK = 'page';
const UNPAID = 'not @manual and not @api-small and not @api-large';
const KEPT_MS = 24 * 60 * 60 * 1000;
const LOCK_FILE = /(^|\/)(package-lock\.json|[\w-]+[.-]lock(b|\.yaml)?|requirements[\w-]*\.txt)$/i;

export interface CompareRequest {
  /** Routes, and paths or names of walkthroughs. */
  targets: readonly string[];
  base?: string;
  baseUrl?: string;
  /** For the routes. */
  role?: string;
  variant?: string[];
  /** Captures the base anew. */
  fresh?: boolean;
  /** If the base cannot be started, the work tree is shown alone. */
  mayLackBase?: boolean;
}

export interface ComparedScreen {
  name: string;
  /**
   * `new` has no counterpart at the base, `unsure` could not be compared to the pixel, and `alone`
   * has no base to go by.
   */
  status: 'changed' | 'same' | 'new' | 'unsure' | 'alone';
  why?: string;
  views: View[];
  changes: Change[];
  findings: Finding[];
}

export interface Compared {
  /** A commit, or the URL that was given. */
  base: string;
  isBaseRemembered: boolean;
  screens: ComparedScreen[];
  /** The walkthroughs and routes that fail in the work tree. */
  failures: { name: string; error: string }[];
  warnings: string[];
  folder: string;
  store: EvidenceStore;
}

function selectionOf(
  { settings, host }: AppKeeper,
  request: CompareRequest,
  flow: string,
): Selection {
  const { root } = settings.paths;
  const { role, variant } = request;
  const isBare = request.targets.length === 0 && (role || walkthroughFiles(root).length === 0);
  const targets = isBare ? ['/'] : request.targets;
  const asRoute = (target: string) => {
    if (!/^https?:/.test(target))
      return /^#?\//.test(target) && !(isInside(root, target) && fs.existsSync(target)) && target;
    if (`${target}/`.startsWith(`${settings.baseUrl}/`))
      return target.slice(settings.baseUrl?.length) || '/';
    throw new UserError(`${target} is not under the base URL. Give a route, such as /cart.`);
  };
  const routes = [...new Set(targets.flatMap((target) => asRoute(target) || []))];
  const paths = targets
    .filter((target) => !asRoute(target))
    .map((target) => [path.resolve(host.cwd, target)].find((one) => fs.existsSync(one)) ?? target);
  if (role && routes.length === 0)
    throw new UserError('--role is for routes. A walkthrough signs in by itself.');
  if (routes.length === 0) return { paths, variant, tags: paths.length > 0 ? [] : [UNPAID] };
  const lines = [
    'examples:',
    ...routes.map((route) => `  - { route: ${literal(route)} }`),
    'steps:',
    ...(role ? [`  - signIn: ${literal(role)}`] : []),
    '  - navigate: <route>',
    `  - ask: { id: ${ROUTE_CHECK}, question: Is it right? }`,
  ];
  writeAtomic(flow, `${lines.join('\n')}\n`);
  return { paths: [flow, ...paths], variant };
}

function compareScreen(
  store: EvidenceStore,
  now: Evidence,
  then: Evidence | undefined,
): Omit<ComparedScreen, 'name'> {
  const alone = { views: viewsOf(now, (hash) => store.pathOf(hash)), changes: [] };
  if (!then) return { ...alone, status: 'new', findings: findingsOf(now) };
  const result = compareEvidence(store, then, now);
  if (result === 'same') return { ...alone, status: 'same', findings: findingsOf(now) };
  const { views, changes, findings } = describeChange(store, then, now);
  if (result === 'changed') return { status: 'changed', views, changes, findings };
  const why =
    result === 'never-still'
      ? 'The screen never stopped changing.'
      : 'A part of the screen could not be captured.';
  return { status: 'unsure', why, views, changes, findings };
}

function screensOf(store: EvidenceStore, name: string, now: Walked, then: Kept | undefined) {
  const left = [...(then?.screens ?? [])];
  return now.screens.map(({ checkId, evidence }): ComparedScreen => {
    const at = left.findIndex((one) => one.checkId === checkId);
    const [earlier] = at < 0 ? [] : left.splice(at, 1);
    const why =
      !earlier && then?.failure
        ? `At the base: ${withoutAdvice(then.failure).split('\n', 2).join(' ')}`
        : undefined;
    return {
      name: checkId === ROUTE_CHECK ? name : `${name}: ${checkId}`,
      why,
      ...compareScreen(store, evidence, earlier?.evidence),
      ...(!then && { status: 'alone' }),
    };
  });
}

/** A base is remembered for a day, and nothing else for longer than one comparison. */
function tidy(folder: string): void {
  for (const name of ['reports', 'downloads', 'pictures']) remove(path.join(folder, name));
  for (const part of ['screenshots', 'bases'].map((name) => path.join(folder, name)))
    for (const file of listIfPresent(part).map((name) => path.join(part, name)))
      if (fs.statSync(file).mtimeMs < Date.now() - KEPT_MS) remove(file);
}

async function captureBase(
  keeper: AppKeeper,
  { root, base }: Changes,
  request: { selection: Selection; folder: string },
): Promise<Walked[]> {
  const teardown = new Teardown();
  const stop = () => teardown.run((error) => keeper.terminal.warn(String(error)));
  keeper.teardown.add(stop);
  const { settings, host, terminal, stopped, redact } = keeper;
  const own = { settings, host, terminal, stopped, redact, teardown };
  try {
    say(keeper, `Capturing the base, ${base.slice(0, 8)}, from a copy.`);
    return await captureSide(own, { ...request, base: await startBase(own, root, base) });
  } finally {
    await stop();
  }
}

/** Equal for two names of one address on this machine. */
function placeOf(url: string): string {
  return url.replace(/\/\/(127\.0\.0\.1|\[::1\]|0\.0\.0\.0)(?=[:/]|$)/, '//localhost');
}

/** The caller holds the project folder's lock. */
export async function compare(keeper: AppKeeper, request: CompareRequest): Promise<Compared> {
  const { settings } = keeper;
  const { root, state } = settings.paths;
  if (!settings.baseUrl) throw new UserError(`There is no app to compare. ${NO_BASE_URL}`);
  const baseUrl = request.baseUrl?.replace(/\/+$/, '');
  if (baseUrl && placeOf(baseUrl) === placeOf(settings.baseUrl))
    throw new UserError("--base-url is the work tree's own app. Name the one that runs the base.");
  const changes = baseUrl ? undefined : new Changes(root, { base: request.base });
  if (changes?.fetchForBase)
    throw new UserError(`This clone lacks the base. Fetch it: ${changes.fetchForBase}`);
  const folder = path.join(state, 'compare');
  const store = new EvidenceStore({ root, screenshots: projectPaths(folder).screenshots });
  const flow = path.join(folder, 'routes.yaml');
  tidy(folder);
  const selection = selectionOf(keeper, request, flow);

  const wasUp = (await probe(settings.baseUrl, PROBE_MS, settings.context)).answers;
  say(keeper, 'Capturing the work tree.');
  const walked = await captureSide(keeper, { selection, folder });
  const shown = walked.filter(({ screens }) => screens.length > 0);
  if (shown.length === 0 && !walked.some(({ failure }) => failure))
    throw new UserError('No walkthrough here asks about a screen. Name a route, as in: compare /');
  const memory = changes && new Remembered(folder, store, settings, changes.base);
  const bases = new Map(
    shown.map((one) => [one.key, request.fresh ? undefined : memory?.get(one)]),
  );
  const lacking = shown.filter(({ key }) => !bases.get(key));
  const warnings: string[] = [];
  if (lacking.length > 0) {
    const paths = lacking.map(({ file, line }) => `${file}:${line}`);
    const side = { selection: { paths, variant: request.variant }, folder };
    const captured = changes
      ? await captureBase(keeper, changes, side).catch((error) => {
          if (!request.mayLackBase || !isUserError(error)) throw error;
          warnings.push(keeper.redact(error.message.split('\n')[0] ?? ''));
          return [];
        })
      : await captureSide(keeper, { ...side, base: { url: baseUrl ?? '' } });
    for (const now of lacking) {
      const then = captured.find(({ key }) => key === now.key);
      bases.set(now.key, then);
      if (then) memory?.keep(now, then);
    }
  }

  const nameOf = (one: Walked) =>
    path.resolve(root, one.file) === flow
      ? `${one.example?.route}${one.variant ? ` (${one.variant})` : ''}`
      : titleOf(one);
  const lock = changes?.files.find((file) => LOCK_FILE.test(file.path));
  if (lock)
    warnings.push(
      `${lock.path} has changed, but the base ran on today's packages. What an upgrade changes is not shown.`,
    );
  const screens = shown.flatMap((one) => screensOf(store, nameOf(one), one, bases.get(one.key)));
  if (wasUp && changes?.files.length && screens.every(({ status }) => status === 'same'))
    warnings.push(
      'Files have changed, but no screen has. The app was running already: if it does not rebuild by itself, stop it and compare again.',
    );
  return {
    base: changes?.base ?? baseUrl ?? '',
    isBaseRemembered: shown.length > lacking.length,
    screens,
    failures: walked.flatMap((one) =>
      one.failure ? { name: nameOf(one), error: one.failure } : [],
    ),
    warnings,
    folder,
    store,
  };
}
