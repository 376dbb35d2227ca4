export const EXIT = {
  passed: 0,
  failed: 1,
  couldNotRun: 2,
  incomplete: 3,
  sigint: 130,
  sigterm: 143,
} as const;
