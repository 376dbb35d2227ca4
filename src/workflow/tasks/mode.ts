import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { projectPaths } from '../../core/project-paths.js';
import { readJsonIfValid, writeJson } from '../../system/files.js';
import type { VerificationMode } from './types.js';

export const MODE_MEANINGS: Record<VerificationMode, string> = {
  enabled: 'you review each task before the next begins',
  disabled: 'a task that succeeds continues by itself, and a failure stops the run',
};

function modeFile(projectDir: string): string {
  return path.join(projectPaths(projectDir).state, 'tasks', 'mode.json');
}

/** In any doubt, review is on. */
export function readMode(projectDir: string): VerificationMode {
  const saved = readJsonIfValid(modeFile(projectDir)) as { mode?: unknown } | null | undefined;
  return saved?.mode === 'disabled' ? 'disabled' : 'enabled';
}

export function writeMode(projectDir: string, mode: VerificationMode): void {
  if (!Object.hasOwn(MODE_MEANINGS, mode))
    throw new UserError(`"${mode}" is not a mode. Use enabled or disabled.`);
  writeJson(modeFile(projectDir), { mode });
}
