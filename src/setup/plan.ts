import fs from 'node:fs';
import path from 'node:path';
import { withVariables } from '../config/browser-context.js';
import type { Config } from '../config/schema.js';
import { readConfig } from '../config/settings.js';
import { isUserError } from '../core/errors.js';
import { CONFIG_FILE, portablePath } from '../core/project-paths.js';
import { STARTER_FILES } from '../core/starter.js';
import { GATE } from '../github/names.js';
import { readCatalog } from '../scenarios/catalog.js';
import { ADAPTER, configArgs, playwrightLine, suiteIn } from '../scenarios/playwright-suite.js';
import { walkthroughFiles } from '../scenarios/sources.js';
import { listIfPresent, readIfPresent } from '../system/files.js';
import { tryGit } from '../system/git.js';
import { isPlugAndPlay, USE_NODE_MODULES } from '../system/installation.js';
import { SHARED_FOLDERS } from '../system/own-files.js';
import { type Change, create, edit, template } from './changes.js';
import { IGNORED, withEntries } from './ignore-file.js';
import { lacksCucumber, manifestChanges, planScripts } from './manifest.js';
import { type Pin, travels } from './pin.js';
import { SCRIPTS } from './scripts.js';
import { installedVersion, ownManifest, packageManagerAt, type Site } from './site.js';
import { planSkill } from './skill.js';
import { importsToChange, PLAYWRIGHT_OUTPUTS, suiteScripts, suiteWarnings } from './suite.js';
import { isTooOld, PACKAGE_NAME } from './versions.js';
import { type CiChoice, workflowTexts } from './workflow.js';
import { isWrittenFor02, upgradeWarnings } from './written-for-02.js';

const USE_A_SUBFOLDER = 'run init in a subfolder such as e2e/ instead';

/** `set-up` has a config file already. */
export type ProjectKind = 'new' | 'set-up' | 'written-for-0.2';

export interface Choices {
  url?: string;
  /** Starts the app. */
  devCommand?: string;
  ci?: CiChoice;
  skill?: boolean;
}

export interface Plan {
  changes: Change[];
  warnings: string[];
  /** Lines about what only the user can change. */
  notes: string[];
  /** What to do next, in the project folder. */
  next: string[];
}

type Part = Pick<Plan, 'changes' | 'warnings'>;

export function kindOf({ dir }: Site): ProjectKind {
  if (isWrittenFor02(dir)) return 'written-for-0.2';
  return fs.existsSync(path.join(dir, CONFIG_FILE)) ? 'set-up' : 'new';
}

function schemasFrom(folder: string, pin: Pin): string {
  return portablePath(folder, path.join(pin.dir, 'node_modules', PACKAGE_NAME, 'schemas')).replace(
    /^(?!\.)/,
    './',
  );
}

function configText(site: Site, pin: Pin, { url, devCommand }: Choices): string {
  const forWalkthroughs = {
    baseUrl: url,
    webServer: devCommand ? { command: devCommand } : undefined,
    workers: 'auto',
    reuseSignIn: true,
    skipFreshPasses: true,
    // Otherwise each machine's own would change dates and numbers, and passes would not travel.
    browser: { context: { locale: 'en-US', timezoneId: 'UTC' } },
  };
  const $schema = `${schemasFrom(site.dir, pin)}/config.schema.json`;
  return `${JSON.stringify({ $schema, ...(url && forWalkthroughs) }, null, 2)}\n`;
}

/** Earlier versions ignored these folders whole, which hides any new code of the user's in them. */
function ignoreEntries({ dir }: Site): Part {
  const entries = [...IGNORED, ...(suiteIn(dir) ? PLAYWRIGHT_OUTPUTS : [])];
  const hidesCode = (folder: string) =>
    tryGit(dir, ['ls-files', '--', folder]) &&
    tryGit(dir, ['check-ignore', '--no-index', `${folder}/index.js`]);
  return {
    changes: edit(path.join(dir, '.gitignore'), '', (text) => withEntries(text, entries)),
    warnings: SHARED_FOLDERS.filter(hidesCode).map(
      (folder) =>
        `git tracks files in ${folder}/, but ignores new ones there, so no check sees those. Take that line out of .gitignore, and run \`init\` again.`,
    ),
  };
}

