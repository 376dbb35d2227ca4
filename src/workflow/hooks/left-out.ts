// `done` checks the work tree, and a commit can hold less than that.
import path from 'node:path';
import { decodeText } from '../../core/encoding.js';
import { LIMITS } from '../../core/limits.js';
import { withIndexCopy } from '../../system/changes.js';
import { lstatIfPresent, readHead } from '../../system/files.js';
import { readStatus, tryGit } from '../../system/git.js';
import { ownFileTest } from '../../system/own-files.js';
import { workTreeOf } from '../../system/work-tree.js';
import { isDocument } from '../scan/file-kinds.js';
import type { Commit } from './git-commit.js';
import type { Place } from './locate.js';

/** A quoted path, a CSS `url()`, or a Python import. */
const REFERENCE =
  /["'`(]([\w@~$#./[\]-][^\s"'`()]*)(?=["'`)])|^\s*(?:from|import) ([\w.]+)(?: import (\w+))?/gm;

/**
 * Which changed files the commit will hold, and which it will not. The line's own staging is played
 * on a copy of the index.
 */
function split(root: string, { folder, adds, all, paths }: Commit) {
  return withIndexCopy(root, (env) => {
    const onCopy = (cwd: string, args: string[], input = '') => tryGit(cwd, args, { env, input });
    for (const add of adds.filter((one) => workTreeOf(one.folder) === root)) {
      const isInteractive = add.args.some((arg) =>
        /^(?:-\w*[pie]\w*|--patch|--interactive|--edit)$/.test(arg),
      );
      // Arguments that only the shell or a person could work out may have added anything.
      if (isInteractive || onCopy(add.folder, ['add', ...add.args]) === undefined)
        onCopy(root, ['add', '--all']);
    }
    if (all) onCopy(root, ['add', '--update']);
    const only =
      all || paths.length === 0
        ? ''
        : onCopy(folder, ['ls-files', '-z', '--full-name', '--', ...paths]);
    if (only) {
      onCopy(root, ['read-tree', 'HEAD']);
      onCopy(root, ['update-index', '--add', '--remove', '-z', '--stdin'], only);
    }
    const { files } = readStatus(root, { env });
    const where = (test: RegExp) =>
      files.flatMap(({ state, file }) => (test.test(state) ? file : []));
    return { held: where(/^[AM]/), added: where(/^(?:\?\?| A)/), edited: where(/^ M/) };
  });
}

/** A file can be named without its extension, and an index file by its folder. */
function namesOf(file: string): string[] {
  const bare = file.replace(/\.[^./]+$/, '');
  return [file, bare, `${bare}.js`, bare.replace(/\/(?:index|__init__)$/, '')];
}

function referencesIn(root: string, file: string): string[] {
  const stats = lstatIfPresent(path.join(root, file));
  if (isDocument(file) || !stats?.isFile() || stats.size > LIMITS.inputFileBytes) return [];
  const text = decodeText(readHead(path.join(root, file), stats.size));
  return [...text.matchAll(REFERENCE)].flatMap(([, quoted, module = '', member]) => {
    if (quoted) return quoted.replace(/\?.*/, '');
    if (!file.endsWith('.py')) return [];
    const modulePath = module.replace(/^\.*/, '').replaceAll('.', '/');
    return [modulePath, path.posix.join(modulePath, member ?? '')].map(
      (name) => `${module.startsWith('.') ? '.' : '@'}/${name}`,
    );
  });
}

/**
 * A relative path is followed. An alias such as `@/cart`, or a path from some base folder, counts
 * if the file's path ends so.
 */
function refersTo(from: string, reference: string, file: string): boolean {
  if (reference.startsWith('.'))
    return namesOf(file).includes(
      path.posix.join(path.posix.dirname(from), reference).replace(/\/$/, ''),
    );
  const end = reference.replace(/^(?:[@~#$]\w*)?\//, '');
  return /[./]/.test(reference) && namesOf(file).some((name) => `/${name}`.endsWith(`/${end}`));
}

/** The new and edited files that a commit leaves out, although a file in it needs them. */
export function neededButLeftOut(
  { root, projectDir }: Place,
  commit: Commit,
): { file: string; by: string }[] {
  const isOwn = ownFileTest(root, projectDir);
  const { held, added, edited } = split(root, commit);
  const leftOut = [...added, ...edited].filter((file) => !isOwn(file) && !isDocument(file));
  if (leftOut.length === 0) return [];
  const references = held
    .filter((file) => !isOwn(file))
    .map((file) => ({ by: file, to: referencesIn(root, file) }));
  return leftOut.flatMap((file) => {
    const user = references.find(({ by, to }) =>
      to.some((reference) => refersTo(by, reference, file)),
    );
    return user ? { file, by: user.by } : [];
  });
}
