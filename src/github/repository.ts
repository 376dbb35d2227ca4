// What the approval loop reads from GitHub, and what it does there.
import * as z from 'zod';
import { type Api, ifMissing } from './api.js';
import { BOT, GATE } from './names.js';

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const userSchema = z.object({ login: z.string(), type: z.string() }).nullable();

const pullSchema = z.object({
  number: z.number(),
  state: z.string(),
  /** Null while GitHub works it out. */
  mergeable: z.boolean().nullish(),
  /** A fork that was deleted is null. */
  head: z.object({ sha, ref: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ repo: z.object({ id: z.number(), default_branch: z.string() }) }),
});

const commentSchema = z.object({
  id: z.number(),
  node_id: z.string(),
  body: z.string().default(''),
  user: userSchema,
  html_url: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  reactions: z.object({ total_count: z.number() }).optional(),
});

const runSchema = z.object({
  id: z.number(),
  event: z.string(),
  status: z.string().nullable(),
  conclusion: z.string().nullable(),
  head_branch: z.string().nullable(),
  head_repository: z.object({ id: z.number() }).nullish(),
  html_url: z.string(),
  run_started_at: z.string().default(''),
});

const artifactSchema = z.object({
  id: z.number(),
  name: z.string(),
  expired: z.boolean(),
  size_in_bytes: z.number(),
});

export type Pull = z.infer<typeof pullSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type GateRun = z.infer<typeof runSchema>;
export type Artifact = z.infer<typeof artifactSchema>;

/** Our marks on a comment with answers: all were recorded, some were not, or they wait. */
export type Reaction = '+1' | 'confused' | 'eyes';

export function isFork({ head, base }: Pull): boolean {
  return head.repo?.id !== base.repo.id;
}

export class Repository {
  constructor(private readonly api: Api) {}

  pull(number: number): Promise<Pull> {
    return this.api.get(`pulls/${number}`, pullSchema);
  }

  /** The run of a fork's pull request does not name it, so it is found by its branch. */
  openPullsFrom(owner: string, branch: string): Promise<Pull[]> {
    return this.api.list('pulls', pullSchema, {
      query: { state: 'open', head: `${owner}:${branch}` },
    });
  }

  /** Oldest first. */
  comments({ number }: Pull): Promise<Comment[]> {
    return this.api.list(`issues/${number}/comments`, commentSchema);
  }

  async addComment({ number }: Pull, body: string): Promise<void> {
    await this.api.send('POST', `issues/${number}/comments`, { body });
  }

  async editComment({ id }: Comment, body: string): Promise<void> {
    await this.api.send('PATCH', `issues/comments/${id}`, { body });
  }

  async react({ id }: Comment, content: Reaction): Promise<void> {
    await this.api.send('POST', `issues/comments/${id}/reactions`, { content }).catch(ifMissing);
  }

  /** Only we can add our reaction or take it away, so it is the record of what was dealt with. */
  async isDealtWith({ id, reactions }: Comment): Promise<boolean> {
    if (reactions?.total_count === 0) return false;
    const reaction = z.object({ content: z.string(), user: userSchema });
    const all = await this.api.list(`issues/comments/${id}/reactions`, reaction).catch(ifMissing);
    return (
      all?.some(({ content, user }) => user?.login === BOT.login && content !== 'eyes') ?? true
    );
  }

  /** `updated_at` can also move with no edit, and only GraphQL tells the two apart. */
  async wasEdited({ node_id: id, created_at, updated_at }: Comment): Promise<boolean> {
    if (updated_at === created_at) return false;
    const { node } = await this.api.query(
      'query ($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }',
      { id },
      z.object({ node: z.object({ lastEditedAt: z.string().nullable() }).nullable() }),
    );
    return node?.lastEditedAt !== null;
  }

  /** GitHub gives the role `maintain` as `write`, and `triage` as `read`. */
  async mayWrite(login: string): Promise<boolean> {
    const route = `collaborators/${encodeURIComponent(login)}/permission`;
    const reply = await this.api.get(route, z.object({ permission: z.string() })).catch(ifMissing);
    return reply?.permission === 'admin' || reply?.permission === 'write';
  }

  /** The gate's latest run on the head commit. A fork can run it on the same commit. */
  async latestRun({ head }: Pull): Promise<GateRun | undefined> {
    const runs = await this.api.list(`actions/workflows/${GATE.file}/runs`, runSchema, {
      field: 'workflow_runs',
      query: { head_sha: head.sha },
    });
    return runs
      .filter(
        (run) =>
          ['pull_request', 'workflow_dispatch'].includes(run.event) &&
          run.head_repository?.id === head.repo?.id &&
          run.head_branch === head.ref &&
          // Such a run has not begun: it waits for somebody to allow it.
          ![run.status, run.conclusion].includes('action_required'),
      )
      .sort((a, b) => a.run_started_at.localeCompare(b.run_started_at) || a.id - b.id)
      .at(-1);
  }

  /** Those that have not expired, newest first. */
  async artifacts(run: GateRun): Promise<Artifact[]> {
    const all = await this.api.list(`actions/runs/${run.id}/artifacts`, artifactSchema, {
      field: 'artifacts',
    });
    return all.filter(({ expired }) => !expired).sort((a, b) => b.id - a.id);
  }

  download({ id }: Artifact): Promise<Response | undefined> {
    return this.api.send('GET', `actions/artifacts/${id}/zip`).catch(ifMissing);
  }

  /** `commit` is what the gate checks out. Empty means the branch's head. */
  async startGate({ number, head }: Pull, commit: string): Promise<void> {
    await this.api.send('POST', `actions/workflows/${GATE.file}/dispatches`, {
      ref: `refs/heads/${head.ref}`,
      inputs: { pull: `${number}`, commit },
    });
  }

  /** The state of the commit status that stands in for the gate's check, if the commit has one. */
  async gateStatus(commit: string): Promise<string | undefined> {
    const status = z.object({ context: z.string(), state: z.string() });
    const newestFirst = await this.api.list(`commits/${commit}/statuses`, status);
    return newestFirst.find(({ context }) => context === GATE.check)?.state;
  }

  async setGateStatus(
    commit: string,
    status: { state: 'pending' | 'success' | 'failure'; description: string; target_url?: string },
  ): Promise<void> {
    await this.api.send('POST', `statuses/${commit}`, { ...status, context: GATE.check });
  }
}
