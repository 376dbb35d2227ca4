// One turn of the approval loop. Whatever event started it, it reads how the pull request stands
// and does what is due. So a turn can be repeated, and makes up for one that was lost.
import { setTimeout as sleep } from 'node:timers/promises';
import { countReceipts, refusalsIn } from '../answers/receipts.js';
import { isUserError, UserError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { ARTIFACT_LIMITS, type GateResults, readArtifact } from './artifact.js';
import { Branch, type Checkout } from './branch.js';
import {
  forkSteps,
  greenSummary,
  MARKER,
  quoted,
  receiptsReply,
  redSummary,
  replyTo,
  waitingSummary,
} from './comments.js';
import { BOT, GATE } from './names.js';
import { type Comment, type GateRun, isFork, type Pull, type Repository } from './repository.js';
import { type SignedOff, type Submission, signOffAnswers } from './sign-off.js';
import { newSubmissions, type Rejection } from './submissions.js';

const POLLS = 30;
const POLL_MS = 2000;

export interface Job {
  repository: Repository;
  /** `owner/name`. */
  name: string;
  checkout: Checkout;
  pushToken?: string;
  /** An empty folder for this turn. */
  folder: string;
  /** What started it: a comment, the gate's end, or the gate's last job, which may still be going. */
  cause: 'comment' | 'gate-ended' | 'gate-ending';
  log(line: string): void;
}

/** Asks until `isDone`, for about a minute. Gives the last answer. */
async function poll<T>(ask: () => Promise<T>, isDone: (answer: T) => boolean): Promise<T> {
  for (let asked = 1; ; asked++) {
    const answer = await ask();
    if (isDone(answer) || asked === POLLS) return answer;
    await sleep(POLL_MS);
  }
}

function commitMessage({ receipts, recorded }: SignedOff): string {
  const sources = [...receipts]
    .filter(([, own]) => own.some(({ result }) => result === 'recorded'))
    .map(([{ login, comment }]) => `Answered by ${login} in ${comment.html_url}\n`);
  return `Record ${plural(recorded.length, 'verdict')} from the pull request\n\n${sources.join('')}`;
}

export class PullRequestTurn {
  private readonly repository: Repository;
  private readonly branch: Branch;
  private comments: Comment[] = [];

  constructor(
    private readonly job: Job,
    private readonly pull: Pull,
  ) {
    this.repository = job.repository;
    this.branch = new Branch(job.checkout, pull);
  }

  async take(): Promise<void> {
    const { repository, pull, job } = this;
    const run = await poll(
      () => repository.latestRun(pull),
      (found) => job.cause !== 'gate-ending' || !found || found.status === 'completed',
    );
    this.comments = await repository.comments(pull);
    const submissions = await this.vetComments(run);
    if (run?.status !== 'completed') {
      const commit = pull.head.sha.slice(0, 7);
      const why = run
        ? `[The gate](${run.html_url}) is running on ${commit}.`
        : `The gate has not run on ${commit}. It cannot start while the branch has conflicts, or until its run is allowed.`;
      return submissions.length > 0 ? this.wait(submissions, why) : undefined;
    }
    // A pass could set off an automatic merge, so it waits for any issue among the answers.
    const holdsBack = run.conclusion === 'success' && submissions.length > 0;
    if (!holdsBack) await this.passOnOutcome(run);
    if (run.conclusion === 'success' && !holdsBack)
      return this.summarize(greenSummary(pull, run), { onlyIfPresent: true });
    await this.settle(run, submissions);
    if (holdsBack && !this.branch.hasMoved()) await this.passOnOutcome(run);
  }

  /** Turns away the answers that cannot count, and gives the others. */
  private async vetComments(run: GateRun | undefined): Promise<Submission[]> {
    const { pull } = this;
    const { accepted, rejected } = await newSubmissions(this.repository, this.comments);
    const obstacle = isFork(pull)
      ? forkSteps(this.job.name, run)
      : pull.head.ref === pull.base.repo.default_branch &&
        'This pull request is from the default branch, and sign-offs are never committed straight to that.';
    await this.reject([
      ...rejected,
      ...(obstacle ? accepted.map(({ comment }) => ({ comment, reason: obstacle })) : []),
    ]);
    return obstacle ? [] : accepted;
  }

  private async settle(run: GateRun, submissions: Submission[]): Promise<void> {
    const { pull, job } = this;
    const artifacts = await this.repository.artifacts(run);
    const artifact = artifacts.find(({ name }) => name === GATE.artifact);
    const runAgain = `[Run the gate again](${run.html_url}).`;
    let results: GateResults;
    try {
      if (artifact && artifact.size_in_bytes > ARTIFACT_LIMITS.bytes)
        throw new UserError("The gate's artifact was refused: it is larger than 2 GB.");
      const download = artifact && (await this.repository.download(artifact));
      if (!download)
        return await this.wait(
          submissions,
          `The gate left no artifact, or it has expired. ${runAgain}`,
        );
      results = await readArtifact(download, job.folder);
    } catch (error) {
      if (isUserError(error)) await this.wait(submissions, `${quoted(error.message)} ${runAgain}`);
      throw error;
    }
    const reviewFile = artifacts.find(({ name }) => name === GATE.reviewFile)?.id;
    const gate = { repository: job.name, pull, run, results, reviewFile };
    const standing = run.conclusion === 'success' ? greenSummary(pull, run) : redSummary(gate);
    if (submissions.length === 0) return this.summarize(standing);

    const pushed = await this.commitAnswers(results, submissions);
    if (!pushed) return this.wait(submissions, 'The branch has a newer commit.');
    const { receipts, recorded, commit } = pushed;
    // The gate comes first: a commit that it has not run on would leave the pull request waiting.
    const fault = commit && (await this.startGate(commit).catch((error: Error) => error));
    for (const [{ comment, login }, own] of receipts) {
      job.log(`From ${login}: ${countReceipts(own)}.`);
      const isWhole = refusalsIn(own).length === 0;
      if (!isWhole) await this.repository.addComment(pull, receiptsReply(comment, own));
      await this.repository.react(comment, isWhole ? '+1' : 'confused');
    }
    if (!commit) return this.summarize(standing);
    const answered = new Set(recorded.map((row) => row.answers));
    const questions = results.questions.filter(({ id }) => !answered.has(id));
    const issues = recorded.filter(({ verdict }) => verdict === 'human:I').length;
    const news = [
      `${commit.slice(0, 7)} records ${plural(recorded.length, 'verdict')}${issues > 0 ? `, with ${plural(issues, 'issue')}` : ''}.`,
      fault
        ? `The gate could not be started: ${quoted(fault.message)} Update the branch from its base, or push to it, to run the gate.`
        : 'The gate is running again.',
    ].join(' ');
    await this.summarize(redSummary({ ...gate, results: { ...results, questions }, news }));
    if (fault) throw fault;
  }

  /** Undefined if the branch has moved meanwhile. There is no commit if no answer was new. */
  private async commitAnswers(
    { questions }: GateResults,
    submissions: Submission[],
  ): Promise<(SignedOff & { commit?: string }) | undefined> {
    const { branch, job } = this;
    try {
      if (branch.hasMoved()) return undefined;
      branch.copySignoffsTo(job.folder);
      const signed = await signOffAnswers(job.folder, questions, submissions);
      if (signed.recorded.length === 0) return signed;
      const commit = branch.commitSignoffsOf(job.folder, commitMessage(signed));
      if (!branch.push(commit, job.pushToken)) return undefined;
      job.log(`Pushed ${commit} to ${this.pull.head.ref}.`);
      return { ...signed, commit };
    } catch (error) {
      if (!isUserError(error)) throw error;
      const reason = `The sign-offs could not be committed: ${quoted(error.message, 600)} Once that is mended, paste the answers again.`;
      await this.reject(submissions.map(({ comment }) => ({ comment, reason })));
      throw error;
    }
  }

  /**
   * A push with the workflow's own token starts no run by itself. A dispatch does, but it gets no
   * merge commit and no check on the pull request. So we name the one, and stand in for the other.
   */
  private async startGate(commit: string): Promise<void> {
    const { repository, pull } = this;
    if (this.job.pushToken) return;
    const { merge } = await poll(
      // Asking for the pull request is what makes GitHub work out the merge.
      async () => ({ now: await repository.pull(pull.number), merge: this.branch.mergeOf(commit) }),
      ({ now, merge }) =>
        merge !== undefined ||
        (now.head.sha === commit ? now.mergeable === false : now.head.sha !== pull.head.sha),
    );
    // The newer push has started a run of its own.
    if (new Branch(this.job.checkout, { ...pull, head: { ...pull.head, sha: commit } }).hasMoved())
      return;
    await repository.startGate(pull, merge ?? '');
    await repository.setGateStatus(commit, {
      state: 'pending',
      description: 'The gate is running.',
    });
  }

  private async passOnOutcome({ conclusion, html_url }: GateRun): Promise<void> {
    const { sha } = this.pull.head;
    const state = conclusion === 'success' ? 'success' : 'failure';
    const before = await this.repository.gateStatus(sha);
    if (before === undefined || before === state) return;
    const description =
      state === 'success' ? 'Every screen is signed off.' : 'The gate did not pass.';
    await this.repository.setGateStatus(sha, { state, description, target_url: html_url });
  }

  private async reject(rejections: readonly Rejection[]): Promise<void> {
    const told = new Set<string>();
    for (const { comment, reason } of rejections) {
      this.job.log(`Refused ${comment.html_url}. ${reason}`);
      // A flood of comments gets no flood of replies.
      const reply = `${comment.user?.login} ${reason}`;
      if (!told.has(reply))
        await this.repository.addComment(
          this.pull,
          replyTo(comment, 'nothing was recorded.', reason),
        );
      told.add(reply);
      await this.repository.react(comment, 'confused');
    }
  }

  /** The answers stay as they are, for the turn that follows the gate's next run. */
  private async wait(submissions: readonly Submission[], why: string): Promise<void> {
    this.job.log(why);
    for (const { comment } of submissions) await this.repository.react(comment, 'eyes');
    await this.summarize(
      waitingSummary(
        why,
        submissions.map(({ login }) => login),
      ),
    );
  }

  private async summarize(body: string, { onlyIfPresent = false } = {}): Promise<void> {
    const ours = this.comments.find(
      (comment) => comment.user?.login === BOT.login && comment.body.startsWith(MARKER),
    );
    if (ours && ours.body !== body) await this.repository.editComment(ours, body);
    if (!ours && !onlyIfPresent) await this.repository.addComment(this.pull, body);
  }
}
