import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { type Fact, labelledFact } from '../../core/fact.js';
import type { Answer, Choice } from '../../core/question.js';
import { redactValues } from '../../core/redact.js';
import { plural } from '../../core/text.js';
import { NAME_FIELDS } from '../../ledger/writer.js';
import { writeAtomic } from '../../system/files.js';
import { showFacts } from '../../verdicts/questions/question-view.js';
import type { ListedTask } from '../task-list/task.js';
import { checkpointFile } from '../task-list/under-way.js';
import { Attempts } from './attempts.js';
import { changesOf, changesWithContent } from './changes.js';
import type { Current } from './checkpoint.js';
import type { Pass } from './pass.js';
import {
  DID_NOTHING,
  DO_IT_CHOICES,
  describeAttempt,
  describeChanges,
  describeChecks,
  describeLimits,
  describeTask,
  HALF_DONE_CHOICES,
  reviewChoices,
} from './questions.js';
import { TaskRecords } from './records.js';
import { beyondRollback, undoWork } from './rollback.js';
import { readable } from './snapshot/raw-path.js';
import { Scanner } from './snapshot/scanner.js';
import { diffOf, dropWork, newSnapshotName } from './snapshot/store.js';
import type { TaskResult, UserAction } from './types.js';
import { showRollback } from './views.js';
import { WorkTracker } from './work-tracker.js';

/** Why the pass cannot go on to another task. */
export interface Halt {
  message: string;
  isFailure: boolean;
}

/**
 * One task's turn, from its first attempt to the decision on it. The checkpoint's phase says what
 * comes next.
 */
export class Turn {
  halt: Halt | undefined;
  /** The pass halted because the command did nothing. */
  private wasIdle = false;
  private action: UserAction | undefined;
  /** How often the command has run since the reviewer was last asked. */
  private tries = 0;
  private readonly attempts: Attempts;
  private readonly records: TaskRecords;

  private constructor(
    private readonly pass: Pass,
    private readonly current: Current,
    private readonly tracker: WorkTracker,
  ) {
    this.attempts = new Attempts(pass, current, tracker);
    this.records = new TaskRecords(pass.run, pass.agenda.name, current);
  }

  static begin(pass: Pass, { id, title }: { id: string; title: string }): Turn {
    const tracker = WorkTracker.begin(
      new Scanner(pass.root, pass.run.settings.paths.root),
      newSnapshotName(id),
    );
    const current: Current = {
      ...{
        taskId: id,
        title,
        snapshot: tracker.name,
        phase: 'starting',
        working: false,
        attempt: 0,
        revisions: [],
      },
      ...{
        startedAt: new Date().toISOString(),
        durationMs: 0,
        output: '',
        findings: [],
        boxes: [],
      },
    };
    pass.progress.current = current;
    pass.save();
    return new Turn(pass, current, tracker);
  }

  static resume(pass: Pass, current: Current): Turn {
    const projectDir = pass.run.settings.paths.root;
    const tracker = WorkTracker.load(new Scanner(pass.root, projectDir), current.snapshot);
    if (!tracker) {
      throw new UserError(
        `This repository no longer has the snapshot of ${current.taskId}, so its changes cannot be told from others. Nothing was changed. Look them over with \`git status\`, then move ${checkpointFile(projectDir)} away to start at the first open task.`,
      );
    }
    const turn = new Turn(pass, current, tracker);
    turn.attempts.recover();
    // The code may have changed since the checks ran. With nobody to ask, a failed or idle command
    // gets another try.
    const { commandFailed, didNothing } = turn.attempts;
    if (current.phase === 'review')
      current.phase =
        pass.mode() === 'disabled' && (commandFailed || didNothing) ? 'starting' : 'checking';
    return turn;
  }

