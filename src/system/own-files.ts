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

/** Notes a file that we write at a path of the user's choosing (JUnit, HTML), so that it never counts as code. */
export function registerOwnFile(projectDir: string, file: string): void {
  const files = registered(projectDir);
  const relative = portablePath(projectDir, file);
  if (!files.includes(relative)) writeJson(registryFile(projectDir), [...files, relative]);
}

/** The files and folders that the product writes, relative to the repository root. */
export function ownPaths(repoRoot: string, projectDir: string): string[] {
  const inProject = [...Object.values(OUTPUTS), ...registered(projectDir)];
  return [...inProject.map((file) => portablePath(repoRoot, path.join(projectDir, file))), LAST_FAILURE_FILE];
}

/** Tells whether a path, relative to the repository root, is the product's output. */
export function ownFileTest(repoRoot: string, projectDir: string): (file: string) => boolean {
  const own = ownPaths(repoRoot, projectDir);
  return (file) => {
    const target = file.replace(/\.[0-9a-f]{8}\.tmp$/, '');
    return own.some((entry) => target === entry || target.startsWith(`${entry}/`));
  };
}
