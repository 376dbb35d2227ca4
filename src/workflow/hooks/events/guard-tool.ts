// What is done about a tool call that may need refusing. Most calls never load this.

import { portablePath } from '../../../core/project-paths.js';
import { realPath } from '../../../system/work-tree.js';
import { runLine } from '../advice.js';
import { objectToCommit } from '../commit-guard.js';
import { loadConversation } from '../conversation.js';
import type { Commit } from '../git-commit.js';
import type { HookCall } from '../hook-call.js';
import type { ProjectState } from '../progress.js';
import { gatherEvidence } from '../progress.js';
import type { HookReply } from '../protocol.js';
import type { Objection } from '../record.js';
import { recordIntervention } from '../record.js';
import { othersWork } from '../shared-checkout.js';

function objectToWrite(call: HookCall, file: string): Objection {
  return {
    rule: 'ledger-write',
    summary: `${portablePath(call.place.projectDir, realPath(file))} is part of the ledger, which only cabinet-verify writes.`,
    advice: [
      "To record a person's verdict, pass it on with `answer`. This lists the open questions:",
      runLine(call, 'pending'),
    ],
  };
}

function enforce(
  call: HookCall,
  evidence: ProjectState,
  objection: Objection,
  soft: boolean,
): HookReply {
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

export function guardCommit(
  call: HookCall,
  there: HookCall,
  commit: Commit,
  soft: boolean,
): HookReply {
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

export function guardWrite(call: HookCall, file: string, soft: boolean): HookReply {
  return enforce(call, gatherEvidence(call), objectToWrite(call, file), soft);
}
