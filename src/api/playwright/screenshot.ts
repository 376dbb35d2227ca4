// `toHaveScreenshot`, as a question.
import path from 'node:path';
import type { Snapshot } from '../../browser/protocol.js';
import { UserError } from '../../core/errors.js';
import { questionId } from '../../scenarios/flows/check-ids.js';
import { whenAborted } from '../../system/waiting.js';
import { isLocator, isPage } from './ask-options.js';
import { withStyles } from './page-styles.js';
import { readScreenshotOptions } from './screenshot-options.js';
import { compareWithSnapshot, snapshotFile } from './snapshot.js';
import type { TestAttempt } from './test-attempt.js';

export interface MatcherState {
  isNot: boolean;
  /** The timeout of `expect`. */
  timeout: number;
}

const isName = (value: unknown): value is string | string[] =>
  typeof value === 'string' || Array.isArray(value);

export async function takeScreenshot(
  attempt: TestAttempt,
  subject: unknown,
  [first, second]: unknown[],
  state: MatcherState,
  caller: string,
): Promise<void> {
  if (state.isNot)
    throw new UserError(
      "`not.toHaveScreenshot` cannot be a question: a reviewer passes what a screen is. Use Playwright's own `expect` for it.",
    );
  if (!isPage(subject) && !isLocator(subject))
    throw new UserError('toHaveScreenshot takes a page or a locator.');
  const { testInfo, link } = attempt;
  const [page, locator] = isPage(subject) ? [subject] : [subject.page(), subject];
  const options = await readScreenshotOptions(attempt, page, isName(first) ? second : first);
  const name = (isName(first) ? first : options.name) || ++attempt.unnamedScreenshots;
  const title = typeof name === 'number' ? `screenshot ${name}` : [name].flat().join('/');
  const check = {
    id: questionId(title.slice(0, title.length - path.posix.extname(title).length)),
    description: `Does ${title} look right?`,
  };
  if (testInfo.project.ignoreSnapshots) return attempt.skip(check, 'snapshots are ignored.');

  const { signal, mask = [], timeout = state.timeout } = options;
  signal?.throwIfAborted();
  // Playwright's own matcher does, and later steps may rely on it.
  await locator?.scrollIntoViewIfNeeded({ timeout });
  const file = snapshotFile(testInfo, name);
  let compared: Promise<Snapshot> | undefined;
  const snapshot = () => {
    compared ??= compareWithSnapshot(file, locator ?? page, options, link.settings);
    return compared;
  };
  const asking = withStyles(page, options.stylePath, () =>
    attempt.ask({ ...check, page, selector: locator, mask, timeout, caller, snapshot }),
  );
  await Promise.race([asking, ...(signal ? [whenAborted(signal)] : [])]);
  signal?.throwIfAborted();
}
