// A criterion is text that anyone may have written, so it can only pick a command that the project
// has allowed.
import fs from 'node:fs';
import path from 'node:path';
import { portablePath } from '../../../core/project-paths.js';
import { readHead } from '../../../system/files.js';
import { fail, type GateResult } from '../check.js';
import {
  CHECKING_SCRIPT,
  findBin,
  hasCommand,
  program,
  runScript,
  scriptCommand,
} from '../scripts.js';
import type { Workspace } from '../workspace.js';
import type { Doubt } from './claims.js';

function isForNode(bin: string): boolean {
  const firstLine = readHead(bin, 200).toString().split('\n')[0] ?? '';
  return firstLine.startsWith('#!') ? /[\s/]node\s*$/.test(firstLine) : /\.[cm]?js$/.test(bin);
}

const scriptNameIn = (command: string) =>
  command.replace(/^(?:npm (?:run(?:-script)? |(?=(?:test|start)$))|(?:pnpm|yarn) (?:run )?)/, '');

const notAllowed = (command: string): Doubt => ({
  status: 'ask',
  detail: `"${command}" was not run: it is no test, lint, type or build script, and is not in gates.allowedCommands`,
});

/** Undefined if the command is not a script that may be run. */
async function runAsScript(workspace: Workspace, command: string): Promise<GateResult | undefined> {
  const name = scriptNameIn(command);
  const isAllowed =
    CHECKING_SCRIPT.test(name) ||
    workspace.config.gates.allowedCommands.map(scriptNameIn).includes(name);
  const script = isAllowed ? scriptCommand(workspace, [name]) : undefined;
  if (script) return workspace.run(script);
  return isAllowed && name !== command ? fail(`package.json has no "${name}" script`) : undefined;
}

/** "Command X works": a script does its work, and any other program starts and gives its help. */
export async function checkCommand(
  workspace: Workspace,
  command: string,
): Promise<GateResult | Doubt> {
  const { root, config } = workspace;
  const name = `${command} --help`;
  const bin = findBin(workspace, command);
  if (bin) {
    if (!fs.existsSync(bin))
      return fail(`The bin ${command} is ${portablePath(root, bin)}, which does not exist`);
    return workspace.run({
      name,
      line: isForNode(bin) ? [process.execPath, bin, '--help'] : program([bin, '--help']),
    });
  }
  const asScript = await runAsScript(workspace, command);
  if (asScript || !config.gates.allowedCommands.includes(command))
    return asScript ?? notAllowed(command);
  const [first = '', ...rest] = command.split(' ');
  const installed = path.join(root, 'node_modules', '.bin', first);
  return workspace.run({
    name,
    line: program([fs.existsSync(installed) ? installed : first, ...rest, '--help']),
  });
}

/** "`X` succeeds": the very line, which the settings must hold, exits 0. */
export async function checkSucceeds(
  workspace: Workspace,
  command: string,
): Promise<GateResult | Doubt> {
  const { gates, validation } = workspace.config;
  const allowed = [
    ...gates.allowedCommands,
    ...Object.values(gates.commands),
    ...validation.afterTaskComplete.commands,
    ...validation.beforeCommit.commands,
  ];
  return (
    (await runAsScript(workspace, command)) ??
    (allowed.includes(command) ? workspace.run({ line: command }) : notAllowed(command))
  );
}

export async function checkBuild(workspace: Workspace): Promise<GateResult | Doubt> {
  return hasCommand(workspace, 'build')
    ? runScript(workspace, 'build')
    : { status: 'ask', detail: 'There is no "build" script, and no gates.commands.build' };
}
