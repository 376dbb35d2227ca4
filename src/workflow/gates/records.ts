import path from 'node:path';
import { escapeRegExp, plural } from '../../core/text.js';
import { readUserText } from '../../system/user-text.js';
import { isSourceFile, isTestFile } from '../scan/file-kinds.js';
import type { Source } from '../scan/source.js';
import { fail, type GateResult, pass, type Referral, skip } from './check.js';
import type { GateContext } from './context.js';
import { findFile } from './criteria/files.js';
import type { Workspace } from './workspace.js';

const APP_MAP = '.workflow/state/app-map.md';
const REQUEST_LOG = '.workflow/state/request-log.md';

/**
 * A Markdown file of the project, with its comments blanked: templates keep their examples there.
 */
export function readNotes(workspace: Workspace, name: string): string | undefined {
  const file = findFile(workspace, name);
  return (
    file && readUserText(path.join(workspace.root, file), file).replace(/<!--[\s\S]*?-->/g, ' ')
  );
}

/** As a whole name: TASK-1 is not in TASK-10, TASK-1.2 or SUB-TASK-1. */
export function mentions(text: string, name: string): boolean {
  const literal = escapeRegExp(name);
  const word = '[\\p{L}\\p{N}$]';
  return new RegExp(`(?<!${word}[-_]?)${literal}(?![-_]?${word}|\\.\\d)`, 'u').test(text);
}

/**
 * What the changed source files have now and lacked before, and the files that cannot be parsed.
 */
async function additions(
  { changes }: Workspace,
  list: (source: Source) => { name: string; line: number }[],
) {
  const { parseSource } = await import('../scan/source.js');
  const added: { name: string; at: string }[] = [];
  const problems: string[] = [];
  for (const file of changes.present.filter(
    ({ path }) => isSourceFile(path) && !isTestFile(path),
  )) {
    const now = parseSource(file.path, changes.after(file) ?? '');
    const earlier = changes.before(file);
    const before =
      earlier === undefined ? [] : list(parseSource(file.movedFrom ?? file.path, earlier));
    if (now.problem) problems.push(now.problem);
    for (const { name, line } of now.problem ? [] : list(now)) {
      if (!before.some((old) => old.name === name))
        added.push({ name, at: `${file.path}:${line}` });
    }
  }
  return { added, problems };
}

export async function appMapUpdate({ workspace }: GateContext): Promise<GateResult> {
  const { componentsOf } = await import('../scan/components.js');
  const { added, problems } = await additions(workspace, (source) =>
    componentsOf(source).filter((one) => one.exported),
  );
  if (problems.length > 0)
    return fail(
      'Changed source cannot be parsed, so its components are unknown',
      problems.join('\n'),
    );
  if (added.length === 0) return pass('There is no new component');
  const map = readNotes(workspace, APP_MAP);
  const missing = added.filter(({ name }) => !mentions(map ?? '', name));
  if (missing.length === 0)
    return pass(`${APP_MAP} has ${added.map(({ name }) => name).join(', ')}`);
  return fail(
    `Add ${plural(missing.length, 'new component')} to ${APP_MAP}${map === undefined ? ', which does not exist yet' : ''}`,
    missing.map(({ name, at }) => `${at} ${name}`).join('\n'),
  );
}

export function requestLogEntry({ workspace, task }: GateContext): GateResult {
  if (!task) return skip('There is no task id to look for');
  const log = readNotes(workspace, REQUEST_LOG);
  if (mentions(log ?? '', task.id)) return pass(`${REQUEST_LOG} has ${task.id}`);
  return fail(
    `Add an entry for ${task.id} to ${REQUEST_LOG}${log === undefined ? ', which does not exist yet' : ''}`,
  );
}

export async function noNewFeatures({ workspace }: GateContext): Promise<Referral> {
  const { exportsOf } = await import('../scan/exports.js');
  const { added, problems } = await additions(workspace, (source) =>
    exportsOf(source).map(({ name, line, origin }) => ({
      name: name === '*' ? `* from ${origin?.module}` : name,
      line,
    })),
  );
  const evidence = [
    ...added.map(({ name, at }) => `${at} ${name}`),
    ...problems.map((problem) => `Not read: ${problem}`),
  ];
  return {
    status: 'ask',
    question: 'Is this change free of new features?',
    detail:
      added.length > 0
        ? `It has ${plural(added.length, 'new export')}:`
        : 'No new export was found.',
    evidence: evidence.length > 0 ? evidence : undefined,
  };
}
