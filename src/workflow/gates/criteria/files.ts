import fs from 'node:fs';
import path from 'node:path';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { globSync } from 'tinyglobby';
import { parseDocument } from 'yaml';
import { WORKFLOW_CONFIG_FILE } from '../../../config/gate-config.js';
import { messageOf } from '../../../core/errors.js';
import { isInside, portablePath } from '../../../core/project-paths.js';
import { escapeRegExp } from '../../../core/text.js';
import { listIfPresent, statIfPresent } from '../../../system/files.js';
import { repositoryRoot, tryGit, unignoredFiles } from '../../../system/git.js';
import { readUserText } from '../../../system/user-text.js';
import { fail, type GateResult, pass } from '../check.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt } from './claims.js';

/**
 * A path that a criterion names, made relative to the repository root. A leading slash means that
 * root.
 */
function placesOf({ homes, root }: Workspace, file: string): string[] {
  const places =
    path.isAbsolute(file) && isInside(root, file)
      ? [file]
      : homes.map((home) => path.join(home, file));
  return places.filter((place) => isInside(root, place)).map((place) => portablePath(root, place));
}

export function findFile(workspace: Workspace, file: string): string | undefined {
  return placesOf(workspace, file).find((place) =>
    statIfPresent(path.join(workspace.root, place))?.isFile(),
  );
}

export function checkFile(workspace: Workspace, file: string): GateResult {
  const found = findFile(workspace, file);
  if (found)
    return pass(
      `${found} exists${fs.statSync(path.join(workspace.root, found)).size ? '' : ', and is empty'}`,
    );
  const [place] = placesOf(workspace, file);
  if (place === undefined) return fail(`${file} is outside the repository`);
  return fail(
    fs.existsSync(path.join(workspace.root, place))
      ? `${file} is not a file`
      : `${file} does not exist`,
  );
}

/** The files that are on the disk and that git does not ignore, relative to the repository root. */
export function projectFiles({ root }: Workspace): string[] {
  const files = repositoryRoot(root)
    ? unignoredFiles(root)
    : globSync('**', { cwd: root, ignore: '**/node_modules/**' });
  return files.filter(
    (file) => !/(^|\/)node_modules\//.test(file) && statIfPresent(path.join(root, file))?.isFile(),
  );
}

/** Every file whose path is, or ends with, the given one. */
export function filesNamed(workspace: Workspace, file: string): string[] {
  const below = projectFiles(workspace).filter((other) => `/${other}`.endsWith(`/${file}`));
  return [
    ...new Set([
      ...placesOf(workspace, file).filter((place) =>
        statIfPresent(path.join(workspace.root, place))?.isFile(),
      ),
      ...below,
    ]),
  ];
}

export function checkFolder(workspace: Workspace, folder: string): GateResult {
  const found = placesOf(workspace, folder).find((place) =>
    statIfPresent(path.join(workspace.root, place))?.isDirectory(),
  );
  if (!found) return fail(`There is no folder ${folder}`);
  return pass(
    `The folder ${found} exists${listIfPresent(path.join(workspace.root, found)).length > 0 ? '' : ', and is empty'}`,
  );
}

/**
 * A title is looser than a criterion: in a repository of several packages, its path may start at
 * one of them.
 */
export function checkTitlePaths(workspace: Workspace, paths: readonly string[]): GateResult {
  const exists = (file: string) =>
    file.endsWith('/')
      ? checkFolder(workspace, file).status === 'pass' ||
        projectFiles(workspace).some((other) => other.includes(`/${file}`))
      : filesNamed(workspace, file).length > 0;
  const missing = paths.filter((file) => !exists(file));
  if (missing.length === 0)
    return pass(`${paths.join(', ')} ${paths.length > 1 ? 'exist' : 'exists'}`);
  return fail(
    `The title says to create ${missing.join(', ')}, which ${missing.length > 1 ? 'do' : 'does'} not exist`,
  );
}

export function checkRemoved(workspace: Workspace, file: string): GateResult | Doubt {
  const { root } = workspace;
  const places = placesOf(workspace, file);
  const left =
    places.find((place) => fs.existsSync(path.join(root, place))) ??
    (file.includes('/') ? undefined : filesNamed(workspace, file)[0]);
  if (left) return fail(`${left} still exists`);
  // A misspelt path is missing too.
  const names = [
    ...places.map((place) => `:(literal)${place}`),
    ...(file.includes('/') ? [] : [`*/${file}`]),
  ];
  const wasThere = places.length > 0 && tryGit(root, ['log', '-1', '--format=%h', '--', ...names]);
  return wasThere
    ? pass(`${file} is gone`)
    : { status: 'ask', detail: `${file} does not exist, but git never had it. Check the path` };
}

export function checkText(
  workspace: Workspace,
  { file, text }: Claim & { kind: 'text' },
): GateResult {
  const found = findFile(workspace, file);
  if (!found) return fail(`${file} does not exist`);
  const isProse = /\.(mdx?|txt|rst)$/.test(found);
  const content = readUserText(path.join(workspace.root, found), found);
  const words = new RegExp(
    `(?<![\\w-])${escapeRegExp(text).replace(/ /g, '\\s+')}(?![\\w-])`,
    isProse ? 'i' : '',
  );
  const has = words.test(isProse ? content : content.replace(/^\s*[#!].*$/gm, ''));
  return has ? pass(`${found} has "${text}"`) : fail(`${found} does not have "${text}"`);
}

async function readSettings(root: string, file: string): Promise<unknown> {
  const text = readUserText(path.join(root, file), file);
  const errors: ParseError[] = [];
  const value = parseJson(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  if (/\.jsonc?$/i.test(file))
    throw new Error(`not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
  // The parser's own message quotes the line, which may hold a secret.
  const document = parseDocument(text, { merge: true });
  if (document.errors[0])
    throw new Error(`not valid YAML at line ${document.errors[0].linePos?.[0].line}`);
  return document.toJS();
}

/**
 * A key may have dots of its own, as `editor.tabSize` has. False, 0 and null are values like any
 * other.
 */
function hasPath(value: unknown, parts: string[]): boolean {
  if (parts.length === 0) return true;
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, inner]) => {
    const length = key.split('.').length;
    return key === parts.slice(0, length).join('.') && hasPath(inner, parts.slice(length));
  });
}

export async function checkConfig(
  workspace: Workspace,
  { key, file }: Claim & { kind: 'config' },
): Promise<GateResult> {
  const names = file ? [file] : [WORKFLOW_CONFIG_FILE, 'config.json'];
  const faults: string[] = [];
  for (const found of names.flatMap((name) => findFile(workspace, name) ?? [])) {
    try {
      const settings = await readSettings(workspace.root, found);
      if (hasPath(settings, key.replace(/\[(\d+)\]/g, '.$1').split('.')))
        return pass(`${found} has ${key}`);
      faults.push(`${found} has no ${key}`);
    } catch (error) {
      faults.push(`${found} cannot be read: ${messageOf(error)}`);
    }
  }
  return fail(faults.join('; ') || `there is no ${names.join(' or ')}`);
}
