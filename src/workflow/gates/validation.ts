import os from 'node:os';
import type { GateConfig } from '../../config/gate-config.js';
import { workTreeRoot } from '../../config/project-dir.js';
import type { Env } from '../../core/host.js';
import { isInside, portablePath } from '../../core/project-paths.js';
import type { Redact } from '../../core/redact.js';
import type { GateResult } from './check.js';
import { type Command, execute } from './command.js';

export type Moment =
  { when: 'after-edit'; file: string } | { when: 'after-task' | 'before-commit' };

interface Validation {
  /** One for each command that ran. */
  findings: GateResult[];
  /** A command failed, and the settings say that this must be mended first. */
  blocks: boolean;
}

export const FILE_VARIABLE = 'CABINET_VERIFY_FILE';

/**
 * Turns each `{file}` into a variable, quoted to suit where it stands. The shell never reads the
 * name as code.
 */
export function withFileVariable(line: string, platform = os.platform()): string {
  const isWindows = platform === 'win32';
  const variable = isWindows ? `%${FILE_VARIABLE}%` : `\${${FILE_VARIABLE}}`;
  let quote = '';
  return line.replace(isWindows ? /\{file\}|"/g : /\{file\}|\\[\\"']|["']/g, (token) => {
    if (token === '{file}') return quote === '"' ? variable : `${quote}"${variable}"${quote}`;
    // Between single quotes a backslash escapes nothing.
    if (token === quote || (quote === "'" && token === "\\'")) quote = '';
    else if (!quote && token.length === 1) quote = token;
    return token;
  });
}

async function commandsForFile(
  byGlob: Record<string, string[]>,
  root: string,
  absolute: string,
): Promise<Command[]> {
  if (Object.keys(byGlob).length === 0 || !isInside(root, absolute)) return [];
  const file = portablePath(root, absolute);
  const { matchesGlob } = await import('./glob.js');
  const lines = Object.entries(byGlob).flatMap(([glob, lines]) =>
    matchesGlob(glob, file) ? lines : [],
  );
  return [...new Set(lines)].map((line) => ({
    line: withFileVariable(line),
    name: line.replaceAll('{file}', () => file),
    env: { [FILE_VARIABLE]: file.startsWith('-') ? `./${file}` : file },
  }));
}

export function sectionFor({ validation }: GateConfig, { when }: Moment) {
  if (when === 'after-edit') return validation.afterFileEdit;
  return when === 'after-task' ? validation.afterTaskComplete : validation.beforeCommit;
}

/**
 * Runs the commands set for a moment. It takes no lock and records nothing. A `file` is absolute.
 */
export async function validate(
  moment: Moment,
  context: {
    projectDir: string;
    config: GateConfig;
    env: Env;
    redact: Redact;
    signal?: AbortSignal;
  },
  onFinding: (finding: GateResult) => void = () => {},
): Promise<Validation> {
  const { config } = context;
  const { afterFileEdit } = config.validation;
  const root = workTreeRoot(context.projectDir);
  const { enabled, commands } = sectionFor(config, moment);
  const findings: GateResult[] = [];
  let toRun: Command[] = [];
  if (enabled && 'file' in moment)
    toRun = await commandsForFile(afterFileEdit.commands, root, moment.file);
  else if (enabled && Array.isArray(commands))
    toRun = [...new Set(commands)].map((line) => ({ line }));
  for (const command of toRun) {
    if (context.signal?.aborted) break;
    const finding = await execute(command, { ...context, root, timeoutMs: config.gates.timeoutMs });
    findings.push(finding);
    onFinding(finding);
  }
  const mayBlock = moment.when !== 'after-edit' || afterFileEdit.fixErrorsBeforeContinuing;
  return { findings, blocks: mayBlock && findings.some(({ status }) => status === 'fail') };
}
