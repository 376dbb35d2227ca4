import {
  type Conversation,
  forgetConversation,
  loadConversation,
  saveConversation,
} from '../conversation.js';
import { type Classification, classify } from '../detect/classify.js';
import type { HookCall } from '../hook-call.js';
import { hookSettings } from '../hook-settings.js';
import type { HookReply } from '../protocol.js';

function workflowCheck({ trigger, score, mode }: Conversation, note = ''): string {
  return `WORKFLOW CHECK\nLoop trigger: ${trigger ? `"${trigger}"` : 'none'}\nComplexity: ${score}\nMode: ${mode}${note}`;
}

/**
 * The last turn ended on a block or a pause. If its work is still unverified, the rule was got
 * round.
 */
async function recordUnverified(
  call: HookCall,
  { work }: Conversation,
  action: 'overridden' | 'dropped',
): Promise<void> {
  const [{ gatherEvidence, progressOf }, { recordIntervention }, { lackOf }] = await Promise.all([
    import('../progress.js'),
    import('../record.js'),
    import('../advice.js'),
  ]);
  const evidence = gatherEvidence(call);
  const progress = progressOf(call, evidence, work);
  if (progress.standing.state === 'passed' || progress.forPerson.length > 0) return;
  const { sessionId } = call.event;
  recordIntervention(evidence, { rule: 'stop', action, sessionId, summary: lackOf(progress) });
}

async function recordLoosening(call: HookCall, summary: string): Promise<void> {
  const [{ gatherEvidence }, { recordIntervention }] = await Promise.all([
    import('../progress.js'),
    import('../record.js'),
  ]);
  recordIntervention(gatherEvidence(call), {
    rule: 'enforcement',
    action: 'loosened',
    sessionId: call.event.sessionId,
    summary,
  });
}

/** "Yes, the second one" asks for nothing of its own, so it belongs to the work that it answers. */
function isBareReply({ factors, isQuestion, callsOff }: Classification): boolean {
  return factors.length === 0 && !isQuestion && !callsOff;
}

/**
 * "Finish AUTH-12" scores nothing by its words. The tasks are read only if something looks like an
 * id.
 */
async function namesOpenTask(
  { event, place }: HookCall,
  { isQuestion, callsOff }: Classification,
): Promise<boolean> {
  const { prompt = '' } = event;
  if (isQuestion || callsOff || !/\p{L}[-_]?\d|task #?\d|next\b.*\btask/iu.test(prompt))
    return false;
  const { projectTasks, taskNamedIn } = await import('../open-tasks.js');
  return taskNamedIn(prompt, projectTasks(place.projectDir).tasks) !== undefined;
}

/** `note` says why a request that scores low is in TASK mode all the same. */
async function beginTurn(
  call: HookCall,
  turn: Conversation,
  request: Classification,
  note = '',
  resumed?: Conversation,
): Promise<HookReply> {
  const [{ codeAt }, { startWork }, { ASK_THE_USER, doneLine, navigatorStatus }] =
    await Promise.all([
      import('../code-at.js'),
      import('../start-work.js'),
      import('../advice.js'),
    ]);
  const code = codeAt(call.place);
  const mode = request.mode === 'LOOP' ? 'LOOP' : (resumed?.work?.mode ?? 'TASK');
  const { fingerprint } = code;
  const { work, problem } = startWork(call, {
    mode,
    fingerprint,
    earlier: turn.work,
    continues: isBareReply(request) || Boolean(resumed),
    request,
  });
  // What was changed before a pause is still this turn's to verify.
  const conversation = {
    ...turn,
    mode,
    fingerprint: resumed ? work.fingerprint : fingerprint,
    work,
  } satisfies Conversation;
  saveConversation(call.place, conversation);

  const blocks = [workflowCheck(conversation, note)];
  let { taskId } = work;
  if (mode === 'LOOP') {
    const { gatherEvidence, progressOf } = await import('../progress.js');
    const progress = progressOf(call, gatherEvidence(call, code), work);
    blocks.push(navigatorStatus(progress, fingerprint !== work.fingerprint).join('\n'));
    taskId = progress.taskId;
  }
  const steps = [
    `Start your reply with the ${mode === 'LOOP' ? 'two blocks' : 'block'} above. If you change code, this must pass before you stop:`,
    doneLine(call, taskId),
    work.list?.open.length &&
      `Then go on in the same way until ${work.list.file} has no open task. Only \`done\` may tick a box.`,
    ASK_THE_USER,
    (await import('../shared-checkout.js')).othersWork(call),
  ];
  const notInGit =
    !code.inGit &&
    'This is no git repository, or it ignores the project, so cabinet-verify cannot see changes to the code.';
  return {
    toAgent: [...blocks, steps.filter(Boolean).join('\n')].join('\n\n'),
    toUser: [...blocks, problem, notInGit].filter(Boolean).join('\n\n'),
  };
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  const { sessionId, prompt } = event;
  if (prompt === undefined) return {};
  const last = loadConversation(place, sessionId);
  // Should anything below fail, this turn must not be judged by the last one's mode.
  forgetConversation(place, sessionId);
  const settings = await hookSettings(place.projectDir);
  const { enforcement } = settings;
  if (last?.enforcement && enforcement !== last.enforcement && enforcement !== 'hard')
    await recordLoosening(
      call,
      `workflow.enforcement went from ${last.enforcement} to ${enforcement}.`,
    );
  if (enforcement === 'off') return {};
  if (last?.lastStop && !last.lastStop.letThrough) await recordUnverified(call, last, 'overridden');

  const request = classify(prompt, settings);
  const { mode, trigger, score } = request;
  const work = last && !last.settled && !request.callsOff ? last.work : null;
  const promptedAt = Date.now();
  const turn = {
    sessionId,
    mode,
    trigger,
    score,
    promptedAt,
    fingerprint: null,
    work,
    settled: false,
    lastStop: null,
    enforcement,
  };
  if (last?.paused && !work) await recordUnverified(call, last, 'dropped');
  if (last?.paused && work && !request.isQuestion)
    return beginTurn(call, turn, request, ' (the earlier work is not verified yet)', last);
  if (mode !== 'DIRECT') return beginTurn(call, turn, request);
  if (await namesOpenTask(call, request))
    return beginTurn(call, turn, request, ' (it names an open task)');
  if (work && isBareReply(request))
    return beginTurn(call, turn, request, ' (the earlier work is not verified yet)');
  // A question leaves unfinished work waiting. Another request takes its place.
  const watches = settings.sourceNeedsDone && place.inGit;
  const source = watches ? (await import('../source-state.js')).readSourceState(place) : undefined;
  saveConversation(place, {
    ...turn,
    source,
    work: request.isQuestion ? work : null,
    paused: last?.paused && work !== null,
  });
  const proviso = watches
    ? ' If you change source, `cabinet-verify done` must pass before you stop.'
    : '';
  return {
    toAgent: `${workflowCheck(turn)}\n\nAnswer or edit directly. You need not show this block.${proviso}`,
  };
}
