export { CheckpointManager } from '../../workflow/tasks/checkpoint.js';
export type {
  Checkpoint,
  DetectionStats,
  Execute,
  ExecuteContext,
  FileChange,
  Metrics,
  Task,
  TaskError,
  TaskResult,
} from '../../workflow/tasks/types.js';
export { UserAction, VerificationMode } from '../../workflow/tasks/types.js';
export { RollbackManager } from './rollback-manager.js';
export { IterativeVerifier, type VerifierOptions } from './verifier.js';
