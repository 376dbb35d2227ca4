// Two agents in one checkout: `done` checks the work of both, and each edit by one voids the
// other's pass.
import { listSome } from '../../core/text.js';
import { readStatus } from '../../system/git.js';
import { editsByOthers } from './conversation.js';
import type { HookCall } from './hook-call.js';

const MOST_NAMED = 12;

/**
 * Names the uncommitted files that other conversations have edited here. Undefined when there are
 * none.
 */
export function othersWork({ place, event }: HookCall): string | undefined {
  const edits = place.inGit ? editsByOthers(place, event.sessionId) : [];
  if (edits.length === 0) return undefined;
  const uncommitted = new Set(readStatus(place.root).files.map(({ file }) => file));
  const files = edits.filter((file) => uncommitted.has(file));
  if (files.length === 0) return undefined;
  return `Another conversation has uncommitted edits in this checkout: ${listSome(files, MOST_NAMED)}. \`done\` checks those too, and a further edit voids its pass. Do not undo, fix or commit them. If they are in your way, tell the user: each agent needs its own \`git worktree\`.`;
}
