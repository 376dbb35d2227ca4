import { randomInt } from 'node:crypto';
import { UserError } from '../../core/errors.js';
import { listSome, plural } from '../../core/text.js';
import { decideOutcome, type Tally } from '../../run/outcome.js';
import type { Run } from '../../run/run.js';
import { Changes, requireVisibleProject } from '../../system/changes.js';
import { tryGit } from '../../system/git.js';
import { pathsToCreate } from '../task-list/title-paths.js';
import { browserChecks } from './browser.js';
import {
  type Check,
  type CheckResult,
  fail,
  type GateResult,
  type RoundSoFar,
  redactResult,
} from './check.js';
import { type GateContext, type GateTask, rowOf } from './context.js';
import type { Claim, Unread } from './criteria/claims.js';
import { checkTitlePaths } from './criteria/files.js';
import { answerFromFlow, withScreens } from './criteria/on-screen.js';
import { claimOf, verifyCriterion } from './criteria/verify.js';
import { CLOSING_ID, type Closing } from './done-status.js';
import { knownBaseCheck } from './known-base.js';
import { updateLastFailure } from './last-failure.js';
import { checkGateNames, qualityChecks, resolveType } from './quality-gates.js';
import { reductionsCheck } from './reductions/check.js';
import { regressionChecks } from './regression.js';
import { runChecks } from './run-checks.js';
import { runScript } from './scripts.js';
import { securityChecks } from './security.js';
import { ChecksView } from './view.js';
import { IN_GATE_VARIABLE, Workspace } from './workspace.js';

interface CompletionOptions extends Pick<GateContext, 'answers' | 'waitsFor' | 'repair'> {
  /** With none, everything but the criteria runs on the work tree. */
  task?: GateTask;
  /** Default: the task's type, else feature. */
  type?: string;
  /** What the work is compared with: a branch, a commit, or a snapshot's tree. */
  base?: string;
  seed?: number;
  skipCritique?: boolean;
}

interface Completion {
  results: CheckResult[];
  tally: Tally;
  passed: boolean;
}

/**
 * Throws if the settings or the task's type cannot work. It runs nothing, and the run need not have
 * begun.
 */
export function prepareJob(run: Run, options: CompletionOptions): GateContext {
  const { root } = run.settings.paths;
  if (run.host.env[IN_GATE_VARIABLE] === root)
    throw new UserError(
      "A gate's own command has started the gates again, which would never end. Take that out of the command.",
    );
  requireVisibleProject(root);
  const workspace = Workspace.of(run, options.base);
  checkGateNames(workspace);
  const type = resolveType(workspace, options.type ?? options.task?.type ?? 'feature');
  return { ...options, run, workspace, type, seed: options.seed ?? randomInt(1_000_000) };
}

/**
 * What a task demands beside its criteria: the tasks that it waits for, and the files that its
 * title names.
 */
function taskChecks({ task, workspace, waitsFor = [] }: GateContext): Check[] {
  const paths = pathsToCreate(task?.title ?? '');
  const waiting = () =>
    fail(
      `${task?.id} waits for ${listSome(waitsFor.map(({ id }) => id))}. Complete ${waitsFor.length > 1 ? 'those' : 'that'} first.`,
    );
  return [
    ...(waitsFor.length > 0 ? [{ name: 'openDependencies', run: waiting }] : []),
    ...(paths.length > 0
      ? [{ name: 'titlePaths', run: () => checkTitlePaths(workspace, paths) }]
      : []),
  ].map((check) => ({ ...check, stage: 'criteria', required: true }));
}

async function checkCriterion(context: GateContext, criterion: string, { hasFailed }: RoundSoFar) {
  const claim = claimOf(context.workspace, criterion);
  if (!('why' in claim))
    return verifyCriterion(context.workspace, criterion, { unattended: hasFailed });
  const result =
    (await answerFromFlow(context, criterion, hasFailed)) ??
    (await verifyCriterion(context.workspace, criterion));
  return result.status === 'ask'
    ? withScreens(context, criterion, result, { isAboutUi: claim.kind === 'ui', hasFailed })
    : result;
}

function needsApp(claim: Claim | Unread): boolean {
  return claim.kind === 'all'
    ? claim.parts.some(needsApp)
    : claim.kind === 'walkthrough' || 'why' in claim;
}

function criteriaChecks(context: GateContext): Check[] {
  return (context.task?.criteria ?? []).map((criterion, index) => ({
    stage: 'criteria',
    name: `criterion-${index + 1}`,
    label: criterion,
    required: true,
    isLate: needsApp(claimOf(context.workspace, criterion)),
    run: (round) => checkCriterion(context, criterion, round),
  }));
}

