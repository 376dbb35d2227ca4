import fs from 'node:fs';
import path from 'node:path';
import { LAST_FAILURE_FILE } from '../../core/project-paths.js';
import { remove, writeJson } from '../../system/files.js';
import { git, tryGit } from '../../system/git.js';
import { type CheckResult, fullText } from './check.js';
import type { GateContext } from './context.js';

/**
 * The file lies outside the project folder and its .gitignore. This clone's own exclude list
 * changes no tracked file.
 */
function hideFromGit(root: string): void {
  if (tryGit(root, ['check-ignore', '--no-index', LAST_FAILURE_FILE])) return;
  const list = path.resolve(root, git(root, ['rev-parse', '--git-path', 'info/exclude']).trim());
  try {
    fs.mkdirSync(path.dirname(list), { recursive: true });
    fs.appendFileSync(list, `\n/${LAST_FAILURE_FILE}\n`);
  } catch {
    // Some sandboxes make .git read-only. The next pass still removes the file.
  }
}

/**
 * Keeps the failures of this `done` in full, or removes those of an earlier one when nothing
 * failed.
 */
export function updateLastFailure({ workspace, task }: GateContext, results: CheckResult[]): void {
  const file = path.join(workspace.root, LAST_FAILURE_FILE);
  const errors = new Map<string, string>();
  for (const { name, label, ...finding } of results.filter(({ status }) => status === 'fail')) {
    const text = (label ? `${label}: ` : '') + fullText(finding);
    errors.set(name, errors.has(name) ? `${errors.get(name)}\n\n${text}` : text);
  }
  if (errors.size === 0) {
    remove(file);
    return;
  }
  hideFromGit(workspace.root);
  writeJson(file, {
    taskId: task?.id ?? null,
    timestamp: new Date().toISOString(),
    failedGates: [...errors.keys()],
    errors: Object.fromEntries(errors),
  });
}
