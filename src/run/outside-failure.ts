/** The row, less its notes, of a failure that belongs to no scenario. */
export const OUTSIDE_FAILURE = {
  scenarioFile: '',
  scenarioTitle: 'Cucumber',
  checkId: 'cucumber',
  description: 'a failure outside the scenarios',
  verdict: 'auto:fail',
  by: 'auto',
} as const;
