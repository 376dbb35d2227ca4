import path from 'node:path';
import { Document, isMap, isPair, isScalar, isSeq, visit } from 'yaml';
import { credentialVariables } from '../config/variables.js';
import { UserError } from '../core/errors.js';
import { OUTPUTS, portablePath } from '../core/project-paths.js';
import { shellWord } from '../core/text.js';
import { APPROVAL_FILE, GATE } from '../github/names.js';
import { SIGNOFF_EVIDENCE } from '../ledger/evidence-store.js';
import { configArgs } from '../scenarios/playwright-suite.js';
import { APPROVAL_ABOUT, approvalWorkflow } from './approval-workflow.js';
import { CLI, setUpSteps, type WorkflowFacts } from './workflow-set-up.js';

export interface CiChoice {
  /** A smoke run, or the gate that passes only on what is signed off. */
  kind: 'smoke' | 'signoff';
  shards: number;
}

/** GitHub's limit on the jobs of a matrix. */
export const MOST_SHARDS = 256;

const JUNIT = `--format junit:${OUTPUTS.reports}/junit.xml`;
const EVEN_AFTER_FAILURE = '${{ !cancelled() }}';
const UPLOAD = 'actions/upload-artifact@v7';
const KEPT = { overwrite: true, 'retention-days': 14 };

const KINDS = {
  smoke: {
    name: 'Verify',
    file: 'verify.yml',
    about:
      'A smoke run: every automatic check runs, and questions for a person are skipped and counted.',
    env: { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' },
    command: `${CLI} run --tags "@free and not @manual"`,
  },
  signoff: {
    name: GATE.workflow,
    file: GATE.file,
    about: `Passes only if every human check is signed off for the screen as it now is. It runs the pull request's code, so\nthose jobs can only read. ${APPROVAL_FILE} takes the answers to open questions from the pull request's comments.`,
    env: { CABINET_VERIFY_SKIP_FRESH_PASSES: '1' },
    command: `${CLI} run --defer --tags "@free and not @manual"`,
  },
};

function uploadStep({ site }: WorkflowFacts, name: string, more: string[] = []) {
  // Traces and downloads stay behind: nothing removes secrets from them, and whoever can read the
  // repository gets its artifacts.
  const folders = [OUTPUTS.reports, OUTPUTS.screenshots, ...more];
  const paths = folders.map(
    (folder) => `${portablePath(site.top, path.join(site.dir, folder))}/\n`,
  );
  return {
    name: 'Keep the ledger, pictures and reports',
    if: EVEN_AFTER_FAILURE,
    uses: UPLOAD,
    with: { name, path: paths.join(''), ...KEPT },
  };
}

function reviewFileSteps() {
  return [
    {
      name: 'Write the review file',
      if: 'failure()',
      run: `${CLI} review --export "$RUNNER_TEMP/${GATE.reviewFile}"`,
    },
    {
      name: 'Keep the review file',
      if: 'failure()',
      uses: UPLOAD,
      with: {
        name: GATE.reviewFile,
        path: `\${{ runner.temp }}/${GATE.reviewFile}`,
        // As it is, so that its link opens on a phone.
        archive: false,
        ...KEPT,
      },
    },
  ];
}

/**
 * The end of a run that a workflow dispatched cannot be relied on to start another workflow. So the
 * run says so itself, in a job that checks nothing out.
 */
const REPORT_BACK = {
  needs: GATE.check,
  if: 'always() && inputs.pull',
  'runs-on': 'ubuntu-latest',
  'timeout-minutes': 5,
  permissions: { actions: 'write' },
  steps: [
    {
      name: 'Have the outcome put on the pull request',
      run: `gh workflow run ${APPROVAL_FILE} --repo "$GITHUB_REPOSITORY" --raw-field "pull=$PULL"`,
      'working-directory': '.',
      env: { GH_TOKEN: '${{ github.token }}', PULL: '${{ inputs.pull }}' },
    },
  ],
};

const GATE_INPUTS = {
  pull: { description: `The pull request. ${APPROVAL_FILE} sets this.`, type: 'string' },
  commit: {
    description: "Its merge commit, to check out in place of the branch's head.",
    type: 'string',
  },
};

/** They run after a failed walkthrough too, so that one review has all the questions. */
function suiteSteps(config: string, shard: string, env: object) {
  const playwright = 'npx --no-install playwright';
  const words = [playwright, 'test', ...configArgs(config).map(shellWord), shard];
  return [
    { if: EVEN_AFTER_FAILURE, run: `${playwright} install --with-deps` },
    { name: 'Run the Playwright tests', if: EVEN_AFTER_FAILURE, run: words.join(' ').trim(), env },
  ];
}

/** Playwright leaves no ledger if it stops before it loads a test, as when its server fails. */
const FAIL_WITH_SHARDS = {
  name: 'Fail if a shard did',
  if: "needs.shard.result != 'success'",
  run: 'exit 1',
};

function jobs({ kind, shards }: CiChoice, facts: WorkflowFacts) {
  const { env, command } = KINDS[kind];
  const secrets = [
    ...facts.roles.flatMap((role) => Object.values(credentialVariables(role))),
    ...facts.variables,
  ];
  const job = { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30 };
  const isGate = kind === 'signoff';
  const setUp = setUpSteps(facts, isGate ? { ref: '${{ inputs.commit }}' } : {});
  const last = isGate ? { 'report-back': REPORT_BACK } : {};
  const walkthroughSteps = (flags: string) => [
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
  const { suite, hasWalkthroughs } = facts;
  const walk = (shard = '') => [
    ...setUp,
    ...(hasWalkthroughs ? walkthroughSteps(shard || JUNIT) : []),
    ...(suite ? suiteSteps(suite, shard, env) : []),
  ];
  const merge = (what: string, folder: string) => ({
    name: `Merge the ${what} into one outcome`,
    run: `${CLI} report merge ${folder} ${JUNIT}`,
  });
  const publish = [
    {
      name: 'Write the HTML report',
      if: EVEN_AFTER_FAILURE,
      run: `${CLI} report html`,
    },
    // The "before" pictures may be from the base branch, which a reviewer's checkout can lack.
    ...(isGate
      ? [uploadStep(facts, GATE.artifact, [SIGNOFF_EVIDENCE]), ...reviewFileSteps()]
      : [uploadStep(facts, `verify-${kind}`)]),
  ];
  const ofBothRunners = suite ? [{ ...merge('runs', '.'), if: EVEN_AFTER_FAILURE }] : [];
  if (shards === 1)
    return { [kind]: { ...job, steps: [...walk(), ...ofBothRunners, ...publish] }, ...last };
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
        ...setUp,
        {
          uses: 'actions/download-artifact@v7',
          with: { pattern: 'shard-*', path: '${{ runner.temp }}/shards' },
        },
        merge('shards', '"$RUNNER_TEMP/shards"'),
        ...(suite ? [FAIL_WITH_SHARDS] : []),
        ...publish,
      ],
    },
    ...last,
  };
}

