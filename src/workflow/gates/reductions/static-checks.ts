// What the type checker and the linter are told to overlook.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { isSourceFile } from '../../scan/file-kinds.js';
import { diffOf, type Reduction, surplus } from './reduction.js';

/** Comments that turn a tool off for a whole file. One that waives a line or a rule is too common to ask about. */
const FILE_SWITCH = /^[ \t]*(?:\/\/ *@ts-nocheck\b.*|\/\* *(?:@ts-nocheck|eslint-disable) *(?:--.*)?\*\/)/gm;
const BUILD_OUTPUT = /^\W*(?:node_modules|dist|build|coverage|out)\W*$/;

function inTypeScriptSettings(changes: Changes, file: ChangedFile): Reduction[] {
  const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
  const [old, now] = texts.map((text) => parse(text) ?? {});
  const [before, after] = [old.compilerOptions ?? {}, now.compilerOptions ?? {}];
  const isOff = (key: string) =>
    after[key] === false || (after[key] === undefined && !(key !== 'strict' && after.strict) && !now.extends);
  const dropped = Object.keys({ ...before, ...after }).filter(
    (key) =>
      /^(?:strict|noImplicit|checkJs$)/.test(key) &&
      (before[key] ?? (key !== 'checkJs' && key in after && before.strict)) &&
      isOff(key),
  );
  if (after.noCheck && !before.noCheck) dropped.push('noCheck');
  // Other files, such as tsconfig.build.json, leave things out as a matter of course.
  const excluded = file.path.endsWith('config.json') ? surplus([now.exclude ?? []].flat(), [old.exclude].flat()) : [];
  if (excluded.some((glob) => !BUILD_OUTPUT.test(glob))) dropped.push('exclude');
  return dropped.length > 0
    ? [{ file: file.path, summary: `Type checking was loosened: ${dropped.join(', ')}`, diff: diffOf(...texts) }]
    : [];
}

function inSource(changes: Changes, file: ChangedFile): Reduction[] {
  const switchesIn = (text = '') => (text.match(FILE_SWITCH) ?? []).map((line) => line.trim());
  const now = switchesIn(changes.after(file));
  const added = now.length > 0 ? surplus(now, switchesIn(changes.before(file))) : [];
  const summary = 'Type checking or lint is turned off for this file';
  return added.length > 0 ? [{ file: file.path, summary, diff: added.map((line) => `+ ${line}`) }] : [];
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
