import { UserError } from '../../core/errors.js';
import { redactValues } from '../../core/redact.js';
import { listSome } from '../../core/text.js';
import type { ListedTask } from '../task-list/task.js';
import { changesOf } from './changes.js';
import {
  type AttemptProblem,
  type Current,
  HEARTBEAT_MS,
  lastHeartbeat,
  startHeartbeat,
} from './checkpoint.js';
import { checkTask, NOT_CHECKED, setupFailure } from './checks.js';
import { commandFailure, type Execution, execute } from './execute.js';
import type { Pass } from './pass.js';
import { readable } from './snapshot/raw-path.js';
import type { WorkTracker } from './work-tracker.js';

/** A command outlives our death by the time that it gets to end in. */
const LAST_WRITE_MS = HEARTBEAT_MS + 3000;

const isError = ({ severity }: AttemptProblem) => severity === 'error';

/** Runs a task and its checks, and keeps count of which changes to the work tree are theirs. */
export class Attempts {
  checked = NOT_CHECKED;
  /** The fingerprint of the code that was checked. */
  checkedCode = '';

  constructor(
    private readonly pass: Pass,
    private readonly current: Current,
    private readonly tracker: WorkTracker,
  ) {}

  get hasErrors(): boolean {
    return this.current.findings.some(isError);
  }

  get commandFailed(): boolean {
    return this.current.findings.some(
      (finding) => finding.source === 'command' && isError(finding),
    );
  }

  /** The task has no command, so a person carries it out. */
  get isForPerson(): boolean {
    const task = this.readTask();
    return typeof task !== 'string' && !task.run && !this.pass.execute;
  }

  /** The `--exec` command changed nothing, and no criterion shows that nothing needed to change. */
  get didNothing(): boolean {
    const task = this.readTask();
    if (typeof task === 'string' || task.run || typeof this.pass.execute !== 'string') return false;
    const holds = this.checked.results.some(
      ({ name, status }) => name.startsWith('criterion-') && status === 'pass',
    );
    return (
      !holds &&
      changesOf(this.tracker.work).length === 0 &&
      !this.pass.agenda.hasCompletedSubtasks(task.id)
    );
  }

  get succeeded(): boolean {
    return !this.hasErrors && this.checked.passed;
  }

  /**
   * After a crash, what changed while the run was alive is the task's, and anything later is not.
   */
  recover(): void {
    const { pass, current, tracker } = this;
    if (!current.working) return;
    const later = tracker.changedAfter(lastHeartbeat(pass.run.settings.paths.root) + LAST_WRITE_MS);
    const wasListEdited = later.some((file) => readable(file) === pass.agenda.pathFrom(pass.root));
    if (wasListEdited) current.boxes = current.boxes.filter(([id]) => id === current.taskId);
    this.stopWorking(later);
  }

  /**
   * `askPerson` stands in for the command of a task that has none. It gives false if the work is
   * not to be checked.
   */
  async run(askPerson: (task: ListedTask) => Promise<boolean>): Promise<void> {
    const { pass, current } = this;
    const task = this.readTask();
    this.checked = NOT_CHECKED;
    const errors = current.findings.map(({ message, severity, output }) => ({
      message,
      severity,
      ...(output && { output }),
    }));
    const context = {
      attempt: current.attempt + 1,
      revision: current.revisions.at(-1) ?? null,
      revisions: current.revisions,
      errors,
    };
    const fresh = {
      attempt: context.attempt,
      startedAt: new Date().toISOString(),
      durationMs: 0,
      output: '',
      findings: [],
    };
    Object.assign(current, { ...fresh, phase: 'running' } satisfies Partial<Current>);
    await this.asTheTask(async () => {
      const began = performance.now();
      let execution: Execution = { output: '', findings: [] };
      if (typeof task === 'string') execution.findings.push(commandFailure(task));
      else {
        const how = task.run ?? pass.execute;
        if (how)
          execution = await execute(how, {
            run: pass.run,
            task,
            cwd: pass.cwd,
            timeoutMs: pass.timeoutMs,
            context,
          });
        else if (!(await askPerson(task))) return;
      }
      if (pass.run.stopped.aborted) return;
      const durationMs = Math.round(performance.now() - began);
      Object.assign(current, redactValues(execution, pass.run.redact), {
        durationMs,
        phase: 'checking',
      });
      pass.save();
    });
  }

  /** After a command that failed, nobody's time is spent on gates. */
  async check(): Promise<void> {
    const { pass, current } = this;
    const task = this.readTask();
    current.findings = current.findings.filter(({ source }) => source === 'command');
    this.checked =
      typeof task === 'string' ? { ...NOT_CHECKED, findings: [setupFailure(task)] } : NOT_CHECKED;
    if (typeof task !== 'string' && !this.commandFailed) {
      await this.asTheTask(async () => {
        pass.run.onAsk = this.pauseForQuestions();
        this.checked = await checkTask(pass, task, this.tracker.work).finally(() => {
          pass.run.onAsk = undefined;
        });
      });
    }
    pass.run.refresh();
    this.checkedCode = pass.run.ledger.code.fingerprint;
    current.findings.push(...this.checked.findings);
  }

  /**
   * A gate's auto-fix is part of the task's work. What a person edits while a gate asks them
   * something is not.
   */
  private pauseForQuestions(): () => () => void {
    let open = 0;
    return () => {
      if (open++ === 0) this.stopWorking();
      return () => {
        if (--open === 0 && this.pass.run.onAsk && !this.pass.run.stopped.aborted)
          this.startWorking();
      };
    };
  }

  /**
   * The task as the list now has it, or why that cannot be read. A task can break its own list, and
   * must still be undoable.
   */
  private readTask(): ListedTask | string {
    try {
      return this.pass.agenda.find(this.current.taskId);
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  }

  private async asTheTask(work: () => Promise<void>): Promise<void> {
    this.startWorking();
    const stopHeartbeat = startHeartbeat(this.pass.run.settings.paths.root);
    try {
      await work();
    } finally {
      stopHeartbeat();
      this.stopWorking();
    }
  }

  private startWorking(): void {
    this.tracker.resume();
    Object.assign(this.current, { working: true, boxes: this.pass.agenda.boxes() });
    this.pass.save();
  }

  private stopWorking(others: string[] = []): void {
    const { pass, current } = this;
    if (!current.working) return;
    const reset = pass.agenda.resetBoxes(current.boxes);
    if (reset.length > 0)
      pass.run.terminal.warn(
        `Only Continue changes a box. Put back as it was: ${listSome(reset)}.`,
      );
    this.tracker.pause(others);
    Object.assign(current, { working: false, boxes: [] });
    pass.save();
  }
}
