export const LIMITS = {
  inputFileBytes: 5 * 1024 * 1024,
  responseBytes: 64 * 1024,
  /** Captured output keeps this much of its start and as much of its end. */
  outputEdgeBytes: 64 * 1024,
  yamlDepth: 50,
  includeDepth: 20,
  /** The longest delay that Node's timers can hold. */
  timerMs: 2 ** 31 - 1,
} as const;