  async take(): Promise<void> {
    const steps: Record<Current['phase'], () => unknown> = {
      starting: () => this.start(),
      running: () => this.offerHalfDone(),
      checking: () => this.check(),
      review: () =>
        this.pass.mode() === 'enabled' || this.attempts.isForPerson
          ? this.review()
          : this.decideAlone(),
      completing: () => this.complete(),
      undoing: () => this.undo(),
      restarting: () => this.restart(),
    };
    while (this.pass.progress.current && !this.halt && !this.pass.run.stopped.aborted)
      await steps[this.current.phase]();
  }

  result(): TaskResult {
    const { current, pass } = this;
    const { name, commit, work } = this.tracker;
    return {
      taskId: current.taskId,
      action: this.action,
      success: current.phase !== 'running' && this.attempts.succeeded && !this.wasIdle,
      changes: changesWithContent(pass.root, work),
      errors: current.findings.map(({ message, severity }) => ({ message, severity })),
      duration: current.durationMs,
      output: current.output,
      snapshot: { projectRoot: pass.run.settings.paths.root, name, commit },
    };
  }

  private enter(phase: Current['phase']): void {
    this.current.phase = phase;
    this.pass.save();
  }

  private end(list: 'completedTasks' | 'failedTasks' | 'skippedTasks', action: UserAction): void {
    const { progress } = this.pass;
    progress[list] = [...new Set([...progress[list], this.current.taskId])];
    progress.current = null;
    this.action = action;
    this.pass.save();
  }

  private say(mark: string, text: string): void {
    this.pass.run.terminal.text(this.pass.run.redact(`${this.current.taskId} ${text}`), {
      lead: `  ${mark} `,
    });
  }

  private async start(): Promise<void> {
    this.tries++;
    let choice: string | undefined;
    await this.attempts.run(async (task: ListedTask) => {
      const description = `${task.title}: do this task now, and say when it is done.`;
      await this.ask(description, describeTask(task, this.current), DO_IT_CHOICES, (answer) => {
        choice = answer.choice;
      });
      return choice === 'done';
    });
    if (choice === 'skip') this.skip();
    else if (this.halt) this.enter('starting');
  }

  private async check(): Promise<void> {
    await this.attempts.check();
    if (this.pass.run.stopped.aborted) return;
    this.records.checked(this.attempts.succeeded);
    const { attempts } = this.pass;
    const triesAgain =
      this.attempts.hasErrors &&
      this.tries > 0 &&
      this.tries < attempts &&
      !this.attempts.isForPerson;
    if (triesAgain)
      this.say(
        '↻',
        `failed, and runs again with its errors (attempt ${this.tries + 1} of ${attempts}).`,
      );
    else this.tries = 0;
    this.enter(triesAgain ? 'starting' : 'review');
  }

  private changes(): Fact[] {
    const { work } = this.tracker;
    return describeChanges(changesOf(work), work.shared.map(readable));
  }

  private summary(): Fact[] {
    const { succeeded, didNothing } = this.attempts;
    const doubt = labelledFact('Warning', succeeded && didNothing ? [DID_NOTHING] : []);
    return describeAttempt(this.current, succeeded, [...this.changes(), ...doubt]);
  }

  private async ask(
    description: string,
    facts: Fact[],
    choices: Choice[],
    onAnswer: (answer: Answer) => void,
  ) {
    const { pass, tracker } = this;
    const diff = path.join(pass.run.settings.paths.reports, 'tasks', `${tracker.name}.diff`);
    const hasChanges = changesOf(tracker.work).length > 0;
    if (hasChanges) writeAtomic(diff, pass.run.redact(diffOf(pass.root, tracker.commit)));
    const question = {
      description,
      choices,
      facts: [...facts, ...describeLimits(beyondRollback(pass.root, tracker.work))],
      files: hasChanges ? [{ name: path.basename(diff), path: diff }] : [],
    };
    const reply = await this.records.ask(question, {
      succeeded: this.attempts.succeeded,
      onAnswer,
    });
    if (typeof reply === 'string') this.halt = { message: reply, isFailure: false };
    else if (reply.choice === 'abort') {
      this.action = 'abort';
      this.halt = { message: `Aborted at ${this.current.taskId}.`, isFailure: false };
    }
  }

