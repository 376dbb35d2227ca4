import { isUtf8 } from 'node:buffer';
import { explain, messageOf, UserError } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import { redactor, secretsIn } from '../../core/redact.js';
import { decodeUtf8 } from '../../core/text.js';
import type { HookCall } from './hook-call.js';
import { locate } from './locate.js';
import { formatReply, type HookEvent, type HookReply, parseEvent } from './protocol.js';

type Handler = { handle(call: HookCall): Promise<HookReply> };

// Each event loads its own handler, and each handler loads the ledger only once it has something to
// judge.
const HANDLERS = new Map<string, () => Promise<Handler>>([
  ['SessionStart', () => import('./events/session-start.js')],
  ['UserPromptSubmit', () => import('./events/prompt.js')],
  ['PreToolUse', () => import('./events/before-tool.js')],
  ['PostToolUse', () => import('./events/after-edit.js')],
  ['Stop', () => import('./events/stop.js')],
]);

/**
 * Claude Code's events skip the decoder, which would add a quarter to each hook's time. An event
 * that a person pipes in is read like any file of theirs.
 */
async function textOf(bytes: Uint8Array): Promise<string> {
  return isUtf8(bytes) && !bytes.includes(0)
    ? decodeUtf8(bytes)
    : (await import('../../core/encoding.js')).decodeText(bytes);
}

function projectFlag(args: readonly string[]): string | undefined {
  if (args.length === 0) return undefined;
  const [flag, project, ...extra] = args.flatMap(
    (arg) => /^(--project)=(.*)$/s.exec(arg)?.slice(1) ?? arg,
  );
  if (flag === '--project' && project && extra.length === 0) return project;
  throw new UserError(
    `\`hook\` takes only --project <folder>, and was given: ${args.join(' ')}. Run \`cabinet-verify hooks install\` again.`,
  );
}

/**
 * Gives what to print for one event. It never throws: a fault lets the event pass, and the user is
 * told.
 */
export async function answerHook(
  args: readonly string[],
  readInput: () => Promise<Uint8Array>,
  env: Env,
): Promise<string> {
  let event: HookEvent | undefined;
  let reply: HookReply = {};
  try {
    event = parseEvent(await textOf(await readInput()));
    const project = projectFlag(args);
    const handler = await HANDLERS.get(event.name)?.();
    if (handler) reply = await handler.handle({ event, place: locate(event.cwd, project), env });
  } catch (error) {
    const why = explain(error) ?? `It hit a fault of its own: ${messageOf(error)}`;
    reply = {
      toUser: `cabinet-verify could not check ${event ? `this ${event.name} event` : 'a hook event'}, and let it pass. ${why}`,
    };
  }
  return formatReply(event?.name, reply, (text) => redactor(secretsIn(env))(text));
}
