import path from 'node:path';
import { globSync } from 'tinyglobby';
import { isUserError, UserError } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { statIfPresent } from '../../system/files.js';
import { repositoryRoot } from '../../system/git.js';
import { readUserText } from '../../system/user-text.js';
import { slug } from './check-ids.js';
import { tagsOf } from './compile.js';
import type { FlowFiles } from './expand.js';
import { readFlow } from './read-flow.js';
import { Problems } from './tree.js';

const WORKFLOW_FLOWS = '.workflow/tests/flows';

export function isFlowFile(file: string): boolean {
  return /\.(ya?ml|json)$/i.test(file);
}

/**
 * A file whose name starts with `_` is there to be included, and runs only when it is asked for by
 * itself.
 */
export function isFragment(file: string): boolean {
  return isFlowFile(file) && path.basename(file).startsWith('_');
}

/**
 * The flows below a folder, as absolute paths. Whatever starts with `_` is left out, files and
 * folders alike.
 */
export function flowFilesBelow(folder: string): string[] {
  const ignore = ['**/node_modules/**', '**/_*', '**/_*/**'];
  return globSync('**/*.{yaml,yml,json}', {
    cwd: folder,
    ignore,
    absolute: true,
    caseSensitiveMatch: false,
  }).sort();
}

/** The project's flows, relative to its folder. */
export function flowFiles(projectDir: string): string[] {
  const roots = new Set([projectDir, repositoryRoot(projectDir) ?? projectDir]);
  const folders = [
    path.join(projectDir, 'flows'),
    ...[...roots].map((root) => path.join(root, WORKFLOW_FLOWS)),
  ];
  return folders
    .filter((folder) => statIfPresent(folder)?.isDirectory())
    .flatMap(flowFilesBelow)
    .map((file) => portablePath(projectDir, file));
}

export function filesOnDisk(projectDir: string): FlowFiles {
  return {
    read: (file) => readUserText(path.resolve(projectDir, file), file),
    exists: (file) =>
      !/\0|[^/]{256}/.test(file) &&
      (statIfPresent(path.resolve(projectDir, file))?.isFile() ?? false),
  };
}

export interface FlowSummary {
  /** Relative to the project folder, with `/`. `cabinet-verify run` takes it. */
  file: string;
  name: string;
  /** Each with its `@`. */
  tags: string[];
  components: string[];
  relatedTasks: string[];
}

/**
 * What each flow says that it covers. A flow with faults is listed as far as it can be read;
 * running it reports them.
 */
export function listFlows(projectDir: string): FlowSummary[] {
  const { read } = filesOnDisk(projectDir);
  const readIfAble = (file: string) => {
    try {
      return readFlow(file, read(file), new Problems().in(file));
    } catch (error) {
      if (isUserError(error)) return undefined;
      throw error;
    }
  };
  return flowFiles(projectDir).map((file) => {
    const {
      name = path.posix.parse(file).name,
      tags = [],
      role,
      components = [],
      relatedTasks = [],
    } = readIfAble(file) ?? {};
    return { file, name, tags: tagsOf({ tags, role }), components, relatedTasks };
  });
}

/**
 * The flow that `run login` means: by its file's name, else by its `name`. Letter case and
 * punctuation do not count.
 */
export function flowNamed(projectDir: string, name: string): string | undefined {
  const wanted = name
    .split(/[\\/]/)
    .map((part) => slug(part.replace(/\.(ya?ml|json)$/i, '')))
    .join('/');
  if (!wanted) return undefined;
  const slugged = (file: string) =>
    `/${file
      .replace(/\.\w+$/, '')
      .split('/')
      .map(slug)
      .join('/')}`;
  // A mistyped path must not find a file that merely looks like it.
  const isMeant = (file: string) =>
    isFlowFile(name) ? file.endsWith(`/${name}`) : slugged(file).endsWith(`/${wanted}`);
  const byFile = flowFiles(projectDir).filter(isMeant);
  const byName = () =>
    listFlows(projectDir).flatMap((flow) => (slug(flow.name) === slug(name) ? flow.file : []));
  const found = byFile.length > 0 ? byFile : byName();
  if (found.length > 1)
    throw new UserError(`"${name}" could be ${found.join(' or ')}. Give the path of one.`);
  return found[0];
}
