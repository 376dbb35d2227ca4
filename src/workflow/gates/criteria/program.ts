import fs from 'node:fs';
import path from 'node:path';
import { portablePath } from '../../../core/project-paths.js';
import { readHead } from '../../../system/files.js';
import { fail, type GateResult } from '../check.js';
import { findBin, program, scriptCommand } from '../scripts.js';
import type { Workspace } from '../workspace.js';
import type { Doubt } from './source.js';

function isForNode(bin: string): boolean {
  const firstLine = readHead(bin, 200).toString().split('\n')[0] ?? '';
  return firstLine.startsWith('#!') ? /[\s/]node\s*$/.test(firstLine) : /\.[cm]?js$/.test(bin);
}

/** A criterion is text that anyone may have written, so it can only pick a command that the project has declared. */
export async function checkCommand(workspace: Workspace, command: string): Promise<GateResult | Doubt> {
  const { root, config } = workspace;
  const name = `${command} --help`;
  const bin = findBin(workspace, command);
  if (bin) {
    if (!fs.existsSync(bin)) return fail(`The bin ${command} is ${portablePath(root, bin)}, which does not exist`);
    return workspace.run({ name, line: isForNode(bin) ? [process.execPath, bin, '--help'] : program([bin, '--help']) });
  }
  const script = scriptCommand(workspace, [command.replace(/^npm (run(-script)? |(?=(test|start)$))/, '')], '--help');
  if (script) return workspace.run(script);
  if (config.gates.allowedCommands.includes(command)) {
    const [first = '', ...rest] = command.split(' ');
    const installed = path.join(root, 'node_modules', '.bin', first);
    return workspace.run({ name, line: program([fs.existsSync(installed) ? installed : first, ...rest, '--help']) });
  }
  return {
    status: 'ask',
    detail: `"${command}" was not run: it is not a bin or script of the project, nor in gates.allowedCommands`,
  };
}
