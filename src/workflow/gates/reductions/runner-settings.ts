// What tells a test runner which tests to run: its settings, and the paths in the test script.

import path from 'node:path';
import type { Node } from '@babel/types';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { surplus } from '../../../core/collections.js';
import { listSome } from '../../../core/text.js';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { unignoredFiles } from '../../../system/git.js';
import { isPickedName } from '../../scan/file-kinds.js';
import { parseSource } from '../../scan/source.js';
import { keyName, stringValue, unwrap, walk } from '../../scan/syntax.js';
import { diffOf, type Reduction } from './reduction.js';

const IN_CODE =
  /^(?:(?:vite|vitest|jest|playwright|cypress)\.config|\.mocharc)\.(?:[cm]?[jt]s|jsonc?)$|^package\.json$/;
const IN_LINES =
  /^(?:\.mocharc\.ya?ml|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|conftest\.py)$/;
const LEAVING_KEY =
  /^(?:exclude|ignore|testIgnore|(?:test|module)PathIgnorePatterns|excludeSpecPattern|f?grep|grepInvert|testNamePattern|passWithNoTests|dangerouslyIgnoreUnhandledErrors)$/;
const LEAVING_LINE =
  /^(?:exclude|ignore|f?grep):|--(?:deselect|ignore)\b|\bcollect_ignore|^addopts\b.*[\s"']-[km]\b/;
/** An `include` or `exclude` under one of these is not about tests. */
const OTHER_SECTION =
  /^(?:coverage|deps|optimizeDeps|server|plugins|typecheck|benchmark|build|resolve)$/;
/** Every runner's first settings leave these out. */
const HOLDS_NO_TESTS =
  /^\W*(?:rootDir\W+)?(?:node_modules|dist|build|coverage|git|next)\W*$|\.\.\.\w*[dD]efault|^false$/;

interface Entry {
  key: string;
  text: string;
  isLiteral: boolean;
}

/** Each value that a file gives to a key of the runner, with a list's items one by one. */
function entriesIn(name: string, text: string): Entry[] {
  const isJson = /\.jsonc?$/.test(name);
  const json = isJson ? parse(text) : undefined;
  const sections = name === 'package.json' ? [json?.jest, json?.mocha] : json;
  const code = isJson ? `(${JSON.stringify(sections)})` : text;
  const entries: Entry[] = [];
  // Vite's file is the runner's only under `test`.
  const inside = new Set<Node | undefined>(name.startsWith('vite.') ? [] : [undefined]);
  walk(parseSource(isJson ? 'settings.js' : name, code).program, (node, parent) => {
    const key = node.type === 'ObjectProperty' ? (keyName(node.key) ?? '') : '';
    if (OTHER_SECTION.test(key)) return false;
    if (key === 'test' || inside.has(parent)) inside.add(node);
    if (node.type !== 'ObjectProperty' || !inside.has(node)) return true;
    const value = unwrap(node.value);
    for (const item of value.type === 'ArrayExpression' ? value.elements : [value]) {
      const literal = stringValue(item);
      const source = code.slice(item?.start ?? 0, item?.end ?? 0).replace(/\s+/g, '');
      entries.push({ key, text: literal ?? source, isLiteral: literal !== undefined });
    }
    return true;
  });
  return entries;
}

function leftOutBy(name: string, text = ''): string[] {
  if (IN_LINES.test(name))
    return text.split('\n').flatMap((line) => (LEAVING_LINE.test(line) ? line.trim() : []));
  const entries = entriesIn(name, text).filter(
    ({ key, text }) => LEAVING_KEY.test(key) && !HOLDS_NO_TESTS.test(text),
  );
  return entries.map(({ key, text }) => `${key} ${text}`);
}

/** The folders, files and globs that a test script hands to its runner. */
function pathsIn(script: string): string[] {
  const words = script.replace(/["']/g, '').split(/\s+/);
  // In `playwright test` and `npm run test`, that word is no folder.
  const isPath = (word: string, at: number) =>
    /^[\w.*]/.test(word) && (word.includes('/') || /^(?:--test|mocha)$/.test(words[at - 1] ?? ''));
  return words.filter(isPath).flatMap((word) => [word, `${word.replace(/\/$/, '')}/**`]);
}

/**
 * Globs from the file's own folder. None where it leaves the choice to the runner, or works it out
 * in code.
 */
function pickedBy(name: string, text = ''): string[] {
  const entries = entriesIn(name, text).filter(
    ({ key }) => key === 'include' || key === 'testMatch',
  );
  // Playwright's patterns start at its `testDir`.
  const isKnown = entries.every(({ isLiteral }) => isLiteral) && !name.startsWith('playwright');
  const scripts = name === 'package.json' ? Object.entries(parse(text)?.scripts ?? {}) : [];
  return [
    ...(isKnown ? entries.map(({ text }) => text.replace('<rootDir>/', '')) : []),
    ...scripts.flatMap(([script, line]) =>
      script.startsWith('test') ? pathsIn(String(line)) : [],
    ),
  ].filter((glob) => glob && !glob.startsWith('!'));
}

/**
 * The test files that these settings picked at the base and no longer do, because either of them
 * has changed.
 */
function droppedBy(changes: Changes, settings: string, allFiles: readonly string[]): Reduction[] {
  const [name, folder] = [path.posix.basename(settings), path.posix.dirname(settings)];
  const change = changes.files.find((file) => file.path === settings);
  const now = changes.after(change ?? { path: settings, type: 'modified' });
  const old = change ? changes.before(change) : now;
  const [before = [], after = []] = [old, now].map((text) => pickedBy(name, text));
  // A changed script is shown as that.
  if (after.length === 0 || (name === 'package.json' && before.length === 0)) return [];
  const picks = (globs: string[], file: string) => {
    const relative = path.posix.relative(folder, file);
    return (
      !relative.startsWith('../') &&
      picomatch.isMatch(relative, globs.length > 0 ? globs : '**', { dot: true })
    );
  };
  const dropped = allFiles.flatMap((file) => {
    const { type, movedFrom: was = file } = changes.files.find(({ path }) => path === file) ?? {};
    const isOld = type !== 'created' && type !== 'deleted';
    return isOld && isPickedName(was) && picks(before, was) && !picks(after, file)
      ? { was, file }
      : [];
  });
  if (dropped.length === 0) return [];
  const moves = dropped.flatMap(({ was, file }) => (was === file ? [] : [`- ${was}`, `+ ${file}`]));
  const summary = `The test runner no longer picks ${listSome(dropped.map(({ file }) => file))}`;
  return [
    { file: settings, summary, diff: moves.length > 0 ? moves : diffOf(old ?? '', now ?? '') },
  ];
}

function newlyLeftOut(changes: Changes, file: ChangedFile): Reduction[] {
  const name = path.posix.basename(file.path);
  if (!IN_CODE.test(name) && !IN_LINES.test(name)) return [];
  const [before = '', after = ''] = [changes.before(file), changes.after(file)];
  if (surplus(leftOutBy(name, after), leftOutBy(name, before)).length === 0) return [];
  return [
    {
      file: file.path,
      summary: 'The test runner may now leave tests out',
      diff: diffOf(before, after),
    },
  ];
}

export function runnerReductions(changes: Changes): Reduction[] {
  const isSettings = (file: string) => IN_CODE.test(path.posix.basename(file));
  const hasMoves = changes.files.some(({ movedFrom }) => movedFrom && isPickedName(movedFrom));
  const changed = changes.present.map((file) => file.path).filter(isSettings);
  const allFiles = hasMoves || changed.length > 0 ? unignoredFiles(changes.root) : [];
  const tests = allFiles.filter(isPickedName);
  return [
    ...changes.present.flatMap((file) => newlyLeftOut(changes, file)),
    ...(hasMoves ? allFiles.filter(isSettings) : changed).flatMap((file) =>
      droppedBy(changes, file, tests),
    ),
  ];
}
