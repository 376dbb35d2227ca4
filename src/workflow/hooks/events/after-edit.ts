import path from 'node:path';
import { portablePath } from '../../../core/project-paths.js';
import { realPath } from '../../../system/work-tree.js';
import { loadConversation, noteActivity, noteEdit } from '../conversation.js';
import type { HookCall } from '../hook-call.js';
import { turnSettings } from '../hook-settings.js';
import type { HookReply } from '../protocol.js';

async function validateEdit({ place: { projectDir }, env }: HookCall, file: string) {
  const [{ loadSettings }, { readGateConfig }, { validate }, { fullText }, { redactor }] =
    await Promise.all([
      import('../../../config/settings.js'),
      import('../../../config/gate-config.js'),
      import('../../gates/validation.js'),
      import('../../gates/check.js'),
      import('../../../core/redact.js'),
    ]);
  const redact = redactor(loadSettings({ cwd: projectDir, env }).secrets);
  const config = readGateConfig(projectDir);
  const { findings, blocks } = await validate(
    { when: 'after-edit', file },
    { projectDir, config, env, redact },
  );
  return {
    blocks,
    failures: findings
      .filter(({ status }) => status === 'fail')
      .map((finding) => redact(fullText(finding))),
  };
}

export async function handle(call: HookCall): Promise<HookReply> {
  const { event, place } = call;
  if (event.editedFile === undefined) return {};
  const edited = path.resolve(event.cwd, event.editedFile);
  const file = path.join(realPath(path.dirname(edited)), path.basename(edited));
  const name = portablePath(place.root, file);
  noteActivity(place, event.sessionId);
  noteEdit(place, event.sessionId, name);
  const { enforcement, editGlobs } = await turnSettings(
    place.projectDir,
    loadConversation(place, event.sessionId),
  );
  if (enforcement === 'off' || editGlobs.length === 0) return {};
  const { matchesGlob } = await import('../../gates/glob.js');
  if (!editGlobs.some((glob) => matchesGlob(glob, name))) return {};

  const { blocks, failures } = await validateEdit(call, file);
  if (failures.length === 0) return {};
  const report = [`The checks after your edit of ${name} failed.`, ...failures].join('\n\n');
  return blocks && enforcement === 'hard'
    ? { refusal: `${report}\n\nFix this before you go on.` }
    : { toAgent: report };
}
