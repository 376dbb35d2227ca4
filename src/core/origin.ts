import * as z from 'zod';
import type { Host } from './host.js';

/** A route from a later version is dropped. */
export const routeSchema = z
  .enum(['terminal', 'page', 'handshake', 'command', 'api', 'snapshot', 'file', 'pull-request'])
  .optional()
  .catch(undefined);

/** How an answer reached us. We find this out ourselves: no responder can state it. */
export interface Origin {
  route?: z.infer<typeof routeSchema>;
  /**
   * It came through a process that a coding agent started, so only that agent says that a person
   * gave it.
   */
  relayed?: true;
}

/** What Claude Code, Codex, Cursor and Gemini CLI set in the commands that they run. */
export const AGENT_VARIABLES = [
  'CLAUDECODE',
  'CLAUDE_CODE_CHILD_SESSION',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'CURSOR_AGENT',
  'GEMINI_CLI',
];

/** The origin of an answer that this process takes in. */
export function originIn(host: Host, route: NonNullable<Origin['route']>): Origin {
  // Claude Code's editor extensions also set CLAUDECODE in the terminal that the person types in.
  const isAgents = (name: string) =>
    Boolean(host.env[name]) && !(name === 'CLAUDECODE' && host.stdin.isTTY);
  return AGENT_VARIABLES.some(isAgents) ? { route, relayed: true } : { route };
}

/** An agent gave this verdict, or passed it on. */
export function cameThroughAgent({ by, relayed }: { by: string } & Origin): boolean {
  return by === 'agent' || relayed === true;
}
