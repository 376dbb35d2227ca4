import fs from 'node:fs';
import { projectPaths } from '../../../core/project-paths.js';
import { plural } from '../../../core/text.js';
import { REDUCTIONS_ID } from '../../gates/done-status.js';
import { taskUnderWay } from '../../task-list/under-way.js';
import { bullets, doneLine } from '../advice.js';
import { forgetOldConversations, loadConversation } from '../conversation.js';
import type { HookCall } from '../hook-call.js';
import { hookSettings } from '../hook-settings.js';
import { nextTask, projectTasks, titleOf } from '../open-tasks.js';
import type { HookReply } from '../protocol.js';

async function openIssues(projectDir: string): Promise<string[]> {
  const { reports, signoffs } = projectPaths(projectDir);
  if (![reports, signoffs].some(fs.existsSync)) return [];
  const [{ loadHistory }, { allStandingIssues }] = await Promise.all([
    import('../../../ledger/load.js'),
    import('../../../verdicts/check-verdicts.js'),
  ]);
  const issues = allStandingIssues(loadHistory(projectDir))
    // A refused reduction is put back, not passed, so its I would be listed for ever.
    .filter((row) => row.checkId !== REDUCTIONS_ID)
    .reverse();
  if (issues.length === 0) return [];
  return [
    `${plural(issues.length, 'open I verdict')}. Each stands until a later pass replaces it:`,
    ...bullets(
      issues.map((row) => `${row.checkId} in ${row.scenarioFile}: ${row.notes ?? row.description}`),
    ),
  ];
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place, env } = call;
  const { enforcement } = await hookSettings(place.projectDir);
  if (enforcement === 'off') return {};
  forgetOldConversations(place);
  // A conversation that is resumed or compacted may be in the middle of its work.
  const conversation = loadConversation(place, event.sessionId);
  const work = conversation?.settled ? null : conversation?.work;
  const { tasks, problem } = projectTasks(place.projectDir);
  const open = tasks.filter(({ done }) => !done);
  const id = env.CABINET_VERIFY_TASK_ID || work?.taskId || taskUnderWay(place.projectDir)?.taskId;
  const underWay = open.find((task) => task.id === id);
  const task = underWay ?? nextTask(open);
  const lines = [
    `cabinet-verify checks this project's work (enforcement: ${enforcement}). Each request is DIRECT, TASK or LOOP.`,
    'In TASK and LOOP mode, start your reply with the WORKFLOW CHECK. Before you stop on changed source, or commit, this must pass:',
    doneLine(call, underWay?.id ?? null),
    'Never answer a question that is meant for a person.',
    work && `This conversation has unfinished work in ${work.mode} mode.`,
    task &&
      `${underWay ? 'Task under way' : 'Next open task'}: ${titleOf(task)}. ${plural(open.length, 'task')} open in all.`,
    ...(await openIssues(place.projectDir)),
  ];
  return { toAgent: lines.filter(Boolean).join('\n'), toUser: problem };
}
