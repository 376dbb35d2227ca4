import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { readJsonFile } from '../../config/json-file.js';
import { portablePath } from '../../core/project-paths.js';
import type { Changes } from '../../system/changes.js';
import { fail, type GateResult } from './check.js';
import type { Command } from './command.js';
import type { Workspace } from './workspace.js';

const strings = z.record(z.string(), z.string());
const manifestSchema = z.object({
  name: z.string().optional(),
  scripts: strings.catch({}),
  bin: z.union([z.string(), strings]).catch({}),
});

type Manifest = z.infer<typeof manifestSchema> & { folder: string };

/** The gates that are npm scripts, with the names that those go by. */
export const SCRIPT_NAMES = {
  tests: ['test'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types'],
};

/** Scripts that only check or build. A criterion may run them, unlike one that deploys, watches or rewrites files. */
export const CHECKING_SCRIPT =
  /^(?!.*\b(?:watch|fix|write|update|ui|open|dev|deploy|publish|release|prod)\b)(?:(?:test|lint|typecheck|type-check|check-types|check|build)(?::[\w:.-]+)?|format:check)$/;

type ScriptGate = keyof typeof SCRIPT_NAMES;

function manifests({ homes, root }: Workspace): Manifest[] {
  return homes.flatMap((folder) => {
    const file = path.join(folder, 'package.json');
    return fs.existsSync(file) ? { ...readJsonFile(file, portablePath(root, file), manifestSchema), folder } : [];
  });
}

/** On Windows, npm and most installed programs are batch files, which only a shell can start. */
export function program(words: readonly string[]): Command['line'] {
  return os.platform() === 'win32'
    ? words.map((word) => (/^[\w:.-]+$/.test(word) ? word : `"${word}"`)).join(' ')
    : words;
}

export function findScript(workspace: Workspace, names: readonly string[]) {
  for (const { scripts, folder } of manifests(workspace)) {
    const name = names.find((name) => Object.hasOwn(scripts, name) && scripts[name]?.trim());
    if (name) return { name, folder, body: scripts[name] ?? '' };
  }
  return undefined;
}

export function scriptCommand(workspace: Workspace, names: readonly string[], ...flags: string[]): Command | undefined {
  const script = findScript(workspace, names);
  const words = script && ['npm', 'run', script.name, ...(flags.length > 0 ? ['--', ...flags] : [])];
  return words && { line: program(words), name: words.join(' '), cwd: script.folder };
}

/** The npm script that was behind a gate at the base, as a shell line. */
export function scriptLineAtBase({ homes, root }: Workspace, changes: Changes, gate: string): string | undefined {
  const names: string[] = Object.hasOwn(SCRIPT_NAMES, gate) ? SCRIPT_NAMES[gate as ScriptGate] : [];
  for (const folder of names.length > 0 ? homes : []) {
    const scripts =
      parse(changes.textAtBase(portablePath(root, path.join(folder, 'package.json'))) ?? '')?.scripts ?? {};
    const name = names.find((name) => scripts[name] && !String(scripts[name]).includes('no test specified'));
    if (name) return `npm run ${name}`;
  }
  return undefined;
}

/** The absolute path of a bin that the project declares. */
export function findBin(workspace: Workspace, name: string): string | undefined {
  for (const { bin, folder, name: packageName = '' } of manifests(workspace)) {
    const bins = typeof bin === 'string' ? { [packageName.replace(/^@.*\//, '')]: bin } : bin;
    if (Object.hasOwn(bins, name)) return path.resolve(folder, bins[name] ?? '');
  }
  return undefined;
}

export function commandOf(workspace: Workspace, gate: ScriptGate): Command | undefined {
  const line = workspace.config.gates.commands[gate];
  return line ? { line } : scriptCommand(workspace, SCRIPT_NAMES[gate]);
}

/** A missing script is not a pass. */
export async function runScript(workspace: Workspace, gate: ScriptGate): Promise<GateResult> {
  const command = commandOf(workspace, gate);
  if (command) return workspace.run(command);
  return fail(`package.json has no "${SCRIPT_NAMES[gate][0]}" script. Add one, or set gates.commands.${gate}.`);
}

export function lintFixCommand(workspace: Workspace): Command | undefined {
  const { lintFix, commands } = workspace.config.gates;
  if (lintFix !== undefined) return lintFix ? { line: lintFix } : undefined;
  const own = scriptCommand(workspace, ['lint:fix', 'lint-fix', 'fix:lint']);
  // There is no telling what flags a configured line takes.
  if (own || commands.lint) return own;
  const isBiome = /\bbiome (check|lint)\b[^&|;]*$/.test(findScript(workspace, SCRIPT_NAMES.lint)?.body ?? '');
  return scriptCommand(workspace, SCRIPT_NAMES.lint, isBiome ? '--write' : '--fix');
}
