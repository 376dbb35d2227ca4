// The packages of an npm, Yarn, Bun or pnpm workspace.
import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { readJsonFile } from '../../config/json-file.js';
import { messageOf, UserError } from '../../core/errors.js';
import { isInside, portablePath } from '../../core/project-paths.js';
import { readUserText } from '../../system/user-text.js';

const strings = z.record(z.string(), z.string());
const globs = z.array(z.string());
const manifestSchema = z.object({
  name: z.string().optional(),
  scripts: strings.catch({}),
  bin: z.union([z.string(), strings]).catch({}),
  workspaces: z
    .union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)])
    .catch([]),
  dependencies: strings.catch({}),
  devDependencies: strings.catch({}),
  peerDependencies: strings.catch({}),
  optionalDependencies: strings.catch({}),
});

export type Manifest = z.infer<typeof manifestSchema> & { folder: string };

/** `root` is the repository's, for messages. */
export function readManifest(root: string, folder: string): Manifest | undefined {
  const file = path.join(folder, 'package.json');
  return fs.existsSync(file)
    ? { ...readJsonFile(file, portablePath(root, file), manifestSchema), folder }
    : undefined;
}

function pnpmGlobs(root: string, folder: string): string[] {
  const file = path.join(folder, 'pnpm-workspace.yaml');
  if (!fs.existsSync(file)) return [];
  try {
    return globs.catch([]).parse(parseYaml(readUserText(file))?.packages);
  } catch (error) {
    throw new UserError(
      `${portablePath(root, file)} is not valid YAML: ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/**
 * The members of each workspace that is declared in the project folder, or above it in the
 * repository.
 */
export function workspacePackages(root: string, projectDir: string): Manifest[] {
  const parts = path.relative(root, projectDir).split(path.sep);
  const tops = new Set([root, ...parts.map((_, at) => path.join(root, ...parts.slice(0, at + 1)))]);
  const folders = [...tops].flatMap((top) => {
    const patterns = [...(readManifest(root, top)?.workspaces ?? []), ...pnpmGlobs(root, top)];
    const files = globSync(
      patterns.map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`),
      { cwd: top, ignore: '**/node_modules/**' },
    );
    return files.sort().map((file) => path.dirname(path.resolve(top, file)));
  });
  return [...new Set(folders)].flatMap(
    (folder) => (folder !== root && readManifest(root, folder)) || [],
  );
}

export function dependsOn(user: Manifest, { name }: Manifest): boolean {
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = user;
  const all = { ...dependencies, ...devDependencies, ...peerDependencies, ...optionalDependencies };
  return name !== undefined && Object.hasOwn(all, name);
}

/** The packages that hold one of these absolute paths, and all that depend on those. */
export function affectedPackages(
  packages: readonly Manifest[],
  files: readonly string[],
): Manifest[] {
  const affected = new Set(
    packages.filter(({ folder }) => files.some((file) => isInside(folder, file))),
  );
  for (const used of affected)
    for (const user of packages) if (dependsOn(user, used)) affected.add(user);
  return [...affected];
}

/** Each package after those that it depends on, as builds need. */
export function inDependencyOrder(packages: readonly Manifest[]): Manifest[] {
  const [seen, ordered] = [new Set<Manifest>(), [] as Manifest[]];
  const visit = (user: Manifest) => {
    if (seen.has(user)) return;
    seen.add(user);
    for (const used of packages) if (dependsOn(user, used)) visit(used);
    ordered.push(user);
  };
  packages.forEach(visit);
  return ordered;
}
