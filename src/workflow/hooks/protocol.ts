// Claude Code's side of the hooks: what it sends, and what it understands. Checked by hand, because
// zod is slow to load.

import { UserError } from '../../core/errors.js';
import { clipMiddle, printable } from '../../core/text.js';

export const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

export const SHELL_TOOLS = ['Bash', 'PowerShell'];

/**
 * Background work of these types may never end, as a dev server does not, so no stop waits for it.
 */
const ENDLESS_WORK = ['shell', 'monitor'];

/** Claude Code cuts strings at 10,000 characters, and what to run stands at their end. */
const EDGE_CHARS = 4900;

export interface HookEvent {
  name: string;
  sessionId: string;
  cwd: string;
  /** Absent where a program sent the prompt, to report on a background job. */
  prompt?: string;
  /** The agent may read and plan, but not edit. */
  planning: boolean;
  /** The file of an edit tool. */
  editedFile?: string;
  /** The line of the Bash or PowerShell tool. */
  command?: string;
  isPowerShell: boolean;
  /** At a stop: the agent's last words. */
  lastMessage: string;
  /** At a stop: a subagent is still at work, and will wake the agent again. */
  awaitsSubagent: boolean;
}

/**
 * An empty reply lets the event pass. We never say "allow", which would skip the user's own
 * permission prompt.
 */
export interface HookReply {
  /** Refuses the stop or the tool call, and tells the agent why. */
  refusal?: string;
  toAgent?: string;
  toUser?: string;
}

function parseObject(json: string): Record<string, unknown> {
  try {
    const value = JSON.parse(json);
    if (typeof value === 'object' && value !== null) return value;
  } catch {
    // The parser's message would quote the input, which may hold a secret.
  }
  throw new UserError('stdin must hold one Claude Code hook event, as a JSON object.');
}

export function parseEvent(json: string): HookEvent {
  const event = parseObject(json);
  const text = (value: unknown, name: string): string => {
    if (typeof value === 'string') return value;
    throw new UserError(`The event on stdin has no text in "${name}".`);
  };
  const name = text(event.hook_event_name, 'hook_event_name');
  const tool =
    name === 'PreToolUse' || name === 'PostToolUse' ? text(event.tool_name, 'tool_name') : '';
  const isNotice =
    event.source === 'system' ||
    event.source === 'poll_event' ||
    /^\s*<task-notification>/.test(String(event.prompt));
  const background = Array.isArray(event.background_tasks) ? event.background_tasks : [];
  const input = (event.tool_input ?? {}) as Record<string, unknown>;
  return {
    name,
    sessionId: text(event.session_id, 'session_id'),
    cwd: text(event.cwd, 'cwd'),
    planning: event.permission_mode === 'plan',
    prompt: name === 'UserPromptSubmit' && !isNotice ? text(event.prompt, 'prompt') : undefined,
    editedFile: EDIT_TOOLS.includes(tool)
      ? text(input.file_path ?? input.notebook_path, 'tool_input.file_path')
      : undefined,
    command: SHELL_TOOLS.includes(tool) ? text(input.command, 'tool_input.command') : undefined,
    isPowerShell: tool === 'PowerShell',
    lastMessage:
      typeof event.last_assistant_message === 'string' ? event.last_assistant_message : '',
    awaitsSubagent: background.some(
      (work) =>
        !ENDLESS_WORK.includes(work?.type) &&
        !/^(?:completed|failed|killed|stopped)$/.test(work?.status),
    ),
  };
}

/** What goes to stdout. */
export function formatReply(
  eventName: string | undefined,
  reply: HookReply,
  redact: (text: string) => string,
): string {
  const [refusal, additionalContext, systemMessage] = [
    reply.refusal,
    reply.toAgent,
    reply.toUser,
  ].map((text) => (text ? clipMiddle(printable(redact(text)), EDGE_CHARS) : undefined));
  if (!refusal && !additionalContext && !systemMessage) return '';
  const denial =
    refusal && eventName === 'PreToolUse'
      ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
      : undefined;
  const output = {
    ...(refusal && !denial && { decision: 'block', reason: refusal }),
    ...((denial || additionalContext) && {
      hookSpecificOutput: { hookEventName: eventName, ...denial, additionalContext },
    }),
    systemMessage,
  };
  return `${JSON.stringify(output)}\n`;
}
