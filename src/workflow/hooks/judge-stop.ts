import type { CodeState } from '../../core/code-state.js';
import { doneLine, lackOf, navigatorStatus, nextSteps, questionsForUser } from './advice.js';
import { type Conversation, saveConversation, type Work } from './conversation.js';
import { asksTheUser } from './detect/pause.js';
import type { HookCall } from './hook-call.js';
import { gatherEvidence, progressOf } from './progress.js';
import type { HookReply } from './protocol.js';
import { type Intervention, recordIntervention } from './record.js';
import { othersWork } from './shared-checkout.js';

/**
 * Claude Code overrides the eighth block in a row. We give way before that, so that the user hears
 * why.
 */
const MOST_BLOCKS = 5;

interface Stopping {
  conversation: Conversation;
  work: Work;
  code: CodeState;
  /** This turn changed the code. */
  changed: boolean;
  soft: boolean;
}

export function judgeStop(
  call: HookCall,
  { conversation, work, code, changed, soft }: Stopping,
): HookReply {
  const evidence = gatherEvidence(call, code);
  const progress = progressOf(call, evidence, work);
  const { standing, openTasks, forPerson, problem } = progress;
  const workChanged = code.fingerprint !== work.fingerprint;
  const remember = (settled: boolean, lastStop: Conversation['lastStop'] = null) =>
    saveConversation(call.place, { ...conversation, settled, lastStop, paused: false });
  const tell = (...lines: string[]) => ({ toUser: [...lines, problem].filter(Boolean).join('\n') });

  if (openTasks.length === 0 && (standing.state === 'passed' || !(changed || workChanged))) {
    remember(standing.state === 'passed');
    return tell();
  }
  const summary = lackOf(progress);
  if (forPerson.length > 0 || (!changed && openTasks.length === 0)) {
    remember(false);
    return tell(
      forPerson.length > 0
        ? questionsForUser(call, progress)
        : `cabinet-verify: the earlier work is still not verified. ${summary}`,
    );
  }

  // Other code, or another thing missing, is progress. To run the same failing `done` again is
  // none.
  const lack = `${code.fingerprint} ${standing.open.length} ${summary}`;
  const same = conversation.lastStop?.lack === lack ? conversation.lastStop : undefined;
  const blocks = same?.blocks ?? 0;
  const record = (action: Intervention['action']) =>
    recordIntervention(evidence, {
      rule: 'stop',
      action,
      sessionId: conversation.sessionId,
      summary,
    });
  if (asksTheUser(call.event.lastMessage)) {
    saveConversation(call.place, { ...conversation, settled: false, lastStop: null, paused: true });
    record('paused');
    return tell(
      `cabinet-verify: the agent has stopped to ask you something. The work is not verified, and stays open. ${summary}`,
    );
  }
  if (soft || blocks >= MOST_BLOCKS) {
    remember(!soft, { lack, blocks, letThrough: true });
    if (!same?.letThrough) record(soft ? 'reminded' : 'gave-up');
    const why = soft
      ? 'Enforcement is soft, so it was not blocked.'
      : `It was blocked ${MOST_BLOCKS} times with no progress, so it was let go.`;
    return tell(
      `cabinet-verify: the agent has stopped on work that is NOT verified. ${summary}`,
      `${why} This is in the ledger. To verify the work, run:`,
      doneLine(call, progress.taskId),
    );
  }
  // Counted before it is given: a block that cannot be counted could go on for ever.
  remember(false, { lack, blocks: blocks + 1, letThrough: false });
  record('blocked');
  const others = othersWork(call);
  const status = work.mode === 'LOOP' ? [...navigatorStatus(progress, workChanged), ''] : [];
  return {
    refusal: [
      ...status,
      `You cannot stop yet. ${summary}`,
      ...(others ? [others] : []),
      ...nextSteps(call, progress),
    ].join('\n'),
    ...tell(),
  };
}
