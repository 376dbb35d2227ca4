import {
  type Conversation,
  loadConversation,
  onlyOthersWereActive,
  saveConversation,
} from '../conversation.js';
import type { HookCall } from '../hook-call.js';
import { turnSettings } from '../hook-settings.js';
import type { HookReply } from '../protocol.js';

/**
 * A turn that wrote source is work, however its request was worded. Gives the conversation with
 * that work in it.
 */
async function withWorkFound(
  { place }: HookCall,
  conversation: Conversation,
): Promise<Conversation | undefined> {
  const { source, promptedAt, work } = conversation;
  if (source === undefined || onlyOthersWereActive(place, conversation)) return undefined;
  if (!(await import('../source-state.js')).hasWrittenSource(place, source)) return undefined;
  // The prompt took no fingerprint. An empty one equals no code, so the code counts as changed.
  const found = {
    mode: 'TASK',
    startedAt: promptedAt,
    fingerprint: '',
    taskId: null,
    list: null,
  } as const;
  return { ...conversation, work: work ? { ...work, list: null } : found };
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  const saved = loadConversation(place, event.sessionId);
  const { enforcement } = await turnSettings(place.projectDir, saved);
  if (enforcement === 'off' || !saved || event.awaitsSubagent) return {};
  const conversation = saved.mode === 'DIRECT' ? await withWorkFound(call, saved) : saved;
  const work = conversation?.work;
  // The change that an earlier stop was blocked for may have been undone.
  const letStop = () => {
    if (saved.lastStop)
      saveConversation(place, {
        ...saved,
        lastStop: null,
        work: saved.mode === 'DIRECT' ? null : saved.work,
      });
    return {};
  };
  if (!work) return letStop();
  const code = (await import('../code-at.js')).codeAt(place);
  const isOwn = !onlyOthersWereActive(place, conversation);
  const changed = isOwn && code.fingerprint !== conversation.fingerprint;
  const changedEarlier = conversation.fingerprint !== work.fingerprint;
  const hasList = work.list !== null && !event.planning;
  if (!changed && !changedEarlier && !hasList) return letStop();
  const { judgeStop } = await import('../judge-stop.js');
  return judgeStop(call, {
    conversation,
    work: hasList ? work : { ...work, list: null },
    code,
    changed,
    soft: enforcement === 'soft',
  });
}
