// Tells the failing tests that a change broke from those that it inherited, by running the tests on
// a copy of the base.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { shortHash } from '../../core/hash.js';
import { projectPaths } from '../../core/project-paths.js';
import { listSome } from '../../core/text.js';
import { readJsonIfValid, remove, writeJson } from '../../system/files.js';
import { checkOutInto } from '../../system/git.js';
import { type Command, execute } from './command.js';
import { dependsOn } from './packages.js';
import { changedPackages } from './scripts.js';
import type { Workspace } from './workspace.js';

/** How TAP, Node's runner, Vitest, Jest, pytest and Go each start the line of a failed test. */
const FAILED_TEST = /^\s*(?:not ok \d+ -|✖|FAIL {2}|●|FAILED|--- FAIL:) ?(.+)$/gm;
const NO_NAME = /^(?:failing tests:|Console|Test suite failed to run|\(|\d+ problems?)|\[ \S+ \]$/;

export function failedTestsIn(output: string): string[] {
  const names = [...output.matchAll(FAILED_TEST)].map(([, name = '']) =>
    name.replace(/ \(?[\d.]+ ?m?s\)?$|(?<=::\S+) - .*$/, '').trim(),
  );
  return [...new Set(names.filter((name) => !NO_NAME.test(name)))];
}

async function runAtBase(
  { root, homes, changes, shell }: Workspace,
  command: Command,
): Promise<string[] | undefined> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-'));
  const copy = path.join(folder, 'base');
  const inCopy = (place: string) => path.join(copy, path.relative(root, place));
  try {
    checkOutInto(root, changes.base, copy);
    for (const packages of homes.map((home) => path.join(home, 'node_modules'))) {
      const isWanted =
        fs.existsSync(packages) &&
        fs.existsSync(path.dirname(inCopy(packages))) &&
        !fs.existsSync(inCopy(packages));
      if (isWanted) fs.symlinkSync(packages, inCopy(packages), 'junction');
    }
    // Should the tests start a walkthrough, nobody is to be asked about the old code.
    const unattended = {
      ...command,
      cwd: inCopy(command.cwd ?? root),
      env: { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' },
    };
    const { exitCode, output = '' } = await execute(unattended, { ...shell, isAsking: undefined });
    return exitCode === null ? undefined : failedTestsIn(output);
  } finally {
    remove(folder);
  }
}

async function failingAtBase(workspace: Workspace, command: Command): Promise<string[]> {
  const file = path.join(projectPaths(workspace.projectDir).state, 'base-failures.json');
  const key = shortHash(JSON.stringify([workspace.changes.base, command.line, command.cwd]));
  const saved = readJsonIfValid(file) as { key?: string; names?: string[] } | null | undefined;
  if (saved?.key === key && Array.isArray(saved.names)) return saved.names;
  workspace.onCommand?.('the same tests, on a copy of the base');
  const names = await runAtBase(workspace, command);
  if (names) writeJson(file, { key, names });
  return names ?? [];
}

/**
 * A line for the failed tests that also fail at the base, and one for the rest. They fail the gate
 * either way.
 */
export async function describeBaseFailures(
  workspace: Workspace,
  command: Command,
  output: string,
): Promise<string[]> {
  const now = failedTestsIn(output);
  const { changes, config } = workspace;
  if (now.length === 0 || !config.gates.testBase) return [];
  // In the copy, the links between a workspace's packages would still lead to today's code.
  const changed = changedPackages(workspace);
  if (
    changes.files.length > 0 &&
    changed.some((user) => changed.some((used) => dependsOn(user, used)))
  )
    return [];
  const before = changes.files.length === 0 ? now : await failingAtBase(workspace, command);
  const [old, fresh] = [
    now.filter((name) => before.includes(name)),
    now.filter((name) => !before.includes(name)),
  ];
  if (old.length === 0) return [];
  return [
    `Already failing at the base, ${changes.base.slice(0, 8)}: ${listSome(old)}.`,
    fresh.length > 0
      ? `Failing only with this change: ${listSome(fresh)}.`
      : 'This change broke no other test.',
  ];
}
