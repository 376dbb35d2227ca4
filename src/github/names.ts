// The names that the two workflows and the `github` command must agree on.

export const GATE = {
  workflow: 'Sign-off',
  file: 'verify-signoff.yml',
  /** The job that gives the outcome, and so the name of the required check. */
  check: 'signoff',
  artifact: 'verify-signoff',
  reviewFile: 'verify-review.html',
} as const;

export const APPROVAL_FILE = 'verify-approve.yml';

/** A secret that is optional. A push with this token starts every workflow, as a person's does. */
export const PUSH_TOKEN = 'CABINET_VERIFY_PUSH_TOKEN';

/** Whoever acts with a workflow's own token. No user can have a login with brackets. */
export const BOT = {
  login: 'github-actions[bot]',
  email: '41898282+github-actions[bot]@users.noreply.github.com',
} as const;
