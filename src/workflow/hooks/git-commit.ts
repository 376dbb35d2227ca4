import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { commandsIn, unwrapped } from '../../system/shell.js';

const GIT_OPTIONS_WITH_VALUE = ['-c', '--git-dir', '--namespace', '--config-env'];
const COMMIT_OPTIONS_WITH_VALUE =
  /^(?:-[aeinoqsv]*[mFcCt]|--(?:message|file|author|date|template|trailer|fixup|squash|reuse-message|reedit-message|cleanup))$/;

/** A `git commit` in a shell line, and what decides which files it will hold. */
export interface Commit {
  folder: string;
  /** The `git add` commands that come before it in the line. */
  adds: { folder: string; args: string[] }[];
  /** It takes every edit to a tracked file. */
  all: boolean;
  /** It takes only these, if there are any. */
  paths: string[];
  skipsHooks: boolean;
}

/** A folder that only the shell could work out counts as the one that we are in. */
function enter(from: string, to: string | undefined): string {
  if (to?.startsWith('~/')) return path.join(os.homedir(), to.slice(2));
  if (to === undefined || /^[~-]|\$/.test(to)) return from;
  // Git Bash writes C:\Users as /c/Users.
  const [, drive, rest = '/'] =
    /^(?:\/(?:cygdrive\/|mnt\/)?(?=[a-z](?:\/|$))|(?=[a-z]:))([a-z]):?([\\/].*)?$/i.exec(to) ?? [];
  if (!drive || fs.existsSync(to)) return path.resolve(from, to);
  return process.platform === 'win32' ? path.resolve(`${drive}:${rest}`) : from;
}

/** A git command less the options before its name, and the folder that those lead to. */
function gitCommand(
  args: string[],
  cwd: string,
): { folder: string; name?: string; args: string[] } {
  const [first, second, ...rest] = args;
  if (first?.startsWith('--work-tree='))
    return gitCommand(args.slice(1), enter(cwd, first.replace(/.*?=/, '')));
  if (first === '-C' || first === '--work-tree') return gitCommand(rest, enter(cwd, second));
  if (first?.startsWith('-'))
    return gitCommand(GIT_OPTIONS_WITH_VALUE.includes(first) ? rest : args.slice(1), cwd);
  return { folder: cwd, name: first, args: args.slice(1) };
}

/** Undefined for a call that commits nothing. */
function readCommit(args: string[]): Omit<Commit, 'folder' | 'adds'> | undefined {
  const words = args.filter((_, index) => !COMMIT_OPTIONS_WITH_VALUE.test(args[index - 1] ?? ''));
  const has = (letter: string, long: string) =>
    words.some((word) => word === long || new RegExp(`^-[aeinoqsv]*${letter}`).test(word));
  if (words.includes('--dry-run') || has('h', '--help')) return undefined;
  const paths = words.filter((word) => !word.startsWith('-'));
  return {
    all: has('a', '--all'),
    paths: has('i', '--include') ? [] : paths,
    skipsHooks: has('n', '--no-verify'),
  };
}

/** As much of a PowerShell line as finding a commit needs, in the words of a POSIX shell. */
export function fromPowerShell(line: string): string {
  return line
    .replace(/@(['"])\r?\n[\s\S]*?\n\1@/g, "''")
    .replace(/<#[\s\S]*?#>/g, '')
    .replace(/\$[\w:]+ *\+?= */g, '')
    .replace(/\bpop-location\b/gi, 'popd')
    .replace(/`\r?\n/g, ' ')
    .replace(/`./g, '')
    .replaceAll('\\', '/')
    .replace(/\b(?:set-location|push-location|sl|chdir|cd)(?: +-(?:literal)?path)?(?= )/gi, 'cd')
    .replace(/\bgit(?:\.exe)?\b(?=['"]? )/gi, 'git')
    .replace(/\b(?:if|elseif|else|try|catch|finally|foreach|while)\b *(?=[({])/gi, ';')
    .replace(/(?:^|(?<=[;\n{])) *& /g, ' ')
    .replace(/[{}()]/g, '\n')
    .replaceAll(';', '\n');
}

/**
 * Each `git commit` that a shell line runs. Text that only mentions it, as `echo` or `grep` might,
 * gives none.
 */
export function commitsIn(line: string, cwd: string): Commit[] {
  if (!line.includes('commit')) return [];
  const commits: Commit[] = [];
  const adds: Commit['adds'] = [];
  /** For each scope that has left its parent's folder: the folders that it has been in. */
  const trails = new Map<number | undefined, string[]>();
  for (const shellCommand of commandsIn(line)) {
    const { scopes, input } = shellCommand;
    const trail = trails.get(scopes.findLast((start) => trails.has(start))) ?? [cwd];
    const here = trail.at(-1) ?? cwd;
    const [name = '', ...args] = unwrapped(shellCommand);
    const program = path.win32.basename(name, '.exe');
    const script = args[args.findIndex((arg) => /^-(\w*c|command)$/i.test(arg)) + 1] ?? '';
    if (program === 'popd' || (program === 'cd' && args[0] === '-'))
      trails.set(scopes.at(-1), trail.slice(0, -1));
    else if (program === 'cd' || program === 'pushd')
      trails.set(scopes.at(-1), [...trail, enter(here, args[0])]);
    else if (program === 'eval') commits.push(...commitsIn(args.join(' '), here));
    else if (/^(?:ba|da|z)?sh$/.test(program)) commits.push(...commitsIn(input ?? script, here));
    else if (/^(?:pwsh|powershell)$/.test(program))
      commits.push(...commitsIn(fromPowerShell(script), here));
    else if (program === 'git') {
      const command = gitCommand(args, here);
      const commit = command.name === 'commit' && readCommit(command.args);
      if (commit) commits.push({ ...commit, folder: command.folder, adds: [...adds] });
      else if (command.name === 'add') adds.push(command);
    }
  }
  return commits;
}
