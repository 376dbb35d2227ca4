export const LIMITS = {
  inputFileBytes: 5 * 1024 * 1024,
  responseBytes: 64 * 1024,
  /** Captured output keeps this much of its start and as much of its end. */
  outputEdgeBytes: 64 * 1024,
  yamlDepth: 50,
  /** How many times its own size a YAML file may grow to when its aliases are written out. */
  aliasGrowth: 100,
  includeDepth: 20,
  /** The steps of one flow, with its includes and example rows written out. */
  flowSteps: 50_000,
  /**
   * The steps of one feature file, and their text, with its Backgrounds and example rows written
   * out.
   */
  featureSteps: 200_000,
  featureBytes: 50 * 1024 * 1024,
  /** The longest delay that Node's timers can hold. */
  timerMs: 2 ** 31 - 1,
} as const;
