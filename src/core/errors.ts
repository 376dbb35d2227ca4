/**
 * A fault that the user can fix. Its message says where, what and what to do, and is shown without
 * a stack.
 */
export class UserError extends Error {
  override name = 'UserError';
}

export function isUserError(error: unknown): error is UserError {
  // By name, because a CommonJS project loads a second copy of this module.
  return error instanceof Error && error.name === 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** What `read` gives, or undefined if it throws. */
export function orUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Reports every problem at once, so that the user needs one round of fixes. */
export function throwProblems(problems: readonly string[]): void {
  if (problems.length > 0) throw new UserError([...new Set(problems)].join('\n'));
}

export function isDiskFull(error: unknown): boolean {
  return errorCode(error) === 'ENOSPC' || errorCode(error) === 'EDQUOT';
}

const DISK_FAULTS: Record<string, string> = {
  ENOSPC:
    'the disk is full. Free some space (`cabinet-verify prune` removes old pictures and traces)',
  EDQUOT: 'the disk quota is used up. Free some space',
  EROFS: 'the disk is read-only. Run from a folder that can be written',
  EACCES: 'permission was denied. Check the owner and mode',
  EPERM: 'permission was denied. Check the owner and mode',
  ENOTDIR: 'a file stands where a folder is needed. Move it away',
  EEXIST: 'a file stands where a folder is needed. Move it away',
  EISDIR: 'it is a folder, where a file is needed',
};

/** The user's view of an error that is not a bug of ours, or undefined. */
export function explain(error: unknown): string | undefined {
  if (isUserError(error)) return error.message;
  const fault = DISK_FAULTS[errorCode(error) ?? ''];
  if (!fault) return undefined;
  return `Cannot use ${(error as NodeJS.ErrnoException).path ?? 'the project folder'}: ${fault}, then try again.`;
}
