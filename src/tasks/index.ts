export { CheckpointManager } from './checkpoint.js';
export { RollbackManager } from './rollback-manager.js';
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
} from './types.js';
export { UserAction, VerificationMode } from './types.js';
export { IterativeVerifier, type VerifierOptions } from './verifier.js';
