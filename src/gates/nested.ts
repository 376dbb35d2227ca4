import path from 'node:path';
import { EXIT } from '../core/exit-codes.js';
import { PACKAGE_ROOT } from '../system/package-info.js';
import type { Finding } from './check.js';
import type { Command } from './command.js';
import type { Job } from './job.js';

/** Runs a gate's command. It may start a walkthrough, whose exit code 3 is a missing answer and no failure. */
export async function runGateCommand({ run, workspace }: Job, command: Command): Promise<Finding> {
  const runsBefore = run.history.runs.size;
  const finding = await workspace.run(command);
  if (finding.exitCode !== EXIT.incomplete || run.history.runs.size === runsBefore) return finding;
  return { ...finding, status: 'unanswered', detail: finding.detail.replace(/exited with 3$/, 'is incomplete') };
}

/** `cabinet-verify run` as a child. It joins this run, so its questions come through the same queue. */
export function walkthroughCommand({ workspace }: Job, args: string[], env: Command['env'] = {}): Command {
  return {
    line: [process.execPath, path.join(PACKAGE_ROOT, 'bin', 'cabinet-verify.js'), 'run', ...args],
    name: runLine(args),
    cwd: workspace.projectDir,
    env: { CABINET_VERIFY_SKIP_FRESH_PASSES: workspace.shell.env.CABINET_VERIFY_SKIP_FRESH_PASSES || '1', ...env },
    // Each step has its own timeout.
    untimed: true,
  };
}

/** The command as a person would type it. */
export function runLine(args: string[]): string {
  const quoted = args.map((arg) => (/^[\p{L}\p{N}_./:@-]+$/u.test(arg) ? arg : `'${arg.replaceAll("'", `'\\''`)}'`));
  return ['cabinet-verify run', ...quoted].join(' ');
}
