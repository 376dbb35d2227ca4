/** The walkthroughs that `init` writes, with their steps. */
export const STARTER_FILES = [
  'features/first-look.feature',
  'steps/first-look.ts',
  'flows/phone.yaml',
];

/** The base URL that `init` writes when nothing hints at another. */
export const FALLBACK_URL = 'http://localhost:3000';
