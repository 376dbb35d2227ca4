// The picture that a suite has committed for a `toHaveScreenshot`.

import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Locator, Page, TestInfo } from '@playwright/test';
import type { Snapshot } from '../../browser/protocol.js';
import type { Settings } from '../../config/settings.js';
import { decodePng } from '../../core/bitmap.js';
import { orUndefined } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { EvidenceStore } from '../../ledger/evidence-store.js';
import { readIfPresent } from '../../system/files.js';
import { repositoryRoot, tryGit } from '../../system/git.js';
import { samePixels } from '../../verdicts/changes/pixels.js';
import { isPage } from './ask-options.js';
import type { ScreenshotOptions } from './screenshot-options.js';

const LONGEST_NAME = 100;

/** The file name that Playwright gives the screenshot with this number among those with none. */
function nameOfUnnamed({ titlePath }: TestInfo, number: number): string {
  const name = [...titlePath.slice(1), number].join(' ');
  if (name.length <= LONGEST_NAME) return `${name}.png`;
  const digest = createHash('sha1').update(name).digest('hex');
  return `${name.slice(0, 46)}-${digest.slice(0, 5)}-${name.slice(-47)}.png`;
}

export function snapshotFile(testInfo: TestInfo, name: string | string[] | number): string {
  const segments = typeof name === 'number' ? [nameOfUnnamed(testInfo, name)] : [name].flat();
  // Playwright takes the kind after any number of segments, but its types know of only one.
  return testInfo.snapshotPath(...(segments as [string]), { kind: 'screenshot' });
}

/** Whoever runs the tests can write a snapshot, so only one that git has stands for a review. */
function isCommitted(file: string): boolean {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  if (!repositoryRoot(folder)) return true;
  const status = ['--literal-pathspecs', 'status', '--porcelain', '--ignored', '-uall', '--', name];
  return tryGit(folder, status) === '';
}

/** Call it once the page is at rest. */
export async function compareWithSnapshot(
  snapshot: string,
  subject: Page | Locator,
  { fullPage, mask, maskColor }: ScreenshotOptions,
  { paths }: Settings,
): Promise<Snapshot> {
  const shows = !isPage(subject) ? 'element' : fullPage ? 'page' : 'screen';
  const known = { file: portablePath(paths.root, snapshot), shows } as const;
  const committed = readIfPresent(snapshot);
  if (!committed)
    return { ...known, problem: 'does not exist, so no snapshot has shown this screen' };
  if (!isCommitted(snapshot))
    return { ...known, problem: 'is not committed as it is, so it is no baseline' };
  if (!orUndefined(() => decodePng(committed).width))
    return { ...known, problem: 'is not a PNG picture, so it is no baseline' };
  // Taken as Playwright takes it, with none of our masks. So it is compared, and never kept.
  const now = await subject.screenshot({
    ...{ animations: 'disabled', caret: 'hide', scale: 'css', mask, maskColor, timeout: 0 },
    ...(shows === 'page' && { fullPage }),
  });
  return {
    ...known,
    picture: new EvidenceStore(paths).put(committed, 'png'),
    matches: samePixels({ png: committed, masks: [] }, { png: now, masks: [] }),
  };
}