function foreignCode({ dir }: Site): string[] {
  return ['steps', 'support']
    .filter((folder) =>
      listIfPresent(path.join(dir, folder)).some((file) => /\.[cm]?[jt]s$/.test(file)),
    )
    .map(
      (folder) =>
        `Every run will import the code in ${folder}/. If that is not meant for walkthroughs, ${USE_A_SUBFOLDER}.`,
    );
}

function projectFiles(site: Site, pin: Pin, kind: ProjectKind, choices: Choices): Part {
  const copy = (name: string) => {
    const file = path.join(site.dir, name);
    return create(
      file,
      template(`project/${name}`).replace('{{schemas}}', () =>
        schemasFrom(path.dirname(file), pin),
      ),
    );
  };
  const isNew = kind === 'new';
  const hasSuite = suiteIn(site.dir) !== undefined;
  // Whoever has deleted the first walkthroughs for their own does not want them back.
  const starters =
    !hasSuite && (isNew || walkthroughFiles(site.dir).length === 0) ? STARTER_FILES : [];
  const example = path.join(site.dir, '.env.local.example');
  const ignoring = ignoreEntries(site);
  return {
    changes: [
      ...(isNew ? create(path.join(site.dir, CONFIG_FILE), configText(site, pin, choices)) : []),
      ...starters.flatMap(copy),
      ...(!hasSuite && (isNew || !fs.existsSync(example))
        ? create(example, template('project/env.local.example'))
        : []),
      ...ignoring.changes,
    ],
    warnings: [...ignoring.warnings, ...(isNew && !hasSuite ? foreignCode(site) : [])],
  };
}

function signingRoles(dir: string): string[] {
  try {
    const steps = readCatalog(dir).scenarios.flatMap((scenario) => scenario.steps);
    const roles = steps.flatMap(
      ({ text }) => /signed in as the "([\w-]+)" role/.exec(text)?.[1] ?? [],
    );
    return [...new Set(roles)].sort();
  } catch (error) {
    // The run itself will say what is wrong with a walkthrough.
    if (isUserError(error)) return [];
    throw error;
  }
}

function variablesIn({ browser, variants, cucumber }: Config): string[] {
  const names = new Set<string>();
  withVariables([browser.context, variants, cucumber.worldParameters], {}, (name) =>
    names.add(name),
  );
  // GitHub sets these itself, and lets no secret have such a name.
  return [...names].filter((name) => !/^(GITHUB_|RUNNER_|CI$)/.test(name));
}

function workflow(site: Site, pin: Pin, ci: CiChoice, devCommand: string | undefined): Part {
  const config = readConfig(site.dir);
  const suite = suiteIn(site.dir);
  const hasWalkthroughs = !suite || walkthroughFiles(site.dir).length > 0;
  const facts = {
    suite,
    hasWalkthroughs,
    site,
    pinDir: pin.dir,
    roles: signingRoles(site.dir),
    variables: variablesIn(config),
    startsApp: !hasWalkthroughs || Boolean(devCommand ?? config.webServer),
    nodeMajor: Number.parseInt(process.versions.node, 10),
  };
  const known = tryGit(site.dir, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'])?.replace(
    'origin/',
    '',
  );
  const hasMaster =
    tryGit(site.dir, ['branch', '--list', '--format=%(refname:short)', 'main', 'master']) ===
    'master';
  const texts = workflowTexts(ci, facts, known ?? (hasMaster ? 'master' : 'main'));
  const folder = path.join(site.top, '.github', 'workflows');
  const warnings = [
    !travels(pin, site) &&
      `CI cannot install ${PACKAGE_NAME} from ${pin.spec}, which is only on this machine. Commit the tarball: copy it to vendor/, and run \`npm install -D ./vendor/<its name>\`.`,
    /^(git\+(https?|ssh)|git|github):/.test(pin.spec) &&
      `npm 12 and pnpm refuse to build ${PACKAGE_NAME} from git. To be safe in CI, commit its tarball under vendor/, and depend on that.`,
    !facts.startsApp &&
      'The config has no webServer, so nothing starts the app in CI. The workflow says what to do.',
    ci.kind === 'signoff' &&
      readIfPresent(path.join(folder, GATE.file))?.includes(GATE.reviewFile) === false &&
      `${GATE.file} writes no review file, so nobody can approve from a pull request. Delete it, and run this again.`,
  ];
  return {
    changes: Object.entries(texts).flatMap(([name, text]) => create(path.join(folder, name), text)),
    warnings: warnings.filter((warning) => warning !== false),
  };
}

