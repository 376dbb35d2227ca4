import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../config/json-file.js';
import { isInside, portablePath, selfAndAncestors } from '../core/project-paths.js';
import { repositoryRoot } from '../system/git.js';

const strings = z.record(z.string(), z.string()).default({});

const DEPENDENCY_FIELDS = ['devDependencies', 'dependencies', 'optionalDependencies'] as const;

const manifestSchema = z.object({
  scripts: z.record(z.string(), z.unknown()).default({}),
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
  type: z.string().optional(),
  workspaces: z.unknown().optional(),
});

/** A package.json, and the folder that holds it. */
export type Manifest = z.infer<typeof manifestSchema> & { dir: string };

const LOCK_FILES = {
  npm: ['package-lock.json'],
  pnpm: ['pnpm-lock.yaml'],
  bun: ['bun.lock', 'bun.lockb'],
  yarn: ['yarn.lock'],
};

export type PackageManager = keyof typeof LOCK_FILES;

/** The project folder and what lies around it. */
export interface Site {
  dir: string;
  /** The repository's root; outside git, the package that the project folder is in. */
  top: string;
  /** From the project folder up to `top`. */
  folders: string[];
  /** Nearest first. */
  manifests: Manifest[];
}

function topOf(dir: string): string {
  const root = repositoryRoot(dir);
  if (root && isInside(root, dir)) return root;
  const parent = path.dirname(dir);
  return parent !== os.homedir() && fs.existsSync(path.join(parent, 'package.json')) ? parent : dir;
}

export function surveySite(dir: string): Site {
  const top = topOf(dir);
  const folders = selfAndAncestors(dir).filter((folder) => isInside(top, folder));
  const manifests = folders.flatMap((folder) => {
    const file = path.join(folder, 'package.json');
    return fs.existsSync(file)
      ? { ...readJsonFile(file, portablePath(dir, file), manifestSchema), dir: folder }
      : [];
  });
  return { dir, top, folders, manifests };
}

export function ownManifest({ dir, manifests }: Site): Manifest | undefined {
  return manifests.find((manifest) => manifest.dir === dir);
}

/** The nearest package.json that depends on a package, and how. */
export function findDependency({ manifests }: Site, name: string) {
  for (const manifest of manifests) {
    const field = DEPENDENCY_FIELDS.find((candidate) => name in manifest[candidate]);
    if (field) return { manifest, field, spec: manifest[field][name] ?? '' };
  }
  return undefined;
}

/** The version in the nearest node_modules that holds the package. */
export function installedVersion({ folders }: Site, name: string): string | undefined {
  const file = folders
    .map((folder) => path.join(folder, 'node_modules', name, 'package.json'))
    .find(fs.existsSync);
  return file && readJsonFile(file, file, z.object({ version: z.string().optional() })).version;
}

export function lockedBy(folder: string): PackageManager | undefined {
  return (Object.keys(LOCK_FILES) as PackageManager[]).find((name) =>
    LOCK_FILES[name].some((file) => fs.existsSync(path.join(folder, file))),
  );
}

/** By the nearest lock file at or above a folder. */
export function packageManagerAt({ folders }: Site, folder: string): PackageManager {
  return folders.slice(folders.indexOf(folder)).map(lockedBy).find(Boolean) ?? 'npm';
}