  private async offerHalfDone(): Promise<void> {
    const description = `${this.current.title}: this task was stopped half way. Keep or undo what it has done?`;
    await this.ask(description, this.changes(), HALF_DONE_CHOICES, ({ choice }) => {
      if (choice !== 'abort') this.enter(choice === 'keep' ? 'starting' : 'restarting');
    });
  }

  private review(): Promise<void> {
    const { current, attempts, pass } = this;
    const facts = [...this.summary(), ...describeChecks(attempts.checked.results)];
    return this.ask(
      current.title,
      facts,
      reviewChoices(attempts.succeeded),
      ({ choice, notes }) => {
        if (choice === 'continue') {
          pass.run.refresh();
          const isAsChecked = pass.run.ledger.code.fingerprint === attempts.checkedCode;
          if (!isAsChecked)
            this.say(
              '!',
              'is checked again, because the code changed while the question was open.',
            );
          this.enter(isAsChecked ? 'completing' : 'checking');
        } else if (choice === 'revise') {
          current.revisions.push(notes ?? '');
          this.enter('starting');
        } else if (choice === 'rollback') this.enter('undoing');
        else if (choice === 'skip') this.skip();
      },
    );
  }

  private decideAlone(): void {
    const { terminal, redact } = this.pass.run;
    terminal.line();
    showFacts(terminal, redactValues(this.summary(), redact, NAME_FIELDS));
    if (this.attempts.succeeded && this.attempts.didNothing) {
      this.wasIdle = true;
      const message = `${this.current.taskId} was not accepted, because its command changed nothing. Give it a criterion that holds, or run \`cabinet-verify tasks mode enabled\` and accept it yourself.`;
      this.halt = { message, isFailure: false };
      return;
    }
    if (this.attempts.succeeded) {
      this.records.continuedUnreviewed();
      this.enter('completing');
      return;
    }
    const message = `${this.current.taskId} did not succeed, and its changes are still in place. To revise, undo or skip it, run \`cabinet-verify tasks mode enabled\` first.`;
    this.halt = { message, isFailure: this.attempts.hasErrors };
  }

  private complete(): void {
    const { pass, current } = this;
    pass.agenda.tick(current.taskId);
    this.end('completedTasks', 'continue');
    dropWork(pass.root, current.snapshot);
    this.say('✓', 'is complete.');
  }

  private skip(): void {
    const count = changesOf(this.tracker.work).length;
    this.pass.agenda.resetBoxes([[this.current.taskId, false]]);
    this.end('skippedTasks', 'skip');
    const fate = `Its changes to ${plural(count, 'file')} stay in the work tree, and later tasks build on them.`;
    this.say('-', `stays open. ${count > 0 ? fate : 'It changed no file.'}`);
  }

  /** Halts the pass if some of the task's work is still there. */
  private undoChanges({ isFailure }: Pick<Halt, 'isFailure'>): void {
    const { taskId } = this.current;
    this.pass.agenda.resetBoxes([[taskId, false]]);
    const report = undoWork(this.tracker);
    showRollback(this.pass.run.terminal, report);
    if (report.refusals.length > 0)
      this.halt = {
        message: `${taskId} is undone only in part. Look at the files named above.`,
        isFailure,
      };
  }

  private undo(): void {
    this.say('✗', 'is marked failed.');
    this.undoChanges({ isFailure: true });
    this.end('failedTasks', 'rollback');
  }

  /** What was undone keeps its snapshot, and the task starts again with a new one. */
  private restart(): void {
    const { pass, current } = this;
    this.undoChanges({ isFailure: false });
    this.tracker.startOver(newSnapshotName(current.taskId));
    Object.assign(current, { snapshot: this.tracker.name, phase: 'starting' });
    pass.save();
  }
}
