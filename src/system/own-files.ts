import path from 'node:path';
import { LAST_FAILURE_FILE, OUTPUTS, portablePath, projectPaths } from '../core/project-paths.js';
import { readJsonIfValid, writeJson } from './files.js';

function registryFile(projectDir: string): string {
  return path.join(projectPaths(projectDir).state, 'own-files.json');
}

function registered(projectDir: string): string[] {
  const files = readJsonIfValid(registryFile(projectDir));
  return Array.isArray(files) ? files.filter((file) => typeof file === 'string') : [];
}

/**
 * Notes a file that we write at a path of the user's choosing (JUnit, HTML), so that it never
 * counts as code.
 */
export function registerOwnFile(projectDir: string, file: string): void {
  const files = registered(projectDir);
  const relative = portablePath(projectDir, file);
  if (!files.includes(relative)) writeJson(registryFile(projectDir), [...files, relative]);
}

const hex = (digits: number) => '[0-9a-f]'.repeat(digits);
const RUN_ID = 'run-????-??-??T*';

/**
 * What we write into folders whose names an app may use too, as .gitignore patterns from the
 * project folder. Any other file there is the user's.
 */
export const IN_SHARED_FOLDERS = [
  `${OUTPUTS.reports}/${RUN_ID}`,
  `${OUTPUTS.reports}/not-started*.json`,
  `${OUTPUTS.reports}/critique/self-critique-*.json`,
  ...['critique', 'gates', 'tasks'].map((folder) => `${OUTPUTS.reports}/${folder}/*.diff`),
  `${OUTPUTS.screenshots}/${hex(24)}.*`,
  `${OUTPUTS.screenshots}/*-${hex(16)}.png`,
  `${OUTPUTS.traces}/${RUN_ID}`,
  `${OUTPUTS.downloads}/${RUN_ID}`,
];

export const SHARED_FOLDERS: string[] = [
  OUTPUTS.reports,
  OUTPUTS.screenshots,
  OUTPUTS.traces,
  OUTPUTS.downloads,
];
const asRegExp = (pattern: string) =>
  pattern.replaceAll('.', '\\.').replaceAll('?', '[^/]').replaceAll('*', '[^/]*');
const OWN_NAME = new RegExp(`^(?:${IN_SHARED_FOLDERS.map(asRegExp).join('|')})(?:$|/)`);

/**
 * Whether a path from the project folder has a name that we give to files in the shared folders.
 */
export function hasOwnName(file: string): boolean {
  return OWN_NAME.test(file);
}

/** The files and folders that are wholly ours, relative to the repository root. */
function ownPaths(repoRoot: string, projectDir: string): string[] {
  const inProject = [
    ...Object.values(OUTPUTS).filter((name) => !SHARED_FOLDERS.includes(name)),
    ...registered(projectDir),
  ];
  return [
    ...inProject.map((file) => portablePath(repoRoot, path.join(projectDir, file))),
    LAST_FAILURE_FILE,
  ];
}

/** What the paths in the project folder start with, seen from the repository root. */
export function projectPrefix(repoRoot: string, projectDir: string): string {
  const folder = portablePath(repoRoot, projectDir);
  return folder && `${folder}/`;
}

/** The pathspecs that keep the product's output out of a git command. */
export function ownFileExclusions(repoRoot: string, projectDir: string): string[] {
  const prefix = projectPrefix(repoRoot, projectDir).replace(/[*?[\\]/g, '\\$&');
  return [
    ...ownPaths(repoRoot, projectDir).flatMap((file) =>
      file.startsWith('../') ? [] : `:(exclude,literal)${file}`,
    ),
    ...IN_SHARED_FOLDERS.map((pattern) => `:(exclude)${prefix}${pattern}`),
  ];
}

/** Tells whether a path, relative to the repository root, is the product's output. */
export function ownFileTest(repoRoot: string, projectDir: string): (file: string) => boolean {
  const own = ownPaths(repoRoot, projectDir);
  const prefix = projectPrefix(repoRoot, projectDir);
  return (file) => {
    const target = file.replace(/\.[0-9a-f]{8}\.tmp$/, '');
    if (target.startsWith(prefix) && hasOwnName(target.slice(prefix.length))) return true;
    return own.some((entry) => target === entry || target.startsWith(`${entry}/`));
  };
}
