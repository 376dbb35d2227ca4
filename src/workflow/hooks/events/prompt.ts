import { type Conversation, forgetConversation, loadConversation, saveConversation } from '../conversation.js';
import { type Classification, classify } from '../detect/classify.js';
import type { HookCall } from '../hook-call.js';
import { hookSettings } from '../hook-settings.js';
import type { HookReply } from '../protocol.js';

function workflowCheck({ trigger, score, mode }: Conversation, note = ''): string {
  return `WORKFLOW CHECK\nLoop trigger: ${trigger ? `"${trigger}"` : 'none'}\nComplexity: ${score}\nMode: ${mode}${note}`;
}

/** The last turn ended on a block. If its work is still unverified, that block was got round. */
async function recordOverride(call: HookCall, { work }: Conversation): Promise<void> {
  const [{ gatherEvidence, progressOf }, { recordIntervention }, { lackOf }] = await Promise.all([
    import('../progress.js'),
    import('../record.js'),
    import('../advice.js'),
  ]);
  const evidence = gatherEvidence(call);
  const progress = progressOf(call, evidence, work);
  if (progress.standing.state === 'passed' || progress.forPerson.length > 0) return;
  const { sessionId } = call.event;
  recordIntervention(evidence, { rule: 'stop', action: 'overridden', sessionId, summary: lackOf(progress) });
}

/** "Yes, the second one" asks for nothing of its own, so it belongs to the work that it answers. */
function isBareReply({ factors, isQuestion, callsOff }: Classification): boolean {
  return factors.length === 0 && !isQuestion && !callsOff;
}

/** "Finish AUTH-12" scores nothing by its words. The tasks are read only if something looks like an id. */
async function namesOpenTask({ event, place }: HookCall, { isQuestion, callsOff }: Classification): Promise<boolean> {
  const { prompt = '' } = event;
  if (isQuestion || callsOff || !/\p{L}[-_]?\d/u.test(prompt)) return false;
  const { projectTasks, taskNamedIn } = await import('../open-tasks.js');
  return taskNamedIn(prompt, projectTasks(place.projectDir).tasks) !== undefined;
}

/** `note` says why a request that scores low is in TASK mode all the same. */
async function beginTurn(call: HookCall, turn: Conversation, request: Classification, note = ''): Promise<HookReply> {
  const [{ readCodeState }, { startWork }, { ASK_THE_USER, doneLine, navigatorStatus }] = await Promise.all([
    import('../../../system/fingerprint.js'),
    import('../start-work.js'),
    import('../advice.js'),
  ]);
  const code = readCodeState(call.place.projectDir);
  const mode = request.mode === 'LOOP' ? 'LOOP' : 'TASK';
  const { fingerprint } = code;
  const { work, problem } = startWork(call, { mode, fingerprint, earlier: turn.work, continues: isBareReply(request) });
  const conversation = { ...turn, mode, fingerprint, work } satisfies Conversation;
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
  ];
  const notInGit = !code.inGit && 'This is no git repository, so cabinet-verify cannot see changes to the code.';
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
  if (settings.enforcement === 'off') return {};
  if (last?.lastStop && !last.lastStop.letThrough) await recordOverride(call, last);

  const request = classify(prompt, settings);
  const { mode, trigger, score } = request;
  const work = last && !last.settled && !request.callsOff ? last.work : null;
  const promptedAt = Date.now();
  const turn = { sessionId, mode, trigger, score, promptedAt, fingerprint: null, work, settled: false, lastStop: null };
  if (mode !== 'DIRECT') return beginTurn(call, turn, request);
  if (await namesOpenTask(call, request)) return beginTurn(call, turn, request, ' (it names an open task)');
  if (work && isBareReply(request)) return beginTurn(call, turn, request, ' (the earlier work is not verified yet)');
  // A question leaves unfinished work waiting. Another request takes its place.
  saveConversation(place, { ...turn, work: request.isQuestion ? work : null });
  return { toAgent: `${workflowCheck(turn)}\n\nAnswer or edit directly. You need not show this block.` };
}
