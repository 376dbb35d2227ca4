import fs from 'node:fs';
import path from 'node:path';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { WORKFLOW_CONFIG_FILE } from '../../../config/gate-config.js';
import { messageOf } from '../../../core/errors.js';
import { isInside, portablePath } from '../../../core/project-paths.js';
import { readUserText, statIfPresent } from '../../../system/files.js';
import { fail, type GateResult, pass } from '../check.js';
import type { Workspace } from '../workspace.js';
import type { Claim } from './wording.js';

/** A path that a criterion names, made relative to the repository root. A leading slash means that root. */
function placesOf({ homes, root }: Workspace, file: string): string[] {
  const places = path.isAbsolute(file) && isInside(root, file) ? [file] : homes.map((home) => path.join(home, file));
  return places.filter((place) => isInside(root, place)).map((place) => portablePath(root, place));
}

export function findFile(workspace: Workspace, file: string): string | undefined {
  return placesOf(workspace, file).find((place) => statIfPresent(path.join(workspace.root, place))?.isFile());
}

export function checkFile(workspace: Workspace, file: string): GateResult {
  const found = findFile(workspace, file);
  if (found)
    return pass(`${found} exists${fs.statSync(path.join(workspace.root, found)).size ? '' : ', and is empty'}`);
  const [place] = placesOf(workspace, file);
  if (place === undefined) return fail(`${file} is outside the repository`);
  return fail(fs.existsSync(path.join(workspace.root, place)) ? `${file} is not a file` : `${file} does not exist`);
}

async function readSettings(root: string, file: string): Promise<unknown> {
  const text = readUserText(path.join(root, file), file);
  const errors: ParseError[] = [];
  const value = parseJson(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  if (/\.jsonc?$/i.test(file))
    throw new Error(`not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
  // The parser's own message quotes the line, which may hold a secret.
  const document = (await import('yaml')).parseDocument(text, { merge: true });
  if (document.errors[0]) throw new Error(`not valid YAML at line ${document.errors[0].linePos?.[0].line}`);
  return document.toJS();
}

/** A key may have dots of its own, as `editor.tabSize` has. False, 0 and null are values like any other. */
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
      if (hasPath(settings, key.replace(/\[(\d+)\]/g, '.$1').split('.'))) return pass(`${found} has ${key}`);
      faults.push(`${found} has no ${key}`);
    } catch (error) {
      faults.push(`${found} cannot be read: ${messageOf(error)}`);
    }
  }
  return fail(faults.join('; ') || `there is no ${names.join(' or ')}`);
}
