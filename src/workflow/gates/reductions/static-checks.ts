// What the type checker and the linter are told to overlook.

import path from 'node:path';
import { parse } from 'jsonc-parser';
import { globSync } from 'tinyglobby';
import { surplus } from '../../../core/collections.js';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { readIfPresent, readJsonIfValid, statIfPresent } from '../../../system/files.js';
import { isSourceFile } from '../../scan/file-kinds.js';
import { SCRIPT_NAMES } from '../scripts.js';
import { diffOf, type Reduction } from './reduction.js';

/**
 * Comments that turn a tool off for a whole file. One that waives a line or a rule is too common to
 * ask about.
 */
const FILE_SWITCH =
  /^[ \t]*(?:\/\/ *@ts-nocheck\b.*|\/\* *(?:@ts-nocheck|eslint-disable) *(?:--.*)?\*\/)/gm;
const BUILD_OUTPUT = /^\W*(?:node_modules|dist|build|coverage|out)\W*$/;

const PROJECT_FLAG = /\btsc\b[^&|;]*? (?:-p|--project) +([\w./-]+\.json)/;

/**
 * The settings file that the typecheck script beside `file` names, as in
 * `tsc -p tsconfig.check.json`.
 */
function checkedWith(changes: Changes, file: string): string | undefined {
  const folder = path.posix.dirname(file);
  const manifest = readJsonIfValid(path.join(changes.root, folder, 'package.json'));
  const scripts = (manifest as { scripts?: Record<string, unknown> } | undefined)?.scripts ?? {};
  const named = PROJECT_FLAG.exec(
    String(SCRIPT_NAMES.typecheck.map((name) => scripts[name]).find(Boolean)),
  )?.[1];
  return named && path.posix.join(folder, named);
}

/** Those of a settings file's new `exclude` entries that the type check no longer sees. */
function leftUnchecked(changes: Changes, file: string, excluded: string[]): string[] {
  const checker = checkedWith(changes, file);
  if (checker === file) return excluded;
  // Other files, such as tsconfig.build.json, leave things out as a matter of course.
  if (!/config(?:\.app)?\.json$/.test(file)) return [];
  if (!checker || path.posix.dirname(checker) !== path.posix.dirname(file)) return excluded;
  const { include, exclude } =
    parse(String(readIfPresent(path.join(changes.root, checker)) ?? '')) ?? {};
  // Without lists of its own, it may inherit this file's.
  if (!Array.isArray(include) || !Array.isArray(exclude)) return excluded;
  const holds = (folders: unknown[], glob: string) =>
    folders.some((folder) => `${glob}/`.startsWith(`${folder}/`));
  return excluded.filter((glob) => !holds(include, glob) || holds(exclude, glob));
}

function hasNoSource(folder: string): boolean {
  return (
    statIfPresent(folder)?.isDirectory() === true &&
    globSync('**', { cwd: folder, ignore: '**/node_modules/**' }).every(
      (file) => !isSourceFile(file),
    )
  );
}

function inTypeScriptSettings(changes: Changes, file: ChangedFile): Reduction[] {
  const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
  const [old, now] = texts.map((text) => parse(text) ?? {});
  const [before, after] = [old.compilerOptions ?? {}, now.compilerOptions ?? {}];
  const isOff = (key: string) =>
    after[key] === false ||
    (after[key] === undefined && !(key !== 'strict' && after.strict) && !now.extends);
  const dropped = Object.keys({ ...before, ...after }).filter(
    (key) =>
      /^(?:strict|noImplicit|checkJs$)/.test(key) &&
      (before[key] ?? (key !== 'checkJs' && key in after && before.strict)) &&
      isOff(key),
  );
  if (after.noCheck && !before.noCheck) dropped.push('noCheck');
  const excluded = leftUnchecked(
    changes,
    file.path,
    surplus([now.exclude ?? []].flat(), [old.exclude].flat()),
  );
  if (
    excluded.some(
      (glob) =>
        !BUILD_OUTPUT.test(glob) &&
        !hasNoSource(path.join(changes.root, file.path, '..', String(glob))),
    )
  )
    dropped.push('exclude');
  return dropped.length > 0
    ? [
        {
          file: file.path,
          summary: `Type checking was loosened: ${dropped.join(', ')}`,
          diff: diffOf(...texts),
        },
      ]
    : [];
}

function inSource(changes: Changes, file: ChangedFile): Reduction[] {
  const switchesIn = (text = '') => (text.match(FILE_SWITCH) ?? []).map((line) => line.trim());
  const now = switchesIn(changes.after(file));
  const added = now.length > 0 ? surplus(now, switchesIn(changes.before(file))) : [];
  const summary = 'Type checking or lint is turned off for this file';
  return added.length > 0
    ? [{ file: file.path, summary, diff: added.map((line) => `+ ${line}`) }]
    : [];
}

/** A new file has lost no check, and generated ones often start with such a comment. */
export function staticCheckReductions(changes: Changes): Reduction[] {
  return changes.files.flatMap((file) => {
    if (file.type !== 'modified') return [];
    if (/^[tj]sconfig(\.[\w-]+)?\.json$/.test(path.posix.basename(file.path)))
      return inTypeScriptSettings(changes, file);
    return isSourceFile(file.path) ? inSource(changes, file) : [];
  });
}
