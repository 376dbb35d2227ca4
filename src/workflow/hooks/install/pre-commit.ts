import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../../../core/errors.js';
import { isInside, portablePath } from '../../../core/project-paths.js';
import { shellWord } from '../../../core/text.js';
import { lstatIfPresent, readHead, statIfPresent } from '../../../system/files.js';
import { git } from '../../../system/git.js';
import { projectName } from '../command-line.js';
import type { Place } from '../locate.js';
import { type Edit, EditedFile } from './edited-file.js';
import { findLauncher } from './launch-script.js';
import { aroundBlock, blockOf, type Marks } from './marked-block.js';

const SHEBANG = '#!/bin/sh\n';
const KEPT_SUFFIX = '.before-cabinet-verify';
const RUN_KEPT_HOOK = `if [ -x "$0${KEPT_SUFFIX}" ]; then exec "$0${KEPT_SUFFIX}" "$@"; fi\n`;
const GIT_DIR = ['rev-parse', '--path-format=absolute', '--git-common-dir'];

interface Hook {
  file: string;
  name: string;
  marks: Marks;
  /** Set where other repositories may use the same folder of hooks: this one's git folder. */
  onlyFor?: string;
  /** Husky runs the file with `sh`, whatever its mode. */
  husky: boolean;
}

/**
 * Undefined where git runs no hooks: outside a repository, or with core.hooksPath set to /dev/null.
 */
function findHook({ root, mainRoot, inGit }: Place): Hook | undefined {
  if (!inGit) return undefined;
  const folder = path.resolve(root, git(root, ['rev-parse', '--git-path', 'hooks']).trim());
  if (statIfPresent(folder)?.isDirectory() === false) return undefined;
  // Husky writes .husky/_ anew at each install, and has it call the file one folder up.
  const husky = /[\\/]\.husky[\\/]_$/.test(folder);
  const file = path.join(husky ? path.dirname(folder) : folder, 'pre-commit');
  const gitDir = git(root, GIT_DIR).trim();
  const onlyFor = [root, mainRoot ?? root, gitDir].some((own) => isInside(own, folder))
    ? undefined
    : gitDir;
  const label = onlyFor ? ` ${JSON.stringify(onlyFor)}` : '';
  const marks = { begin: `# cabinet-verify:begin${label}`, end: `# cabinet-verify:end${label}` };
  return {
    file,
    name: isInside(root, file) ? portablePath(root, file) : file,
    marks,
    onlyFor,
    husky,
  };
}

function script(place: Place, { onlyFor }: Hook): string {
  const steps = [
    ...(onlyFor ? [`[ "$(git ${GIT_DIR.join(' ')})" = ${shellWord(onlyFor)} ] || exit 0`] : []),
    ...findLauncher(place, '$PWD'),
    '[ -f "$cv" ] || { echo "cabinet-verify is not installed here. Run npm install, then commit again." >&2; exit 1; }',
    '# What git has set must still hold in the project folder.',
    'case "${GIT_INDEX_FILE:-/}" in /* | ?:*) ;; *) GIT_INDEX_FILE="$PWD/$GIT_INDEX_FILE" ;; esac',
    'case "$cv" in /* | ?:*) ;; *) cv="$PWD/$cv" ;; esac',
    '[ -n "${GIT_WORK_TREE:-}" ] || unset GIT_DIR',
    `cd ${shellWord(`./${projectName(place)}`)} && node "$cv" validate before-commit && node "$cv" scan --staged --if-enabled`,
  ];
  return ['(', ...steps.map((step) => `  ${step}`), ') || exit 1'].join('\n');
}

/**
 * Our lines can go into a shell script that git runs. Any other hook is kept under another name,
 * and called after them.
 */
function takesOurLines({ file, husky }: Hook): boolean {
  const stats = lstatIfPresent(file);
  if (!stats) return true;
  if (!stats.isFile()) return false;
  if (husky) return true;
  const head = readHead(file, 256).toString('latin1');
  const isShell = head.startsWith('#!')
    ? /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/.test(head)
    : !head.includes('\0');
  return isShell && (os.platform() === 'win32' || (stats.mode & 0o100) !== 0);
}

function wrapHook(hook: Hook, body: string): Edit {
  const { file, name, marks } = hook;
  if (lstatIfPresent(file + KEPT_SUFFIX)) {
    throw new UserError(
      `${name}${KEPT_SUFFIX} is left from an earlier install. Remove or rename it, then try again.`,
    );
  }
  return {
    file,
    outcome: 'updated',
    apply() {
      fs.renameSync(file, file + KEPT_SUFFIX);
      fs.writeFileSync(file, `${SHEBANG}${marks.begin}\n${body}\n${marks.end}\n${RUN_KEPT_HOOK}`, {
        mode: 0o755,
      });
    },
  };
}

export function addPreCommit(place: Place): Edit {
  if (!place.inGit)
    throw new UserError(
      `${place.projectDir} is not in a git repository, or is ignored. Run \`git init\` first.`,
    );
  const hook = findHook(place);
  if (!hook)
    throw new UserError(
      'core.hooksPath names no folder, so git runs no hooks here. Change or unset it.',
    );
  const body = script(place, hook);
  if (!takesOurLines(hook)) return wrapHook(hook, body);
  const file = new EditedFile(hook.file, hook.name);
  const text = file.text || SHEBANG;
  // First, because the hook that is there may end with `exit` or `exec`.
  const shebang = /^#!.*\r?\n/.exec(text)?.[0] ?? '';
  const { before, after } = aroundBlock(file, hook.marks) ?? {
    before: shebang,
    after: text.slice(shebang.length),
  };
  return file.becomes(before + blockOf(file, hook.marks, body) + after, { newMode: 0o777 });
}

function withoutOurLines(place: Place): { file: EditedFile; rest: string } | undefined {
  const hook = findHook(place);
  if (!hook || !takesOurLines(hook)) return undefined;
  const file = new EditedFile(hook.file, hook.name);
  const around = aroundBlock(file, hook.marks);
  return around && { file, rest: around.before + around.after };
}

export function hasPreCommit(place: Place): boolean {
  return withoutOurLines(place) !== undefined;
}

export function removePreCommit(place: Place): Edit | undefined {
  const found = withoutOurLines(place);
  if (!found) return undefined;
  const { file, rest } = found;
  const kept = file.file + KEPT_SUFFIX;
  if (rest === SHEBANG + RUN_KEPT_HOOK && lstatIfPresent(kept)) {
    return { file: file.file, outcome: 'updated', apply: () => fs.renameSync(kept, file.file) };
  }
  return file.becomes(rest, { emptied: rest === SHEBANG });
}
