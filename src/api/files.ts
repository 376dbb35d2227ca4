import fs from 'node:fs/promises';
import path from 'node:path';
import { findProjectDir } from '../config/project-dir.js';
import { decodeText } from '../core/encoding.js';
import { errorCode, UserError } from '../core/errors.js';
import { portablePath } from '../core/project-paths.js';
import { normalCheckId } from '../core/scenario.js';
import { readCatalog } from '../scenarios/catalog.js';

/** The pathHash of a check in a feature file. For an outline, that of its first example row. */
export function computePathHash(file: string, checkId: string): string {
  const projectDir = findProjectDir(process.cwd());
  const { scenarios } = readCatalog(projectDir, [portablePath(projectDir, file)]);
  const steps = scenarios
    .flatMap((scenario) => scenario.steps)
    .filter((step) => step.checkId === normalCheckId(checkId));
  const step = steps.find((candidate) => candidate.check) ?? steps[0];
  if (!step) throw new UserError(`${file} has no step with the check id "${checkId}".`);
  return step.pathHash;
}

const REWRITE_TIMEOUT_SEC = { short: 180, medium: 600, long: 1200, 'very-long': 1800 };

export interface Fixture {
  path: string;
  content: string;
  wordCount: number;
  /** Only for the four article names. */
  size?: keyof typeof REWRITE_TIMEOUT_SEC;
  recommendedRewriteTimeoutSec?: number;
}

/**
 * Reads a file under fixtures/. `short`, `medium`, `long` and `very-long` mean
 * `articles/<name>.txt`.
 */
export async function loadFixture(name: string): Promise<Fixture> {
  const size = Object.hasOwn(REWRITE_TIMEOUT_SEC, name)
    ? (name as keyof typeof REWRITE_TIMEOUT_SEC)
    : undefined;
  const folder = path.join(findProjectDir(process.cwd()), 'fixtures');
  const file = path.resolve(folder, size ? `articles/${size}.txt` : name);
  if (!file.startsWith(folder + path.sep))
    throw new UserError(
      `loadFixture("${name}") points outside fixtures/. Give a path under that folder.`,
    );
  const bytes = await fs.readFile(file).catch((error) => {
    throw errorCode(error) === 'ENOENT'
      ? new UserError(`loadFixture("${name}"): there is no ${file}.`)
      : error;
  });
  const content = decodeText(bytes);
  const wordCount = content.split(/\s+/).filter(Boolean).length;
  return {
    path: file,
    content,
    wordCount,
    ...(size && { size, recommendedRewriteTimeoutSec: REWRITE_TIMEOUT_SEC[size] }),
  };
}
