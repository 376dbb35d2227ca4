import fs from 'node:fs';
import path from 'node:path';
import { isInside, projectPaths } from '../../../core/project-paths.js';
import { realPath } from '../../../system/work-tree.js';
import { loadConversation, noteActivity } from '../conversation.js';
import type { Commit } from '../git-commit.js';
import type { HookCall } from '../hook-call.js';
import { placeInRepository } from '../locate.js';
import type { HookReply } from '../protocol.js';

function isLedgerFile(projectDir: string, file: string): boolean {
  const { reports, signoffs } = projectPaths(projectDir);
  const target = realPath(file);
  if (path.dirname(target) !== realPath(reports)) return isInside(realPath(signoffs), target);
  // The user may keep files in reports/ too. A new .jsonl file there would be read as part of the
  // ledger.
  const name = path.basename(target);
  return (
    /^run-.*\.(?:jsonl|summary\.json)$/i.test(name) ||
    (/\.jsonl$/i.test(name) && !fs.existsSync(target))
  );
}

/**
 * The line's commits in any work tree of this repository, each with the call as that work tree sees
 * it.
 */
async function commitsOf(call: HookCall): Promise<{ there: HookCall; commit: Commit }[]> {
  const { event, place } = call;
  if (!event.command?.includes('commit') || !place.inGit) return [];
  const { commitsIn, fromPowerShell } = await import('../git-commit.js');
  return commitsIn(
    event.isPowerShell ? fromPowerShell(event.command) : event.command,
    event.cwd,
  ).flatMap((commit) => {
    const other = placeInRepository(place, commit.folder);
    return other ? { there: { ...call, place: other }, commit } : [];
  });
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  if (event.editedFile === undefined && event.command === undefined) return {};
  noteActivity(place, event.sessionId);
  const file = event.editedFile && path.resolve(event.cwd, event.editedFile);
  const commits = await commitsOf(call);
  const runsDone = /\bcabinet-verify\S* done\b/.test(event.command ?? '');
  if (file ? !isLedgerFile(place.projectDir, file) : commits.length === 0 && !runsDone) return {};

  const { turnSettings } = await import('../hook-settings.js');
  const { enforcement } = await turnSettings(
    place.projectDir,
    loadConversation(place, event.sessionId),
  );
  if (enforcement === 'off') return {};
  const soft = enforcement === 'soft';
  const { guardCommit, guardWrite } = await import('./guard-tool.js');
  if (file) return guardWrite(call, file, soft);
  if (commits.length === 0)
    return { toAgent: (await import('../shared-checkout.js')).othersWork(call) };
  let reply: HookReply = {};
  for (const { there, commit } of commits) {
    if (!reply.refusal && !reply.toUser) reply = guardCommit(call, there, commit, soft);
  }
  return reply;
}
