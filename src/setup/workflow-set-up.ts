// The steps with which every job of a GitHub workflow gets the project and its packages.
import fs from 'node:fs';
import path from 'node:path';
import { portablePath } from '../core/project-paths.js';
import { lockedBy, type PackageManager, packageManagerAt, type Site } from './site.js';

/** Never fetches a package of this name: it runs the project's own copy, or fails. */
export const CLI = 'npx --no-install cabinet-verify';

/** Node 25 and later come without corepack. */
const COREPACK =
  '(command -v corepack || npm install --global --force corepack) && corepack enable';

const FROZEN_INSTALL: Record<PackageManager, string> = {
  npm: 'npm ci',
  pnpm: `${COREPACK} && pnpm install --frozen-lockfile`,
  yarn: `${COREPACK} && yarn install --frozen-lockfile`,
  bun: 'bun install --frozen-lockfile',
};

export interface WorkflowFacts {
  site: Site;
  /** The folder whose package.json depends on us. */
  pinDir: string;
  /** Roles that sign in. */
  roles: string[];
  /** Those that the config file's `${NAME}`s read. */
  variables: string[];
  /** The config file of the project's Playwright Test suite. */
  suite?: string;
  hasWalkthroughs: boolean;
  startsApp: boolean;
  nodeMajor: number;
}

/** Installs the app's packages and ours. A workspace's root installs for all its members. */
function installSteps({ site, pinDir }: WorkflowFacts) {
  const declaring = site.manifests
    .filter((manifest) => manifest.dir !== site.dir)
    .map((manifest) => manifest.dir);
  const isWorkspaceRoot = (dir: string) =>
    fs.existsSync(path.join(dir, 'pnpm-workspace.yaml')) ||
    site.manifests.some((manifest) => manifest.dir === dir && manifest.workspaces);
  const folders = site.folders.filter((dir) => dir === pinDir || declaring.includes(dir)).reverse();
  const root = folders.find(isWorkspaceRoot);
  const needed = folders.filter((dir, at) => !root || at <= folders.indexOf(root) || lockedBy(dir));
  return needed.map((dir) => ({
    run: lockedBy(dir) ? FROZEN_INSTALL[packageManagerAt(site, dir)] : 'npm install',
    ...(dir === site.dir ? {} : { 'working-directory': portablePath(site.top, dir) || '.' }),
  }));
}

/** `checkout` and `setup` are further inputs for those two actions. */
export function setUpSteps(facts: WorkflowFacts, checkout: object = {}, setup: object = {}) {
  const { site, nodeMajor } = facts;
  const versionFile = site.folders
    .flatMap((folder) => ['.nvmrc', '.node-version'].map((name) => path.join(folder, name)))
    .find(fs.existsSync);
  const node = versionFile
    ? { 'node-version-file': portablePath(site.top, versionFile) }
    : { 'node-version': nodeMajor };
  const installs = installSteps(facts);
  const bun = installs.some(({ run }) => run === FROZEN_INSTALL.bun)
    ? [{ uses: 'oven-sh/setup-bun@v2' }]
    : [];
  return [
    { uses: 'actions/checkout@v6', with: { ...checkout, 'persist-credentials': false } },
    { uses: 'actions/setup-node@v6', with: { ...node, ...setup } },
    ...bun,
    ...installs,
  ];
}
