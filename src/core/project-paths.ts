import path from 'node:path';

export const CONFIG_FILE = 'cabinet-verify.config.json';

/**
 * Where the product writes in a project folder. `system/own-files.ts` tells its files from the
 * user's.
 */
export const OUTPUTS = {
  reports: 'reports',
  screenshots: 'screenshots',
  traces: 'traces',
  downloads: 'downloads',
  signoffs: 'signoffs',
  state: '.verify-state',
  pending: '.verdict-pending.json',
  response: '.verdict-response.json',
  progress: '.verify-progress.jsonl',
  lastRun: '.last-verify-run',
} as const;

/** Relative to the repository root. */
export const LAST_FAILURE_FILE = '.workflow/state/last-failure.json';

export type ProjectPaths = Record<keyof typeof OUTPUTS | 'root' | 'lock', string>;

export function projectPaths(root: string): ProjectPaths {
  const outputs = Object.entries(OUTPUTS).map(([name, relative]) => [
    name,
    path.join(root, relative),
  ]);
  return { ...Object.fromEntries(outputs), root, lock: path.join(root, OUTPUTS.state, 'lock') };
}

export function runFile({ reports }: ProjectPaths, runId: string): string {
  return path.join(reports, `${runId}.jsonl`);
}

/** A path as ledgers and messages give it: relative, with `/`. */
export function portablePath(from: string, to: string): string {
  return path.relative(from, path.resolve(from, to)).split(path.sep).join('/');
}

export function selfAndAncestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...selfAndAncestors(parent)];
}

/** A folder counts as inside itself. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  // On Windows, the way to another drive is an absolute path.
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/**
 * Ends the name of a sign-off that is no baseline any more. It stays because it replaced an issue
 * or corrected an answer.
 */
export const SUPERSEDED_ENDING = '.superseded.jsonl';
