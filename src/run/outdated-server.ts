// Node reads a program's modules once. A server that was started by hand, with no watcher, keeps
// serving the old ones.
import fs from 'node:fs';
import path from 'node:path';
import { statIfPresent } from '../system/files.js';
import type { Listener } from '../system/listeners.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const RELATIVE_IMPORT =
  /(?:^\s*(?:import|export)\s(?!type\s)(?:[^'";]*?\sfrom\s*)?|\brequire\(\s*)['"](\.\.?\/[^'"\n]*)['"]/gm;
const ENDINGS = ['', '.js', '.ts', '.tsx', '.json', '/index.js', '/index.ts'];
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

/** A module of the project's own that the server has loaded, and that has been written since. */
export function editedSinceStart({ program, cwd, args, startedAt }: Listener): string | undefined {
  const isNode = /^node(js|\.exe)?$/i.test(path.basename(program));
  // What follows a tool of node_modules is that tool's input, which it may well read again.
  const script = args.find(
    (arg, at) => !/^--?(r|require|import|loader)$/.test(args[at - 1] ?? '') && !arg.startsWith('-'),
  );
  if (!isNode || !script || startedAt === undefined || (!cwd && !path.isAbsolute(script)))
    return undefined;
  const entry = path.resolve(cwd ?? '', script);
  if (entry.includes('node_modules') || !SCRIPT.test(entry) || !fs.existsSync(entry))
    return undefined;
  const modules = new Set([entry]);
  for (const file of modules) {
    if (fs.statSync(file).mtimeMs > startedAt + TOLERANCE_MS) return file;
    for (const imported of importsOf(file)) modules.add(imported);
  }
  return undefined;
}
