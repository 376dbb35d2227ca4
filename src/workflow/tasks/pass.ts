import type { Run } from '../../run/run.js';
import type { Agenda } from './agenda.js';
import type { Progress } from './checkpoint.js';
import type { Execute, VerificationMode } from './types.js';

/** What the tasks of one pass down a list share. */
export interface Pass {
  run: Run;
  agenda: Agenda;
  progress: Progress;
  /** The repository's root. */
  root: string;
  /** Where commands run. */
  cwd: string;
  /** For tasks with no `run:` of their own. */
  execute: string | Execute | undefined;
  timeoutMs: number;
  /** How often a task's command may run before a failure goes to the reviewer. */
  attempts: number;
  skipCritique: boolean;
  mode(): VerificationMode;
  /** Writes the checkpoint. */
  save(): void;
}