export function tallyOf(results: readonly CheckResult[]): Tally {
  const count = (test: (result: CheckResult) => boolean) => results.filter(test).length;
  return {
    failures: count(({ status }) => status === 'fail'),
    unfinished: count(
      ({ status, required }) => required && (status === 'unanswered' || status === 'not-asked'),
    ),
    finished: count(({ status }) => status === 'pass' || status === 'warn'),
  };
}

/** Runs checks on a run that has begun, and shows them. What it returns is redacted. */
export async function runAndShow(
  context: GateContext,
  checks: Check[],
  regression?: string,
): Promise<CheckResult[]> {
  const { run, workspace } = context;
  const view = new ChecksView(run.terminal, { gates: context.type, regression }, run.redact);
  workspace.onCommand = (name) => view.command(name);
  return (await runChecks(context, checks, view)).map((result) => redactResult(result, run.redact));
}

function laterBaseOf({ base, workspace }: GateContext): string | undefined {
  const { root, projectDir, changes } = workspace;
  // The loop's base is a snapshot, which is no commit.
  if (!base || tryGit(root, ['cat-file', '-t', changes.base]) !== 'commit') return undefined;
  const usual = new Changes(projectDir).base;
  const isLater =
    usual !== changes.base && tryGit(root, ['merge-base', usual, changes.base]) === usual;
  return isLater ? changes.base : undefined;
}

/** The row that `doneStatus` reads. */
function recordClosing(context: GateContext, results: CheckResult[], outcome: string): void {
  const unmet = results
    .filter(({ required, status }) => required && status !== 'pass' && status !== 'skipped')
    .map(({ name, status, detail, waitsOn }) => ({ name, status, detail, waitsOn }));
  const task = context.task && {
    title: context.task.title,
    type: context.task.type,
    criteria: context.task.criteria,
  };
  const data: Closing = {
    taskId: context.task?.id ?? null,
    type: context.type,
    task,
    laterBase: laterBaseOf(context),
    unmet,
  };
  const names = [...new Set(unmet.map(({ name }) => name))].join(', ');
  context.run.ledger.record({
    ...rowOf(context, { name: CLOSING_ID }),
    data,
    description: 'Every required check has passed',
    ...(outcome === 'incomplete'
      ? { verdict: 'human:S', by: 'unanswered' }
      : { verdict: outcome === 'passed' ? 'auto:pass' : 'auto:fail', by: 'auto' }),
    notes: outcome === 'passed' ? null : names ? `Not passed: ${names}` : 'Nothing was checked.',
  });
}

function describeChanges({ files, base }: Changes): string {
  return `${plural(files.length, 'file differs', 'files differ')} from ${base.slice(0, 8)}`;
}

/** Runs the five stages and records them. It marks no task complete. The run must have begun. */
export async function checkCompletion(context: GateContext): Promise<Completion> {
  const { run, workspace } = context;
  run.refresh();
  const { enabled, runOnTaskComplete } = workspace.config.regressionTesting;
  const regression = enabled && runOnTaskComplete ? regressionChecks(context) : undefined;
  const gates = qualityChecks(context);
  const checks = [
    ...taskChecks(context),
    ...criteriaChecks(context),
    ...gates,
    knownBaseCheck(context),
    reductionsCheck(context),
    ...(regression?.checks ?? []),
    ...browserChecks(context, gates),
    ...securityChecks(workspace),
  ];
  run.terminal.text(describeChanges(workspace.changes), { paint: run.terminal.c.dim });
  if (context.task?.criteria.length === 0 && pathsToCreate(context.task.title).length === 0)
    run.terminal.text(`${context.task.id} has no acceptance criteria.`, {
      paint: run.terminal.c.dim,
    });
  const results = await runAndShow(context, checks, regression?.heading);
  const tally = tallyOf(results);
  if (run.stopped.aborted)
    return { results, tally: { ...tally, unfinished: tally.unfinished + 1 }, passed: false };
  const { outcome } = decideOutcome(tally);
  recordClosing(context, results, outcome);
  updateLastFailure(context, results);
  return { results, tally, passed: outcome === 'passed' };
}

/**
 * The `tests` gate by itself, on a run that has begun. Its command runs once for each fingerprint
 * in the run.
 */
export async function checkTests(run: Run, task?: GateTask): Promise<GateResult> {
  const workspace = Workspace.of(run);
  const context: GateContext = { run, workspace, task, type: task?.type ?? 'feature', seed: 0 };
  const check: Check = {
    stage: 'gates',
    name: 'tests',
    required: true,
    run: () => runScript(workspace, 'tests'),
  };
  const result = (await runAndShow(context, [check])).at(-1);
  if (!result) return { status: 'unanswered', detail: 'The tests did not run to their end.' };
  return {
    ...result,
    status: result.status === 'pass' || result.status === 'unanswered' ? result.status : 'fail',
  };
}
