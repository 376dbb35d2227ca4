import type { Envelope } from '@cucumber/messages';

/**
 * Listens to Cucumber's messages for errors in a scenario's last hook. That hook is ours, and closes the browser context,
 * which rejects any call on the page that nobody awaited. No later hook is left to give such an error a row.
 */
export function watchClosingErrors(onError: (scenario: string, message: string) => void): (envelope: Envelope) => void {
  /** By the id of a pickle, of its test case, or of an attempt at that. */
  const names = new Map<string, string | undefined>();
  /** For each attempt, the error of its latest step or hook. */
  const errors = new Map<string, string | undefined>();
  return ({ pickle, testCase, testCaseStarted, testStepFinished, testCaseFinished }) => {
    if (pickle) names.set(pickle.id, pickle.name);
    if (testCase) names.set(testCase.id, names.get(testCase.pickleId));
    if (testCaseStarted) names.set(testCaseStarted.id, names.get(testCaseStarted.testCaseId));
    if (testStepFinished) {
      const { status, exception, message } = testStepFinished.testStepResult;
      errors.set(testStepFinished.testCaseStartedId, status === 'FAILED' ? (exception?.message ?? message) : undefined);
    }
    if (!testCaseFinished || testCaseFinished.willBeRetried) return;
    const error = errors.get(testCaseFinished.testCaseStartedId);
    if (error) onError(names.get(testCaseFinished.testCaseStartedId) ?? '', error);
  };
}
