import path from 'node:path';
import { isInside, portablePath, projectPaths } from '../../../core/project-paths.js';
import { loadConversation, noteActivity } from '../conversation.js';
import type { HookCall } from '../hook-call.js';
import { realPath, workTreeOf } from '../locate.js';
import type { ProjectState } from '../progress.js';
import type { HookReply } from '../protocol.js';
import type { Intervention } from '../record.js';

type Objection = Pick<Intervention, 'rule' | 'summary'> & { advice: string[] };

function isLedgerFile(projectDir: string, file: string): boolean {
  const { reports, signoffs } = projectPaths(projectDir);
  const target = realPath(file);
  // reports/ is a common name, so only our own kinds of file in it are ours to guard.
  const isRun = path.dirname(target) === realPath(reports) && /\.(?:jsonl|summary\.json)$/i.test(target);
  return isRun || isInside(realPath(signoffs), target);
}

async function commitsHere({ event, place }: HookCall): Promise<boolean> {
  if (!place.inGit || !event.command?.includes('commit')) return false;
  const { commitFolders, fromPowerShell } = await import('../git-commit.js');
  return commitFolders(event.isPowerShell ? fromPowerShell(event.command) : event.command, event.cwd).some(
    (folder) => workTreeOf(folder) === place.root,
  );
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

async function objectToCommit(call: HookCall, evidence: ProjectState): Promise<Objection | undefined> {
  const [{ progressToCommit }, { lackOf, nextSteps }] = await Promise.all([
    import('../progress.js'),
    import('../advice.js'),
  ]);
  const progress = progressToCommit(call, evidence, loadConversation(call.place, call.event.sessionId)?.work ?? null);
  if (progress.standing.state === 'passed') return undefined;
  return {
    rule: 'commit',
    summary: `A commit needs the required gates to have passed. ${lackOf(progress)}`,
    advice: [...nextSteps(call, progress), 'Once it has passed, commit in a command of its own.'],
  };
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  const { sessionId } = event;
  if (event.editedFile === undefined && event.command === undefined) return {};
  noteActivity(place, sessionId);
  const file = event.editedFile && path.resolve(event.cwd, event.editedFile);
  if (!(file ? isLedgerFile(place.projectDir, file) : await commitsHere(call))) return {};

  const { enforcement } = await (await import('../hook-settings.js')).turnSettings(
    place.projectDir,
    loadConversation(place, sessionId),
  );
  if (enforcement === 'off') return {};
  const [{ gatherEvidence }, { recordIntervention }] = await Promise.all([
    import('../progress.js'),
    import('../record.js'),
  ]);
  const evidence = gatherEvidence(call);
  const objection = await (file ? objectToWrite(call, file) : objectToCommit(call, evidence));
  if (!objection) {
    if (/ --no-verify\b|\bcommit -[a-z]*n/.test(event.command?.replace(/"[^"]*"|'[^']*'/g, '') ?? ''))
      recordIntervention(evidence, {
        rule: 'commit',
        action: 'no-verify',
        sessionId,
        summary: "A commit left git's own hooks out.",
      });
    return {};
  }
  const { rule, summary, advice } = objection;
  recordIntervention(evidence, { rule, action: enforcement === 'soft' ? 'reminded' : 'denied', sessionId, summary });
  const text = [summary, ...advice].join('\n');
  if (enforcement === 'hard') return { refusal: text };
  return { toAgent: text, toUser: `cabinet-verify: ${summary} Enforcement is soft, so this goes ahead.` };
}
