// From the event that started the approval workflow to the pull requests that it is about.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { findProjectDir, workTreeRoot } from '../config/project-dir.js';
import { UserError } from '../core/errors.js';
import type { Host } from '../core/host.js';
import { readJsonIfValid, remove } from '../system/files.js';
import { projectPrefix } from '../system/own-files.js';
import { Api } from './api.js';
import { APPROVAL_FILE, PUSH_TOKEN } from './names.js';
import { type Job, PullRequestTurn } from './pull-request.js';
import { type Pull, Repository } from './repository.js';

const WHERE = `This command is for the workflow ${APPROVAL_FILE}, which \`cabinet-verify init --ci signoff\` writes.`;

/** The three that run the default branch's code. On any other, a pull request's code could be here. */
const eventSchema = z.discriminatedUnion('name', [
  z.object({
    name: z.literal('issue_comment'),
    issue: z.object({ number: z.number(), pull_request: z.unknown().optional() }),
  }),
  z.object({
    name: z.literal('workflow_run'),
    workflow_run: z.object({
      head_branch: z.string(),
      head_repository: z.object({ owner: z.object({ login: z.string() }) }).nullable(),
    }),
  }),
  z.object({
    name: z.literal('workflow_dispatch'),
    inputs: z.object({ pull: z.coerce.number().int().positive() }),
  }),
]);

const CAUSES = {
  issue_comment: 'comment',
  workflow_run: 'gate-ended',
  workflow_dispatch: 'gate-ending',
} as const;

async function pullsOf(
  event: z.infer<typeof eventSchema>,
  repository: Repository,
): Promise<Pull[]> {
  if (event.name === 'workflow_dispatch') return [await repository.pull(event.inputs.pull)];
  if (event.name === 'issue_comment')
    return event.issue.pull_request ? [await repository.pull(event.issue.number)] : [];
  const { head_repository: source, head_branch: branch } = event.workflow_run;
  return source ? repository.openPullsFrom(source.owner.login, branch) : [];
}

/** Does what is due on the pull requests that a workflow's event is about. */
export async function handleEvent({ cwd, env }: Host, log: Job['log']): Promise<void> {
  const variable = (name: string) => {
    if (!env[name]) throw new UserError(`${name} is not set. ${WHERE}`);
    return env[name];
  };
  const eventName = variable('GITHUB_EVENT_NAME');
  const payload = readJsonIfValid(variable('GITHUB_EVENT_PATH'));
  const event = eventSchema.safeParse({ ...(payload as object), name: eventName }).data;
  if (!event)
    throw new UserError(
      `This ${eventName} event is no comment, no end of a run, and no dispatch with a pull request's number. ${WHERE}`,
    );
  const [name, token] = [variable('GITHUB_REPOSITORY'), variable('GITHUB_TOKEN')];
  const apiUrl = variable('GITHUB_API_URL');
  const urls = {
    repository: `${apiUrl}/repos/${name}`,
    graphql: env.GITHUB_GRAPHQL_URL ?? `${apiUrl}/graphql`,
  };
  const repository = new Repository(new Api(urls, token));
  const projectDir = findProjectDir(cwd);
  const root = workTreeRoot(projectDir);
  const prefix = projectPrefix(root, projectDir);
  const checkout = { root, prefix, token, serverUrl: variable('GITHUB_SERVER_URL') };
  const pushToken = env[PUSH_TOKEN] || undefined;

  const pulls = (await pullsOf(event, repository)).filter(({ state }) => state === 'open');
  if (pulls.length === 0) log('The event is about no open pull request.');
  for (const pull of pulls) {
    log(`Pull request ${pull.number}, at ${pull.head.sha}.`);
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-'));
    const job = { repository, name, checkout, pushToken, folder, cause: CAUSES[event.name], log };
    await new PullRequestTurn(job, pull).take().finally(() => remove(folder));
  }
}
