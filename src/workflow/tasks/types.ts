/**
 * `enabled` asks after each task. `disabled` continues by itself after a success and stops at a
 * failure.
 */
export const VerificationMode = { ENABLED: 'enabled', DISABLED: 'disabled' } as const;
export type VerificationMode = (typeof VerificationMode)[keyof typeof VerificationMode];

/** The answers to the completion prompt. */
export const UserAction = {
  CONTINUE: 'continue',
  REVISE: 'revise',
  ROLLBACK: 'rollback',
  SKIP: 'skip',
  ABORT: 'abort',
} as const;
export type UserAction = (typeof UserAction)[keyof typeof UserAction];

export interface Task {
  id: string;
  title: string;
  description: string;
  dependencies: string[];
  status: 'pending' | 'in_progress' | 'completed' | 'failed' | 'skipped';
  /** When the task was read from its list. */
  createdAt: Date;
}

export interface FileChange {
  /** Relative to the repository's root, with `/`. */
  path: string;
  type: 'created' | 'modified' | 'deleted';
  /** Given for UTF-8 files of up to 1 MB. */
  beforeContent?: string;
  afterContent?: string;
}

export interface TaskError {
  message: string;
  /** Only an `error` keeps a task from succeeding. */
  severity: 'error' | 'warning';
  /** What a failed check printed. Given to the next attempt. */
  output?: string;
}

export interface TaskResult {
  /** The command succeeded, and every required check passed. */
  success: boolean;
  changes: FileChange[];
  errors: TaskError[];
  /** How long the last attempt's command ran, in milliseconds. */
  duration: number;
  output: string;
  taskId?: string;
  /** How the review ended. Absent if it did not. */
  action?: UserAction;
  /** Where git holds the states before and after, for an exact rollback. */
  snapshot?: { projectRoot: string; name: string; commit: string };
}

export interface ExecuteContext {
  /** 1, and one more for each time that the task is run again. */
  attempt: number;
  /** The reviewer's latest instructions, and all of them so far. */
  revision: string | null;
  revisions: string[];
  /** What was wrong with the attempt before. */
  errors: TaskError[];
  /** Aborts when the run is stopped or the time is up. */
  signal: AbortSignal;
}

type Reported = Partial<Pick<TaskResult, 'success' | 'errors' | 'output'>>;

/**
 * Carries a task out. To fail it, throw or report errors. Changes are found from the work tree,
 * never reported.
 */
export type Execute = (
  task: Task,
  context: ExecuteContext,
  // biome-ignore lint/suspicious/noConfusingVoidType: a function that returns nothing must fit
) => Promise<Reported | void> | Reported | void;

export interface Checkpoint {
  /** The task that is under way, or else the next one. */
  taskId: string;
  completedTasks: string[];
  /** In the order in which they will run, from `taskId` on. */
  pendingTasks: string[];
}

/** A rate or mean with no data behind it is null. */
export interface DetectionStats {
  totalTasks: number;
  tasksWithErrors: number;
  totalErrors: number;
  /** Percent of tasks with errors. */
  detectionRate: number | null;
  averageErrorsPerTask: number | null;
}

export interface Metrics extends DetectionStats {
  errorsCaught: number;
  /** Found after the task was accepted. */
  errorsEscaped: number;
  /** Percent: caught over caught plus escaped. */
  catchRate: number | null;
  /** Mean minutes from the start of an attempt to the finding of its error. */
  timeToDetection: number | null;
}