function asYaml(
  { jobs, ...head }: { jobs: object },
  comment: string,
  { site }: WorkflowFacts,
): string {
  const folder = portablePath(site.top, site.dir);
  const defaults = folder ? { defaults: { run: { 'working-directory': folder } } } : {};
  const document = new Document({ ...head, ...defaults, jobs }, { aliasDuplicateObjects: false });
  document.commentBefore = comment.replace(/^/gm, ' ');
  visit(document, (_key, node, ancestors) => {
    if (isSeq(node)) node.flow = node.items.every(isScalar);
    if (isPair(node) && ancestors.length === 2 && isScalar(node.key))
      node.key.spaceBefore = isMap(node.value);
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/**
 * GitHub Actions workflows, by file name. In the first, the job with the kind's name gives the
 * outcome.
 */
export function workflowTexts(
  choice: CiChoice,
  facts: WorkflowFacts,
  branch: string,
): Record<string, string> {
  if (choice.shards > MOST_SHARDS)
    throw new UserError(
      `--shards: GitHub runs at most ${MOST_SHARDS} jobs in a matrix. Ask for fewer.`,
    );
  const { name, file, about } = KINDS[choice.kind];
  const isGate = choice.kind === 'signoff';
  const workflow = {
    name,
    on: {
      push: { branches: [branch] },
      pull_request: {},
      merge_group: {},
      workflow_dispatch: isGate ? { inputs: GATE_INPUTS } : {},
    },
    permissions: { contents: 'read' },
    jobs: jobs(choice, facts),
  };
  const noApp =
    'The config has no webServer. Add one, start the app in a step, or set the repository variable CABINET_VERIFY_DEV_URL.';
  return {
    [file]: asYaml(workflow, facts.startsApp ? about : `${about}\n${noApp}`, facts),
    ...(isGate ? { [APPROVAL_FILE]: asYaml(approvalWorkflow(facts), APPROVAL_ABOUT, facts) } : {}),
  };
}
