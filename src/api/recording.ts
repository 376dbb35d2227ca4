import * as z from 'zod';
import { type JoinedRun, registry } from '../browser/registry.js';
import { findProjectDir } from '../config/project-dir.js';
import { row02Schema, verdictSchema } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { portablePath } from '../core/project-paths.js';
import type { RunSummary } from '../core/run-summary.js';
import { normalCheckId } from '../core/scenario.js';
import { inferBy } from '../ledger/format-0.2.js';

/** A ledger row. These fields are in every row; newer rows have more. */
export interface VerdictRow {
  runId: string;
  runStartedAt: string;
  gitSha: string;
  scenarioFile: string;
  scenarioTitle: string;
  stepText: string;
  checkId: string;
  pathHash: string;
  acItemId: string | null;
  verdict: 'auto:pass' | 'auto:fail' | 'human:P' | 'human:I' | 'human:S' | 'human:N';
  source: 'auto' | 'human';
  screenshotPath: string | null;
  notes: string | null;
  durationMs: number;
  role: string;
  costUsd: number | null;
}

type VerdictInput = Pick<VerdictRow, 'checkId' | 'stepText' | 'verdict' | 'source' | 'durationMs'> &
  Partial<Pick<VerdictRow, 'screenshotPath' | 'notes' | 'pathHash' | 'acItemId' | 'costUsd'>>;

const inputSchema = row02Schema
  .pick({
    checkId: true,
    stepText: true,
    source: true,
    durationMs: true,
    screenshotPath: true,
    notes: true,
    acItemId: true,
    costUsd: true,
  })
  .extend({ verdict: verdictSchema, pathHash: z.string().nullish() })
  .refine(
    ({ verdict, source }) => verdict.startsWith(source),
    'the verdict must begin with its source',
  );

let script: ReturnType<typeof import('./script-run.js').openScriptRun> | undefined;

export function joinedRun(caller: string): JoinedRun {
  if (registry.run) return registry.run;
  throw new UserError(
    `${caller} needs a run. Call it from a step under \`cabinet-verify run\`, or await startRun() first.`,
  );
}

/**
 * Starts a run for a plain script, and promises its id. Under `cabinet-verify run` it gives that
 * run's id.
 */
export async function startRun(): Promise<string> {
  if (registry.run) return registry.run.runId;
  script ??= import('./script-run.js').then(({ openScriptRun }) => openScriptRun());
  try {
    registry.run = (await script).run;
  } catch (error) {
    script = undefined;
    throw error;
  }
  return registry.run.runId;
}

/**
 * Ends the run that `startRun` began, and sets the process's exit code unless it passed. Under
 * `cabinet-verify run` it ends nothing, and gives the summary so far.
 */
export async function endRun(): Promise<RunSummary> {
  const run = joinedRun('endRun');
  const started = await script;
  if (!started) return run.call('summary');
  script = undefined;
  registry.run = undefined;
  return started.end();
}

/** Names the scenario for the rows that follow. Inside a scenario, the run knows better. */
export function setScenarioContext(file: string, title: string, role = 'unknown'): void {
  registry.context = {
    file: file && portablePath(findProjectDir(process.cwd()), file),
    title,
    role,
  };
}

/** Appends a row. It is on disk when the promise resolves. */
export async function recordVerdict(input: VerdictInput): Promise<void> {
  const checks = joinedRun('recordVerdict').checksFor();
  const parsed = inputSchema.safeParse(input);
  if (!parsed.success) throw new UserError(`recordVerdict: ${z.prettifyError(parsed.error)}`);
  const { source, pathHash, checkId, ...fields } = parsed.data;
  await checks.record({
    ...fields,
    checkId: normalCheckId(checkId),
    description: fields.stepText,
    pathHash: pathHash || undefined,
    by: inferBy(fields),
  });
}