function unusedUrl(site: Site, kind: ProjectKind, url: string | undefined): string[] {
  if (kind === 'new' || !url || readConfig(site.dir).baseUrl?.replace(/\/+$/, '') === url)
    return [];
  const where =
    kind === 'set-up' ? `baseUrl in ${CONFIG_FILE}` : 'CABINET_VERIFY_DEV_URL in .env.local';
  return [`--url is not saved, because init leaves this project's settings alone. Set ${where}.`];
}

/** Works out every change, and writes nothing. */
export function planInit(site: Site, pin: Pin, choices: Choices): Plan {
  const kind = kindOf(site);
  const isOld = kind === 'written-for-0.2';
  const ownScripts = ownManifest(site)?.scripts ?? {};
  const suite = suiteIn(site.dir);
  const onlySuite = walkthroughFiles(site.dir).length === 0 && !isOld ? suite : undefined;
  const scripts = planScripts(ownScripts, onlySuite ? suiteScripts(onlySuite) : SCRIPTS);
  const notes = suite ? importsToChange(site) : [];
  const parts: Part[] = [
    { changes: manifestChanges(site, scripts.set, pin), warnings: scripts.warnings },
    isOld
      ? { changes: [], warnings: upgradeWarnings(site) }
      : projectFiles(site, pin, kind, choices),
    ...(choices.ci ? [workflow(site, pin, choices.ci, choices.devCommand)] : []),
    ...(choices.skill ? [planSkill(site)] : []),
    { changes: [], warnings: unusedUrl(site, kind, choices.url) },
    { changes: [], warnings: suite ? suiteWarnings(site) : [] },
  ];
  const installed = installedVersion(site, PACKAGE_NAME);
  const manager = packageManagerAt(site, pin.dir);
  const pinFolder = portablePath(site.dir, pin.dir);
  const hasVerify = String(scripts.set.verify ?? ownScripts.verify).includes('cabinet-verify');
  const next = [
    isPlugAndPlay && USE_NODE_MODULES,
    (pin.action !== 'keep' || !installed || isTooOld(installed) || lacksCucumber(site, pin)) &&
      `${manager} install${pinFolder && `   (in ${pinFolder})`}`,
    notes.length > 0 && `import test and expect from '${ADAPTER}', as shown above`,
    ...(onlySuite
      ? [playwrightLine(configArgs(onlySuite)), 'npx --no-install cabinet-verify review']
      : [
          kind === 'new' && !suite && !choices.devCommand && `start your app at ${choices.url}`,
          hasVerify ? `${manager} run verify` : `npx --no-install ${SCRIPTS.verify}`,
        ]),
    choices.ci?.kind === 'signoff' &&
      `merge the workflows into the default branch, and make "${GATE.check}" a required check`,
  ];
  return {
    changes: parts.flatMap((part) => part.changes),
    warnings: parts.flatMap((part) => part.warnings),
    notes,
    next: next.filter((step) => step !== false),
  };
}
