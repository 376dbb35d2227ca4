import fs from 'node:fs';
import path from 'node:path';

const TOKEN =
  /[^\S\n]+|\\\n|#.*|<<-?\s*(['"]?)([\w.-]+)\1|[;&|()`\n]|(?:'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?|\\.|[^\s;&|()`'"\\<]|<(?!<))+|[\s\S]/y;
const SEPARATOR = /^[;&|()`\n]$/;
/** Words that may stand before the program's name. */
const PREFIX =
  /^(?:\w+=.*|-.*|\d+[smh]?|[{!]|if|then|else|elif|do|while|until|time|env|command|exec|sudo|nice|nohup|timeout|xargs)$/s;
const GIT_OPTIONS_WITH_VALUE = ['-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];
const COMMIT_OPTIONS_WITH_VALUE = /^(?:-[a-z]*m|--message|-F|--file)$/;

function unquote(word: string): string {
  return word.replace(
    /'([^']*)'?|"((?:[^"\\]|\\[\s\S])*)"?|\\(.)/g,
    (_all, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
  );
}

/** The words of each simple command, with "(" and ")" as commands of their own. Here-documents and comments are left out. */
function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  const token = new RegExp(TOKEN);
  const hereDocuments: string[] = [];
  for (let match = token.exec(line); match; match = token.exec(line)) {
    const [text, , delimiter] = match;
    if (delimiter) hereDocuments.push(delimiter);
    else if (text === '(' || text === ')') commands.push([text], []);
    else if (SEPARATOR.test(text)) commands.push([]);
    else if (!/^(?:\s|#|\\\n)/.test(text)) commands.at(-1)?.push(unquote(text));
    for (const end of text === '\n' ? hereDocuments.splice(0) : []) {
      const last = new RegExp(`^\\t*${end.replaceAll('.', '\\.')}$`, 'gm');
      last.lastIndex = token.lastIndex;
      token.lastIndex = last.test(line) ? last.lastIndex : line.length;
    }
  }
  return commands;
}

/** A folder that only the shell could work out counts as the one that we are in. */
function enter(from: string, to: string | undefined): string {
  if (to === undefined || /^[~-]|\$/.test(to)) return from;
  // Git Bash writes C:\Users as /c/Users.
  const [, drive, rest = '/'] =
    /^(?:\/(?:cygdrive\/|mnt\/)?(?=[a-z](?:\/|$))|(?=[a-z]:))([a-z]):?([\\/].*)?$/i.exec(to) ?? [];
  if (!drive || fs.existsSync(to)) return path.resolve(from, to);
  return process.platform === 'win32' ? path.resolve(`${drive}:${rest}`) : from;
}

function gitCommitFolder(args: string[], cwd: string): string | undefined {
  const [first, second, ...rest] = args;
  if (first === '-C') return gitCommitFolder(rest, enter(cwd, second));
  if (first?.startsWith('-'))
    return gitCommitFolder(GIT_OPTIONS_WITH_VALUE.includes(first) ? rest : args.slice(1), cwd);
  const commitsNothing = (arg: string, index: number) =>
    ['--dry-run', '--help', '-h'].includes(arg) && !COMMIT_OPTIONS_WITH_VALUE.test(args[index - 1] ?? '');
  return first === 'commit' && !args.some(commitsNothing) ? cwd : undefined;
}

/** As much of a PowerShell line as finding a commit needs, in the words of a POSIX shell. */
export function fromPowerShell(line: string): string {
  return line
    .replace(/@(['"])\r?\n[\s\S]*?\n\1@/g, "''")
    .replace(/`\r?\n/g, ' ')
    .replace(/`./g, '')
    .replaceAll('\\', '/')
    .replace(/\b(?:set-location|push-location|sl|chdir|cd)(?: +-(?:literal)?path)?(?= )/gi, 'cd')
    .replace(/\bgit(?:\.exe)?\b(?=['"]? )/gi, 'git')
    .replace(/[{}]/g, ';');
}

/** The folders in which a shell line runs `git commit`. Text that only mentions it, as `echo` or `grep` might, gives none. */
export function commitFolders(line: string, cwd: string): string[] {
  if (!line.includes('commit')) return [];
  const folders: string[] = [];
  const outer: string[] = [];
  let here = cwd;
  for (const words of simpleCommands(line)) {
    const [name = '', ...args] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !PREFIX.test(word)),
      ),
    );
    const program = path.win32.basename(name, '.exe');
    if (name === '(') outer.push(here);
    else if (name === ')') here = outer.pop() ?? here;
    else if (program === 'cd' || program === 'pushd') here = enter(here, args[0]);
    else if (program === 'git') folders.push(...[gitCommitFolder(args, here) ?? []].flat());
    else if (/^(?:ba|da|z)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? ''))
      folders.push(...commitFolders(args[1] ?? '', here));
  }
  return folders;
}
