// The GitHub workflow that takes answers from a pull request's comments.
import { OPENING } from '../answers/text.js';
import { GATE, PUSH_TOKEN } from '../github/names.js';
import { CLI, setUpSteps, type WorkflowFacts } from './workflow-set-up.js';

export const APPROVAL_ABOUT = `Keeps one comment on each pull request, and commits the answers that someone with write access pastes there.
GitHub runs this file from the default branch, so it works once it is merged. Its token can write, so never let it
check out or run a pull request's code.`;

export function approvalWorkflow(facts: WorkflowFacts) {
  const pull =
    'github.event.issue.number || inputs.pull || github.event.workflow_run.pull_requests[0].number';
  const setUp = setUpSteps(
    facts,
    { ref: '${{ github.event.repository.default_branch }}' },
    { 'package-manager-cache': false },
  );
  return {
    name: 'Approve',
    on: {
      workflow_run: { workflows: [GATE.workflow], types: ['completed'] },
      issue_comment: { types: ['created'] },
      workflow_dispatch: {
        inputs: {
          pull: { description: "The pull request's number.", required: true, type: 'string' },
        },
      },
    },
    permissions: {},
    jobs: {
      approve: {
        if: `inputs.pull || github.event.workflow_run.event == 'pull_request' || (github.event.issue.pull_request && contains(github.event.comment.body, '${OPENING}'))`,
        'runs-on': 'ubuntu-latest',
        'timeout-minutes': 30,
        concurrency: `verify-approve-\${{ ${pull} || github.event.workflow_run.head_sha }}`,
        permissions: {
          actions: 'write',
          contents: 'write',
          issues: 'write',
          'pull-requests': 'write',
          statuses: 'write',
        },
        steps: [
          // Yarn 1 and later Yarns have no such flag in common.
          ...setUp.map((step) =>
            'run' in step && !step.run.includes('yarn')
              ? { ...step, run: `${step.run} --ignore-scripts` }
              : step,
          ),
          {
            name: 'Record the answers, and update the comment',
            run: `${CLI} github`,
            env: {
              GITHUB_TOKEN: '${{ github.token }}',
              [PUSH_TOKEN]: `\${{ secrets.${PUSH_TOKEN} }}`,
            },
          },
        ],
      },
    },
  };
}
