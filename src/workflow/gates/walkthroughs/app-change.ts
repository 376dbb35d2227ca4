// Whether a change could affect the app. Anything could, unless it is known not to.
import path from 'node:path';
import { tryGit } from '../../../system/git.js';
import { isDocument, isTooling } from '../../scan/file-kinds.js';
import { projectFiles } from '../criteria/files.js';
import type { Workspace } from '../workspace.js';

/**
 * Only the names that nothing but a test has: `speed-test.jsx` is a page, and `api-spec.yaml` is
 * data.
 */
const UNIT_TEST =
  /\.(?:test|spec|cy)\.[cm]?[jt]sx?(?:\.snap)?$|_test\.(?:go|py|exs)$|_(?:spec|test)\.rb$|(?:^|\/)test_[^/]*\.py$|(?:^|\/)__tests__\/|^(?:tests?|spec)\/.*[_-](?:test|spec)\.\w+$/;
/** Prose for those who work on the project. Any other Markdown may be a page of the app. */
const ABOUT_THE_PROJECT =
  /^(?:README|LICEN[CS]E|CHANGELOG|CONTRIBUTING|NOTICE|AUTHORS|AGENTS|CLAUDE|tasks)(?:\.\w+)?$|^(?:docs?|specs|openspec)\//;
/** With one of these, the documents are the app. */
const SITE_GENERATOR =
  /(?:^|\/)(?:\.(?:vite|vue)press\/|(?:docusaurus|eleventy|rspress)\.config\.|\.eleventy\.|(?:mkdocs|_config)\.ya?ml$|(?:book|hugo)\.toml$)|^docs?\/(?:conf\.py|index\.html|package\.json)$/;
const CODE_FILES = [
  '*.[jt]s',
  '*.[cm][jt]s',
  '*.[jt]sx',
  '*.vue',
  '*.svelte',
  '*.astro',
  '*.html',
  '*.py',
  '*.rb',
];

/** An app may show its changelog, or import a folder of documents. */
function isNamedInCode(root: string, documents: string[]): boolean {
  const names = documents.flatMap((file) => [path.posix.basename(file), `${file.split('/')[0]}/*`]);
  const args = [
    'grep',
    '--untracked',
    '--quiet',
    '--fixed-strings',
    '-f',
    '-',
    '--',
    ...CODE_FILES,
  ];
  return tryGit(root, args, { input: `${names.join('\n')}\n` }) !== undefined;
}

export function couldAffectApp(workspace: Workspace): boolean {
  const { changes, root } = workspace;
  const files = changes.files.flatMap(({ path, movedFrom }) =>
    movedFrom ? [path, movedFrom] : path,
  );
  // Work that is committed on the main branch differs from no base, so nothing is known about it.
  if (files.length === 0) return true;
  const documents = files.filter((file) => !isTooling(file) && !isUnitTest(file));
  if (documents.length === 0) return false;
  return (
    documents.some((file) => !isDocument(file) || !ABOUT_THE_PROJECT.test(file)) ||
    projectFiles(workspace).some((file) => SITE_GENERATOR.test(file)) ||
    isNamedInCode(root, documents)
  );
}

/** A run loads every file of these folders, whatever its name. */
function isUnitTest(file: string): boolean {
  return (
    UNIT_TEST.test(file) &&
    !/(?:^|\/)(?:steps|support|flows|features\/.*\.feature$)(?:\/|$)/.test(file)
  );
}
