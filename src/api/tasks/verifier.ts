import fs from 'node:fs';
import path from 'node:path';
import { findProjectDir } from '../../config/project-dir.js';
import { loadSettings } from '../../config/settings.js';
import type { Stop } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { type Host, hostOf } from '../../core/host.js';
import { loadHistory } from '../../ledger/load.js';
import { executeRun } from '../../run/execute-run.js';
import type { Outcome } from '../../run/outcome.js';
import { Run } from '../../run/run.js';
import { requireVisibleProject } from '../../system/changes.js';
import { whenAborted } from '../../system/waiting.js';
import { Agenda, publicTask } from '../../workflow/tasks/agenda.js';
import {
  newProgress,
  type Progress,
  readProgress,
  writeProgress,
} from '../../workflow/tasks/checkpoint.js';
import { validate, workThrough } from '../../workflow/tasks/loop.js';
import { metricsOf } from '../../workflow/tasks/metrics.js';
import { readMode, writeMode } from '../../workflow/tasks/mode.js';
import type { Pass } from '../../workflow/tasks/pass.js';
import type { Halt } from '../../workflow/tasks/turn.js';
import type {
  DetectionStats,
  Execute,
  Metrics,
  Task,
  TaskResult,
  VerificationMode,
} from '../../workflow/tasks/types.js';
import { showEnding } from '../../workflow/tasks/views.js';

export interface VerifierOptions {
  /** Carries out the tasks that have no `run:` of their own: a function, or a shell line. */
  execute?: Execute | string;
  /** For one attempt at a task. An hour by default. */
  timeoutMs?: number;
  /**
   * How often a task may run, each time with the errors of the time before, until a failure is
   * reviewed. Default: 1.
   */
  attempts?: number;
  skipCritique?: boolean;
  /** Stops the run, and keeps the checkpoint. */
  signal?: AbortSignal;
}

const HOUR_MS = 60 * 60_000;
/** Time for a stopped task's processes to end, and for a snapshot of what they left. */
const GRACE_MS = 20_000;

/** The command's signal gives a `Stop` as its reason. A program's may give anything. */
function asStops(signal: AbortSignal = new AbortController().signal): AbortSignal {
  const stops = new AbortController();
  const stop = (): Stop =>
    /^(SIG|no-terminal|fault)/.test(signal.reason?.cause)
      ? signal.reason
      : { cause: 'aborted', message: 'Told to stop.' };
  void whenAborted(signal).then(() => stops.abort(stop()));
  return stops.signal;
}

/** Runs a task list one task at a time, with a review after each. */
export class IterativeVerifier {
  /** How the latest `executeTasks` ended, with the exit code that the command gives for it. */
  outcome: Outcome | undefined;
  private readonly projectDir: string;
  private readonly tasksFile: string;
  /** Held for the length of a run, so that a task cannot switch its own review off. */
  private mode: VerificationMode = 'enabled';

  /** `tasksFile` is absolute, or relative to `projectRoot`. */
  constructor(
    projectRoot: string,
    tasksFile: string,
    private readonly options: VerifierOptions = {},
  ) {
    this.projectDir = findProjectDir(projectRoot);
    this.tasksFile = realFolderPath(path.resolve(projectRoot, tasksFile));
  }

  /**
   * Checks the repository, the checkpoint and the list. Gives the open tasks, in the order in which
   * they would run.
   */
  async initialize(): Promise<Task[]> {
    requireVisibleProject(this.projectDir);
    const agenda = new Agenda(this.projectDir, this.tasksFile);
    const progress = this.progressFor(agenda);
    const statusOf = (id: string) => (id === progress.current?.taskId ? 'in_progress' : 'pending');
    return agenda.plan(progress).runnable.map((task) => publicTask(task, statusOf(task.id)));
  }

  /**
   * Runs the given tasks, or else the list's, resuming from the checkpoint. Rejects if it could not
   * run.
   */
  async executeTasks(tasks?: readonly Task[]): Promise<TaskResult[]> {
    const root = requireVisibleProject(this.projectDir);
    const host: Host = Object.assign(hostOf(process), {
      cwd: this.projectDir,
      env: { ...process.env },
    });
    const run = await Run.open(loadSettings(host), host);
    const results: TaskResult[] = [];
    let pass: Pass | undefined;
    let halt: Halt | undefined;
    const work = async () => {
      if (run.nested)
        throw new UserError('A task or gate cannot start `tasks run` in its own project.');
      pass = this.passFor(run, root, new Agenda(this.projectDir, this.tasksFile, tasks));
      // A task that is under way may have broken its own list, and must still reach its review.
      if (!pass.progress.current && tasks?.length !== 0) {
        for (const notice of pass.agenda.notices()) run.terminal.warn(notice);
        validate(pass);
      }
      run.begin({ command: 'tasks' });
      const ended = await workThrough(pass, results);
      halt = ended.halt;
      return ended.tally;
    };
    const { outcome, exitCode, stop } = await executeRun(run, work, {
      interrupt: asStops(this.options.signal),
      graceMs: GRACE_MS,
    });
    this.outcome = { outcome, exitCode };
    if (outcome === 'could-not-run') throw new UserError(stop?.message);
    if (pass) showEnding(pass, this.outcome, stop?.message ?? halt?.message);
    return results;
  }

  getMetrics(): Metrics {
    return metricsOf(loadHistory(this.projectDir));
  }

  /** With no data, `catchRate` and `timeToDetection` are NaN. */
  getDetectionStats(): DetectionStats &
    Record<'errorsCaught' | 'catchRate' | 'timeToDetection', number> {
    const { errorsEscaped, catchRate, timeToDetection, ...rest } = this.getMetrics();
    return {
      ...rest,
      catchRate: catchRate ?? Number.NaN,
      timeToDetection: timeToDetection ?? Number.NaN,
    };
  }

  /** Remembered for later runs too. */
  setMode(mode: VerificationMode): void {
    writeMode(this.projectDir, mode);
    this.mode = mode;
  }

  private progressFor(agenda: Agenda): Progress {
    const saved = readProgress(this.projectDir);
    if (saved?.tasksFile === agenda.name) return saved;
    if (!saved?.current) return newProgress(agenda.name);
    throw new UserError(
      `${saved.current.taskId} of ${saved.tasksFile} is still under way. Settle it first: \`cabinet-verify tasks run\`, with no file, resumes it.`,
    );
  }

  private passFor(run: Run, root: string, agenda: Agenda): Pass {
    const { execute, timeoutMs = HOUR_MS, attempts = 1, skipCritique = false } = this.options;
    const progress = this.progressFor(agenda);
    this.mode = readMode(this.projectDir);
    const save = () => writeProgress(this.projectDir, progress);
    const cwd = agenda.name.startsWith('../') ? root : this.projectDir;
    return {
      run,
      agenda,
      progress,
      root,
      cwd,
      execute,
      timeoutMs,
      attempts,
      skipCritique,
      mode: () => this.mode,
      save,
    };
  }
}

/** The project folder has its links resolved, and the list's name is relative to it. */
function realFolderPath(file: string): string {
  const folder = path.dirname(file);
  return fs.existsSync(folder)
    ? path.join(fs.realpathSync.native(folder), path.basename(file))
    : file;
}
