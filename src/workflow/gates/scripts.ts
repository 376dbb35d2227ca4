import os from 'node:os';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { isInside, portablePath } from '../../core/project-paths.js';
import type { Changes } from '../../system/changes.js';
import { isDocument, isPickedName, isTooling } from '../scan/file-kinds.js';
import { fail, fullText, type GateResult } from './check.js';
import type { Command } from './command.js';
import {
  affectedPackages,
  inDependencyOrder,
  type Manifest,
  readManifest,
  workspacePackages,
} from './packages.js';
import type { Workspace } from './workspace.js';

/** The gates that are npm scripts, with the names that those go by. */
export const SCRIPT_NAMES = {
  tests: ['test'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types'],
  build: ['build'],
};

/**
 * Scripts that only check or build. A criterion may run them, unlike one that deploys, watches or
 * rewrites files.
 */
export const CHECKING_SCRIPT =
  /^(?!.*\b(?:watch|fix|write|update|ui|open|dev|deploy|publish|release|prod)\b)(?:(?:test|lint|typecheck|type-check|check-types|check|build)(?::[\w:.-]+)?|format:check)$/;

/** A root script that is just this already runs the test script of every package. */
const TESTS_EVERY_PACKAGE =
  /^(?:npm (?:run )?test(?: --if-present)? (?:--workspaces|-ws)(?: --if-present)?|pnpm (?:-r|--recursive) (?:run )?test|(?:turbo|lerna) (?:run )?test)$/;
/** What `npm init` writes. It only fails. */
const PLACEHOLDER = 'no test specified';

export type ScriptGate = keyof typeof SCRIPT_NAMES;

function manifests({ homes, root }: Workspace): Manifest[] {
  return homes.flatMap((folder) => readManifest(root, folder) ?? []);
}

/** On Windows, npm and most installed programs are batch files, which only a shell can start. */
export function program(words: readonly string[]): Command['line'] {
  return os.platform() === 'win32'
    ? words.map((word) => (/^[\w:.-]+$/.test(word) ? word : `"${word}"`)).join(' ')
    : words;
}

function scriptIn({ scripts, folder }: Manifest, names: readonly string[]) {
  const name = names.find((name) => Object.hasOwn(scripts, name) && scripts[name]?.trim());
  return name ? { name, folder, body: scripts[name] ?? '' } : undefined;
}

export function findScript(workspace: Workspace, names: readonly string[]) {
  return manifests(workspace).flatMap((manifest) => scriptIn(manifest, names) ?? [])[0];
}

function npmRun(
  { name, folder }: { name: string; folder: string },
  flags: string[] = [],
): Command & { name: string } {
  const words = ['npm', 'run', name, ...(flags.length > 0 ? ['--', ...flags] : [])];
  return { line: program(words), name: words.join(' '), cwd: folder };
}

export function scriptCommand(
  workspace: Workspace,
  names: readonly string[],
  ...flags: string[]
): Command | undefined {
  const script = findScript(workspace, names);
  return script && npmRun(script, flags);
}

/** The npm script that was behind a gate at the base, as a shell line. */
export function scriptLineAtBase(
  { homes, root }: Workspace,
  changes: Changes,
  gate: string,
): string | undefined {
  const names: string[] = Object.hasOwn(SCRIPT_NAMES, gate) ? SCRIPT_NAMES[gate as ScriptGate] : [];
  for (const folder of names.length > 0 ? homes : []) {
    const scripts =
      parse(changes.textAtBase(portablePath(root, path.join(folder, 'package.json'))) ?? '')
        ?.scripts ?? {};
    const name = names.find(
      (name) => scripts[name] && !String(scripts[name]).includes(PLACEHOLDER),
    );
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

/** The workspace's packages that the change touches, or that depend on one that it touches. */
export function changedPackages(
  workspace: Workspace,
  packages = workspacePackages(workspace.root, workspace.projectDir),
) {
  if (packages.length === 0) return [];
  const files = workspace.changes.files.flatMap((file) => [file.path, file.movedFrom ?? file.path]);
  // Work that is committed on the main branch differs from no base, so any package may have
  // changed.
  if (files.length === 0) return packages;
  // No manifest says who uses the lockfile, a shared tsconfig or a folder of data.
  const isShared = (file: string) =>
    !isDocument(file) &&
    !isTooling(file) &&
    !isPickedName(file) &&
    !packages.some(({ folder }) => isInside(folder, path.join(workspace.root, file)));
  if (files.some(isShared)) return packages;
  return affectedPackages(
    packages,
    files.map((file) => path.join(workspace.root, file)),
  );
}

/**
 * A root script that lints, checks types or builds is taken to cover the packages. One that tests
 * often covers only its own folder, so the changed packages' tests run as well.
 */
function scriptsOf(workspace: Workspace, gate: ScriptGate) {
  const { root, projectDir } = workspace;
  const names = SCRIPT_NAMES[gate];
  const packages = workspacePackages(root, projectDir);
  const first = findScript(workspace, names);
  const isAtRoot = first?.folder === root && !first.body.includes(PLACEHOLDER);
  if (
    packages.length === 0 ||
    (isAtRoot && (gate !== 'tests' || TESTS_EVERY_PACKAGE.test(first.body.trim())))
  )
    return first ? [first] : [];
  const scriptsIn = (members: Manifest[]) =>
    inDependencyOrder(members)
      .flatMap((manifest) => scriptIn(manifest, names) ?? [])
      .filter(({ body }) => !body.includes(PLACEHOLDER));
  const changed = changedPackages(workspace, packages);
  const own = isAtRoot ? [first] : scriptsIn(manifests(workspace));
  const isOwn = ({ folder }: Manifest) => own.some((script) => script.folder === folder);
  const inPackages = scriptsIn(
    packages.filter((member) => changed.includes(member) || isOwn(member)),
  );
  const scripts = [
    ...inPackages,
    ...own.filter(({ folder }) => !inPackages.some((script) => script.folder === folder)),
  ];
  return scripts.length > 0 ? scripts : scriptsIn(packages);
}

/** Several in a workspace, and none if there is no such script. */
export function commandsOf(workspace: Workspace, gate: ScriptGate): Command[] {
  const line = workspace.config.gates.commands[gate];
  if (line) return [{ line }];
  const scripts = scriptsOf(workspace, gate);
  return scripts.map((script) => {
    const command = npmRun(script);
    const place = portablePath(workspace.root, script.folder);
    const isUsual = !place || (scripts.length === 1 && script.folder === workspace.projectDir);
    return isUsual ? command : { ...command, name: `${command.name} (in ${place})` };
  });
}

export function hasCommand(workspace: Workspace, gate: ScriptGate): boolean {
  return commandsOf(workspace, gate).length > 0;
}

/** A missing script is not a pass. `explain` gives warnings for a command that failed. */
export async function runScript(
  workspace: Workspace,
  gate: ScriptGate,
  explain?: (command: Command, output: string) => Promise<string[]>,
): Promise<GateResult> {
  const results: GateResult[] = [];
  for (const command of commandsOf(workspace, gate)) {
    const result = await workspace.run(command);
    const warnings =
      result.status === 'fail' ? await explain?.(command, result.output ?? '') : undefined;
    results.push(warnings?.length ? { ...result, warnings } : result);
  }
  const failed = results.filter(({ status }) => status === 'fail');
  const unanswered = results.filter(({ status }) => status === 'unanswered');
  const [worst, ...others] = [failed, unanswered, results].find((some) => some.length > 0) ?? [];
  if (!worst)
    return fail(
      `package.json has no "${SCRIPT_NAMES[gate][0]}" script. Add one, or set gates.commands.${gate}.`,
    );
  if (others.length === 0) return worst;
  const all = [worst, ...others];
  return {
    status: worst.status,
    detail: all.map(({ detail }) => detail).join('; '),
    output: failed.map(fullText).join('\n') || undefined,
    warnings: all.some(({ warnings }) => warnings)
      ? all.flatMap(({ warnings = [] }) => warnings)
      : undefined,
    durationMs: all.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0),
  };
}

export function lintFixCommand(workspace: Workspace): Command | undefined {
  const { lintFix, commands } = workspace.config.gates;
  if (lintFix !== undefined) return lintFix ? { line: lintFix } : undefined;
  const own = scriptCommand(workspace, ['lint:fix', 'lint-fix', 'fix:lint']);
  // There is no telling what flags a configured line takes.
  if (own || commands.lint) return own;
  const isBiome = /\bbiome (check|lint)\b[^&|;]*$/.test(
    findScript(workspace, SCRIPT_NAMES.lint)?.body ?? '',
  );
  return scriptCommand(workspace, SCRIPT_NAMES.lint, isBiome ? '--write' : '--fix');
}
