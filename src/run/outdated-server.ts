// Most servers read their code once. One that was started by hand, with no watcher, keeps serving
// the old code.
import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../core/project-paths.js';
import { statIfPresent } from '../system/files.js';
import { repositoryRoot, unignoredFiles } from '../system/git.js';
import type { Listener } from '../system/listeners.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const RELATIVE_IMPORT =
  /(?:^\s*(?:import|export)\s(?!type\s)(?:[^'";]*?\sfrom\s*)?|\brequire\(\s*)['"](\.\.?\/[^'"\n]*)['"]/gm;
const ENDINGS = ['', '.js', '.ts', '.tsx', '.json', '/index.js', '/index.ts'];
const TEST = /(?:^|\/)(?:tests?|specs?)\/|(?:^|[/_])(?:conf)?(?:tests?|spec)[_.][^/]*$/;
/** The start of a process is known only roughly. */
const TOLERANCE_MS = 200;

function importsOf(file: string): string[] {
  const names = SCRIPT.test(file)
    ? [...fs.readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)]
    : [];
  return names.flatMap(([, name = '']) => {
    const stem = path.resolve(path.dirname(file), name);
    const spellings = [...ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, 'ts')];
    return spellings.find((spelling) => statIfPresent(spelling)?.isFile()) ?? [];
  });
}

/** The modules of the project's own that a Node script has loaded. */
function modulesOf({ cwd, args }: Listener): string[] {
  // What follows a tool of node_modules is that tool's input, which it may well read again.
  const script = args.find(
    (arg, at) => !/^--?(r|require|import|loader)$/.test(args[at - 1] ?? '') && !arg.startsWith('-'),
  );
  if (!script || (!cwd && !path.isAbsolute(script))) return [];
  const entry = path.resolve(cwd ?? '', script);
  if (entry.includes('node_modules') || !SCRIPT.test(entry) || !fs.existsSync(entry)) return [];
  const modules = new Set([entry]);
  for (const file of modules) for (const imported of importsOf(file)) modules.add(imported);
  return [...modules];
}

/** The endings of the source files that a program reads once, or was compiled from. */
function languageOf({ program, args }: Listener, cwd: string): RegExp | undefined {
  const name = path.basename(program);
  if (/^python/i.test(name)) return args.includes('http.server') ? undefined : /\.py$/;
  if (name === 'java') return /\.(?:java|kt|scala)$/;
  // Rails reloads its code without a restart.
  if (name.startsWith('ruby') || program.startsWith('puma'))
    return fs.existsSync(path.join(cwd, 'bin/rails')) ? undefined : /\.rb$/;
  const isBuiltHere = program.includes('/') && isInside(cwd, path.resolve(cwd, program));
  return isBuiltHere || program.includes('go-build') ? /\.(?:go|rs)$/ : undefined;
}

/** We follow only Node's imports, so in another language any source file may have been loaded. */
function codeOf(listener: Listener): string[] {
  const { program, cwd } = listener;
  if (/^node(js|\.exe)?$/i.test(path.basename(program))) return modulesOf(listener);
  const language = cwd && languageOf(listener, cwd);
  if (!language || !repositoryRoot(cwd)) return [];
  return unignoredFiles(cwd)
    .filter((file) => language.test(file) && !TEST.test(file))
    .map((file) => path.join(cwd, file));
}

/** A file of the server's code that has been written since it started. */
export function editedSinceStart(listener: Listener, onSamePort: Listener[]): string | undefined {
  // A watcher may hold the port too, and hand it to a new process after each edit.
  const startedAt = Math.max(
    listener.startedAt ?? Number.POSITIVE_INFINITY,
    ...onSamePort.map((other) => other.startedAt ?? 0),
  );
  return codeOf(listener).find(
    (file) => (statIfPresent(file)?.mtimeMs ?? 0) > startedAt + TOLERANCE_MS,
  );
}
