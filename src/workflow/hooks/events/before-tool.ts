import fs from 'node:fs';
import path from 'node:path';
import { isInside, portablePath, projectPaths } from '../../../core/project-paths.js';
import { loadConversation, noteActivity } from '../conversation.js';
import type { Commit } from '../git-commit.js';
import type { HookCall } from '../hook-call.js';
import { placeInRepository, realPath } from '../locate.js';
import type { ProjectState } from '../progress.js';
import type { HookReply } from '../protocol.js';
import type { Objection } from '../record.js';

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
  if (!place.inGit || !event.command?.includes('commit')) return [];
  const { commitsIn, fromPowerShell } = await import('../git-commit.js');
  return commitsIn(
    event.isPowerShell ? fromPowerShell(event.command) : event.command,
    event.cwd,
  ).flatMap((commit) => {
    const other = placeInRepository(place, commit.folder);
    return other ? { there: { ...call, place: other }, commit } : [];
  });
}

async function objectToWrite(call: HookCall, file: string): Promise<Objection> {
  const { runLine } = await import('../advice.js');
  return {
    rule: 'ledger-write',
    summary: `${portablePath(call.place.projectDir, realPath(file))} is part of the ledger, which only cabinet-verify writes.`,
    advice: [
      "To record a person's verdict, pass it on with `answer`. This lists the open questions:",
      runLine(call, 'pending'),
    ],
  };
}

async function enforce(
  call: HookCall,
  evidence: ProjectState,
  objection: Objection,
  soft: boolean,
): Promise<HookReply> {
  const { recordIntervention } = await import('../record.js');
  const { rule, summary, advice } = objection;
  recordIntervention(evidence, {
    rule,
    action: soft ? 'reminded' : 'denied',
    sessionId: call.event.sessionId,
    summary,
  });
  const text = [summary, ...advice].join('\n');
  if (!soft) return { refusal: text };
  return {
    toAgent: text,
    toUser: `cabinet-verify: ${summary} Enforcement is soft, so this goes ahead.`,
  };
}

async function guardCommit(
  call: HookCall,
  there: HookCall,
  commit: Commit,
  soft: boolean,
): Promise<HookReply> {
  const [{ gatherEvidence }, { objectToCommit }, { recordIntervention }, { othersWork }] =
    await Promise.all([
      import('../progress.js'),
      import('../commit-guard.js'),
      import('../record.js'),
      import('../shared-checkout.js'),
    ]);
  const { sessionId } = call.event;
  const evidence = gatherEvidence(there);
  const objection = objectToCommit(
    there,
    evidence,
    commit,
    loadConversation(there.place, sessionId)?.work ?? null,
  );
  const others = othersWork(there);
  if (objection)
    return enforce(
      call,
      evidence,
      { ...objection, advice: [...(others ? [others] : []), ...objection.advice] },
      soft,
    );
  if (commit.skipsHooks)
    recordIntervention(evidence, {
      rule: 'commit',
      action: 'no-verify',
      sessionId,
      summary: "A commit left git's own hooks out.",
    });
  return { toAgent: others };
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
  if (file)
    return enforce(
      call,
      (await import('../progress.js')).gatherEvidence(call),
      await objectToWrite(call, file),
      soft,
    );
  if (commits.length === 0)
    return { toAgent: (await import('../shared-checkout.js')).othersWork(call) };
  let reply: HookReply = {};
  for (const { there, commit } of commits) {
    if (!reply.refusal && !reply.toUser) reply = await guardCommit(call, there, commit, soft);
  }
  return reply;
}
