export type Loader = 'tsx' | 'ts-node';

/**
 * Holds a `WorkerLaunch` as JSON. A variable is all that Cucumber hands to the code that it loads.
 */
export const WORKER_VARIABLE = 'CABINET_VERIFY_WORKER';

/** What a worker needs before it can reach the run. */
export interface WorkerLaunch {
  address: string;
  /** The run's process. */
  pid: number;
  projectDir: string;
  loader: Loader;
  stepTimeoutMs: number;
  /** Standard output is kept for the command's own result. */
  logsToStderr?: boolean;
}
