// A criterion about the UI that no walkthrough shows still gets pictures: its pages, before and
// after the change.
import fs from 'node:fs';
import type { Compared } from '../../../compare/compare.js';
import { isUserError } from '../../../core/errors.js';
import { listSome } from '../../../core/text.js';
import { withViewPaths } from '../../../core/view.js';
import type { Referral } from '../check.js';
import type { GateContext } from '../context.js';

const MOST_ROUTES = 4;
const NAMED_ROUTE = /(?<=^|[\s("'`])\/[\w/-]+(?![\w/-]*\.\w)/g;
/** Where routers that go by files keep their pages. */
const PAGE_FILES = [
  /(?:^|\/)(?:app|routes)((?:\/[^/]+)*)\/\+?page\.\w+$/,
  /(?:^|\/)pages(\/.+)\.(?:[jt]sx|vue|astro|svelte|mdx?)$/,
  /^(?:(?:public|static|site|www)(?=\/))?(\/?[^/]+\.html)$/,
];

/** The routes that a criterion names, or else those of the pages that have changed. */
export function routesFor(criterion: string, changedFiles: readonly string[]): string[] {
  const ofFiles = changedFiles.flatMap((file) => {
    const found = PAGE_FILES.map((pattern) => pattern.exec(file)?.[1]).find(
      (one) => one !== undefined,
    );
    // A page with a parameter cannot be opened without a value for it.
    if (found === undefined || /[[$@]|\/_|^\/api\//.test(found)) return [];
    return found.replace(/\/\([^/]*\)|\/?\bindex(\.html)?$/g, '').replace(/^\/?/, '/');
  });
  return [...new Set(criterion.match(NAMED_ROUTE) ?? ofFiles)].slice(0, MOST_ROUTES);
}

type Shown = Pick<Referral, 'detail' | 'views' | 'evidence'>;

const shownIn = new WeakMap<GateContext, Map<string, Shown | undefined>>();

async function show({ run, workspace }: GateContext, routes: string[]): Promise<Shown | undefined> {
  const [{ compare }, { linesOf, STATUS_WORDS }] = await Promise.all([
    import('../../../compare/compare.js'),
    import('../../../compare/wording.js'),
  ]);
  const request = { targets: routes, base: workspace.changes.base, mayLackBase: true };
  const compared: Compared | undefined = await compare(run, request).catch((error) => {
    if (!isUserError(error)) throw error;
    run.terminal.warn(run.redact(`${listSome(routes)} could not be shown. ${error.message}`));
    return undefined;
  });
  if (!compared || compared.screens.length === 0) return undefined;
  const { screens, failures, warnings } = compared;
  // The next comparison may clear its folder, and the question must outlive that.
  const kept = (file: string) => run.store.pathOf(run.store.put(fs.readFileSync(file), 'png'));
  return {
    detail: `No walkthrough shows it. The pictures are of ${listSome(routes)} as a visitor first sees that, and may not show it.`,
    views: screens.flatMap(({ name, views }) =>
      views.map((view) => ({ ...withViewPaths(view, kept), label: `${name}: ${view.label}` })),
    ),
    evidence: [
      ...screens.flatMap((screen) => [
        ...(screen.status === 'alone'
          ? []
          : [`${screen.name} is ${STATUS_WORDS[screen.status]}, against the base.`]),
        ...linesOf(screen).map(([label, text]) => `${label}: ${text}`),
      ]),
      ...failures.map(({ name, error }) => `${name} fails: ${error}`),
      ...warnings,
    ],
  };
}

/** `hasOthers` says that the question has pictures that may fit, which a mere guess would not beat. */
export async function beforeAndAfter(
  context: GateContext,
  criterion: string,
  hasOthers: boolean,
): Promise<Shown | undefined> {
  const { run, workspace } = context;
  const { smoke, baseUrl, config } = run.settings;
  if (smoke || !baseUrl || !workspace.config.browserTesting.autoRun) return undefined;
  const files = workspace.changes.files.flatMap(({ type, path }) =>
    type === 'deleted' ? [] : path,
  );
  const routes = routesFor(criterion, files);
  if (routes.length === 0 && !hasOthers && config.webServer) routes.push('/');
  if (routes.length === 0) return undefined;
  const known = shownIn.get(context) ?? new Map<string, Shown | undefined>();
  shownIn.set(context, known);
  if (!known.has(String(routes))) known.set(String(routes), await show(context, routes));
  return known.get(String(routes));
}
