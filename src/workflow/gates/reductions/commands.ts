// The commands behind the gates.

import path from 'node:path';
import { parse } from 'jsonc-parser';
import { surplus } from '../../../core/collections.js';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { commandsIn, unwrapped } from '../../../system/shell.js';
import { CHECKING_SCRIPT, SCRIPT_NAMES } from '../scripts.js';
import { diffOf, type Reduction } from './reduction.js';

const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|python3?)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const FORCES_A_PASS = /\bexit[ (]0\b|\bexit\(\)|\bexitCode = 0|\|\| *(?:true|:)|\bset \+e/;
/** With these, `npm run` starts something other than the script. */
const REPLACES_SCRIPTS =
  /^\s*(?:script-shell\s*=|node-options\s*=.*(?:--require|--import|--test|-r\b))/;
/** A bundler checks nothing, so what it is told to bundle may change. */
const BUNDLING = /^(esbuild|rollup|webpack|vite build) [^|;&#]*$/;

/** A command that only gains another after `&&` checks all that it did. */
export function isWeaker(before: string, after: string | undefined): boolean {
  const parts = (line: string) =>
    line.split('&&').map((part) => part.trim().replace(/\s+/g, ' ').replace(BUNDLING, '$1'));
  const added = surplus(parts(after ?? ''), parts(before));
  return (
    surplus(parts(before), parts(after ?? '')).length > 0 ||
    added.some((part) => /[|;&#\n]|^(?:exit|exec|cd)\b/.test(part))
  );
}

function scriptsIn(manifest: string | undefined): Map<string, string> {
  const scripts: unknown = parse(manifest ?? '')?.scripts;
  return new Map(Object.entries(scripts ?? {}).map(([name, body]) => [name, String(body)]));
}

/**
 * The scripts that a shell line starts, also from inside an argument, as `concurrently "npm run a"`
 * does.
 */
function startedBy(line: string): string[] {
  return commandsIn(line).flatMap(({ words }) =>
    words.flatMap((word, at) => {
      if (word.includes(' ') && word.length < line.length) return startedBy(word);
      const after = PACKAGE_MANAGER.test(word) ? words.slice(at + 1) : [];
      return after.find((name) => !/^(?:-|run$|run-script$)/.test(name)) ?? [];
    }),
  );
}

/**
 * The files that a shell line runs, as in `sh scripts/test.sh`. After a flag, as in
 * `node --check a.js`, a file is only input.
 */
function programFilesIn(line: string): string[] {
  return commandsIn(line).flatMap((command) => {
    const [program = '', first = '-'] = unwrapped(command);
    const file = INTERPRETER.test(program) ? first : program;
    return file.startsWith('-') ? [] : path.posix.normalize(file);
  });
}

/** These scripts, and those that they start. */
function startedFrom(scripts: Map<string, string>, first: readonly string[]): Set<string> {
  const names = new Set(first);
  for (const name of names)
    for (const other of startedBy(scripts.get(name) ?? '')) names.add(other);
  return names;
}

function inManifest(
  changes: Changes,
  file: ChangedFile,
  gateLines: readonly string[],
): Reduction[] {
  const [before, after] = [scriptsIn(changes.before(file)), scriptsIn(changes.after(file))];
  const checking = [...before.keys()].filter(
    (name) => CHECKING_SCRIPT.test(name) && !name.startsWith('build'),
  );
  return [...startedFrom(before, [...checking, ...gateLines.flatMap(startedBy)])].flatMap(
    (name) => {
      const [old, now] = [before.get(name), after.get(name)];
      // `npm init` writes a test script that only fails.
      if (!old || old.includes('no test specified') || !isWeaker(old, now)) return [];
      return {
        file: file.path,
        summary: `The script "${name}" was ${now ? 'changed' : 'removed'}`,
        diff: diffOf(old, now ?? ''),
      };
    },
  );
}

/**
 * A gate runs the first script of its names, so a new `typecheck` takes the place of `check-types`.
 */
function replacedScripts(changes: Changes, file: ChangedFile): Reduction[] {
  const sides = [scriptsIn(changes.before(file)), scriptsIn(changes.after(file))];
  return Object.values(SCRIPT_NAMES).flatMap((names) => {
    const [was, is] = sides.map((scripts) => names.find((name) => scripts.get(name)));
    const [old = '', now = ''] = [sides[0]?.get(was ?? ''), sides[1]?.get(is ?? '')];
    if (!was || !is || was === is || !isWeaker(old, now)) return [];
    return {
      file: file.path,
      summary: `The script "${is}" now runs in place of "${was}"`,
      diff: diffOf(old, now),
    };
  });
}

/**
 * The files that the gates' own commands run. In a shell script any lost line may be a check; other
 * code is edited too often.
 */
function inProgramFiles(changes: Changes, gateLines: readonly string[]): Reduction[] {
  const scripts = scriptsIn(changes.textAtBase('package.json'));
  const names = startedFrom(scripts, [
    ...Object.values(SCRIPT_NAMES).flat(),
    ...gateLines.flatMap(startedBy),
  ]);
  const lines = [...gateLines, ...[...names].flatMap((name) => scripts.get(name) ?? [])];
  const programs = lines.flatMap(programFilesIn);
  return changes.files.flatMap((file) => {
    if (file.type !== 'modified' || !programs.includes(file.path)) return [];
    const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
    const [before = [], after = []] = texts.map(codeLines);
    const hasLost = file.path.endsWith('.sh') && surplus(before, after).length > 0;
    if (!hasLost && !surplus(after, before).some((line) => FORCES_A_PASS.test(line))) return [];
    return {
      file: file.path,
      summary: 'A gate runs this file, and it may now check less',
      diff: diffOf(...texts),
    };
  });
}

function codeLines(text = ''): string[] {
  return text
    .split('\n')
    .flatMap((line) => (/^\s*(?:$|#|\/\/|echo [^&|;]*$)/.test(line) ? [] : line.trim()));
}

function inNpmSettings(changes: Changes, file: ChangedFile): Reduction[] {
  // The rest of this file is not shown, because it may hold a token.
  const added = surplus(codeLines(changes.after(file)), codeLines(changes.before(file))).filter(
    (line) => REPLACES_SCRIPTS.test(line),
  );
  const summary = 'npm now runs its scripts in another way';
  return added.length > 0
    ? [{ file: file.path, summary, diff: added.map((line) => `+ ${line}`) }]
    : [];
}

/** `gateLines` are the shell lines that the base's settings give to gates. */
export function commandReductions(changes: Changes, gateLines: readonly string[]): Reduction[] {
  const inSettings = changes.present.flatMap((file) => {
    const name = path.posix.basename(file.path);
    if (name === '.npmrc') return inNpmSettings(changes, file);
    return name === 'package.json'
      ? [...inManifest(changes, file, gateLines), ...replacedScripts(changes, file)]
      : [];
  });
  return [...inSettings, ...inProgramFiles(changes, gateLines)];
}
