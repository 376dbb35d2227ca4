import { UserError } from '../core/errors.js';

/**
 * Checks that another tool still has the internals that we replace or read. Without this, a renamed
 * one would go unpatched in silence, and a failure could be missed.
 */
export function expectInternals(tool: string, owner: unknown, names: readonly string[]): void {
  const missing = names.filter((name) => !(name in Object(owner)));
  if (missing.length === 0) return;
  throw new UserError(
    `This version of ${tool} has no \`${missing.join('`, `')}\`, which cabinet-verify relies on. Upgrade cabinet-verify, or go back to the ${tool} that worked.`,
  );
}
