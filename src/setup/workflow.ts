import fs from 'node:fs';
import path from 'node:path';
import { Document, isMap, isPair, isScalar, isSeq, visit } from 'yaml';
import { credentialVariables } from '../config/variables.js';
import { UserError } from '../core/errors.js';
import { OUTPUTS, portablePath } from '../core/project-paths.js';
import { lockedBy, type PackageManager, packageManagerAt, type Site } from './site.js';

export interface CiChoice {
  /** A smoke run, or the gate that passes only on what is signed off. */
  kind: 'smoke' | 'signoff';
  shards: number;
}

/** GitHub's limit on the jobs of a matrix. */
export const MOST_SHARDS = 256;

export const WORKFLOW_FILES = { smoke: 'verify.yml', signoff: 'verify-signoff.yml' };

/** Never fetches a package of this name: it runs the project's own copy, or fails. */
const CLI = 'npx --no-install cabinet-verify';
const JUNIT = `--format junit:${OUTPUTS.reports}/junit.xml`;
const EVEN_AFTER_FAILURE = '${{ !cancelled() }}';

/** Node 25 and later come without corepack. */
const COREPACK =
  '(command -v corepack || npm install --global --force corepack) && corepack enable';

const FROZEN_INSTALL: Record<PackageManager, string> = {
  npm: 'npm ci',
  pnpm: `${COREPACK} && pnpm install --frozen-lockfile`,
  yarn: `${COREPACK} && yarn install --frozen-lockfile`,
  bun: 'bun install --frozen-lockfile',
};

const KINDS = {
  smoke: {
    name: 'Verify',
    about:
      'A smoke run: every automatic check runs, and questions for a person are skipped and counted.',
    env: { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' },
    command: `${CLI} run --tags "@free and not @manual"`,
  },
  signoff: {
    name: 'Sign-off',
    about:
      'Passes only if every human check is signed off for the screen as it now is. To settle open questions, unpack\nthe artifact, run `cabinet-verify report merge <folder>`, `review` and `signoff`, and commit signoffs/.',
    env: { CABINET_VERIFY_SKIP_FRESH_PASSES: '1' },
    command: `${CLI} run --defer --tags "@free and not @manual"`,
  },
};

interface WorkflowFacts {
  site: Site;
  /** The folder whose package.json depends on us. */
  pinDir: string;
  /** Roles that sign in. */
  roles: string[];
  /** Those that the config file's `${NAME}`s read. */
  variables: string[];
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

function setUpSteps(facts: WorkflowFacts) {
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
    { uses: 'actions/checkout@v6' },
    { uses: 'actions/setup-node@v6', with: node },
    ...bun,
    ...installs,
  ];
}

function uploadStep({ site }: WorkflowFacts, name: string) {
  // Traces and downloads stay behind: nothing removes secrets from them, and whoever can read the
  // repository gets its artifacts.
  const folders = [OUTPUTS.reports, OUTPUTS.screenshots];
  const paths = folders.map(
    (folder) => `${portablePath(site.top, path.join(site.dir, folder))}/\n`,
  );
  return {
    name: 'Keep the ledger, pictures and reports',
    if: EVEN_AFTER_FAILURE,
    uses: 'actions/upload-artifact@v6',
    with: { name, path: paths.join(''), overwrite: true, 'retention-days': 14 },
  };
}

function jobs({ kind, shards }: CiChoice, facts: WorkflowFacts) {
  const { env, command } = KINDS[kind];
  const secrets = [
    ...facts.roles.flatMap((role) => Object.values(credentialVariables(role))),
    ...facts.variables,
  ];
  const job = { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30 };
  const walk = (flags: string) => [
    ...setUpSteps(facts),
    { run: `${CLI} install --browsers --deps` },
    {
      name: 'Run the walkthroughs',
      run: `${command} ${flags}`,
      env: {
        ...env,
        ...(facts.startsApp
          ? {}
          : { CABINET_VERIFY_DEV_URL: '${{ vars.CABINET_VERIFY_DEV_URL }}' }),
        ...Object.fromEntries(secrets.map((name) => [name, `\${{ secrets.${name} }}`])),
      },
    },
  ];
  const publish = [
    {
      name: 'Write the HTML report',
      if: EVEN_AFTER_FAILURE,
      run: `${CLI} report html`,
    },
    uploadStep(facts, `verify-${kind}`),
  ];
  if (shards === 1) return { [kind]: { ...job, steps: [...walk(JUNIT), ...publish] } };
  return {
    shard: {
      ...job,
      strategy: {
        'fail-fast': false,
        matrix: { shard: Array.from({ length: shards }, (_, at) => at + 1) },
      },
      steps: [
        ...walk(`--shard \${{ matrix.shard }}/${shards}`),
        uploadStep(facts, 'shard-${{ matrix.shard }}'),
      ],
    },
    [kind]: {
      needs: 'shard',
      if: EVEN_AFTER_FAILURE,
      ...job,
      steps: [
        ...setUpSteps(facts),
        {
          uses: 'actions/download-artifact@v7',
          with: { pattern: 'shard-*', path: '${{ runner.temp }}/shards' },
        },
        {
          name: 'Merge the shards into one outcome',
          run: `${CLI} report merge "$RUNNER_TEMP/shards" ${JUNIT}`,
        },
        ...publish,
      ],
    },
  };
}

/** A GitHub Actions workflow. Its last job has the kind's name, and gives the outcome. */
export function workflowText(choice: CiChoice, facts: WorkflowFacts, branch: string): string {
  if (choice.shards > MOST_SHARDS)
    throw new UserError(
      `--shards: GitHub runs at most ${MOST_SHARDS} jobs in a matrix. Ask for fewer.`,
    );
  const { name, about } = KINDS[choice.kind];
  const folder = portablePath(facts.site.top, facts.site.dir);
  const document = new Document(
    {
      name,
      on: { push: { branches: [branch] }, pull_request: {}, workflow_dispatch: {} },
      permissions: { contents: 'read' },
      ...(folder ? { defaults: { run: { 'working-directory': folder } } } : {}),
      jobs: jobs(choice, facts),
    },
    { aliasDuplicateObjects: false },
  );
  const noApp =
    'The config has no webServer. Add one, start the app in a step, or set the repository variable CABINET_VERIFY_DEV_URL.';
  document.commentBefore = [about, ...(facts.startsApp ? [] : [noApp])]
    .join('\n')
    .replace(/^/gm, ' ');
  visit(document, (_key, node, ancestors) => {
    if (isSeq(node)) node.flow = node.items.every(isScalar);
    if (isPair(node) && ancestors.length === 2 && isScalar(node.key))
      node.key.spaceBefore = isMap(node.value);
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
