import { loadConversation, onlyOthersWereActive, saveConversation } from '../conversation.js';
import type { HookCall } from '../hook-call.js';
import { hookSettings } from '../hook-settings.js';
import type { HookReply } from '../protocol.js';

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  const { enforcement } = await hookSettings(place.projectDir);
  const conversation = loadConversation(place, event.sessionId);
  const work = conversation?.work;
  if (enforcement === 'off' || !work || conversation.mode === 'DIRECT') return {};
  const code = (await import('../../../system/fingerprint.js')).readCodeState(place.projectDir);
  const isOwn = !onlyOthersWereActive(place, conversation);
  const changed = isOwn && code.fingerprint !== conversation.fingerprint;
  const changedEarlier = conversation.fingerprint !== work.fingerprint;
  const hasList = work.list !== null && !event.planning;
  if (!changed && !changedEarlier && !hasList) {
    // The change that an earlier stop was blocked for has been undone.
    if (conversation.lastStop) saveConversation(place, { ...conversation, lastStop: null });
    return {};
  }
  const { judgeStop } = await import('../judge-stop.js');
  return judgeStop(call, {
    conversation,
    work: hasList ? work : { ...work, list: null },
    code,
    changed,
    soft: enforcement === 'soft',
  });
}
