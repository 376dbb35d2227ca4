/** A run in a few numbers, as `endRun` and the summary file give it. */
export interface RunSummary {
  runId: string;
  runStartedAt: string;
  /** The run's ledger file. */
  reportPath: string;
  /** Rows, counting only each scenario's last attempt. */
  total: number;
  /** Automatic passes, and P and N verdicts. */
  passed: number;
  /** Automatic failures, and I verdicts. */
  failed: number;
  /** Verdicts that a person or an agent gave in this run. */
  humanVerdicts: number;
  outcome: 'passed' | 'failed' | 'could-not-run' | 'incomplete' | 'interrupted';
  /** The one that `cabinet-verify run` gives for this outcome. */
  exitCode: number;
}
