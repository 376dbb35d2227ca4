import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../config/json-file.js';
import { UserError } from '../core/errors.js';
import { isInside, portablePath } from '../core/project-paths.js';
import { PACKAGE_ROOT, packageVersion } from '../system/package-info.js';
import { readUserText } from '../system/user-text.js';
import { currentVersionFile, tarballPath } from './install-folder.js';
import { findDependency, installedVersion, type Site } from './site.js';
import { isTooOld, isVersion, PACKAGE_NAME, versionInSpec } from './versions.js';

const ccrcSchema = z.object({
  modules: z
    .object({
      verify: z.union([z.object({ version: z.string().optional() }), z.boolean()]).optional(),
    })
    .optional(),
});

/** The project's dependency on us, once `init` is done. */
export interface Pin {
  /** The folder of the package.json that holds it. */
  dir: string;
  field: string;
  spec: string;
  /** What becomes of the dependency that the project had. */
  action: 'keep' | 'add' | 'upgrade';
}

/**
 * The command that fills the install folder from the copy that is running, which need not be on
 * PATH.
 */
function installCommand(): string {
  return `node "${path.join(PACKAGE_ROOT, 'bin', 'cabinet-verify.js')}" install`;
}

function wantedVersion(
  site: Site,
): { version: string; source: string; remedy: string } | undefined {
  for (const file of site.folders
    .map((folder) => path.join(folder, '.ccrc.json'))
    .filter(fs.existsSync)) {
    const name = portablePath(site.dir, file);
    const section = readJsonFile(file, name, ccrcSchema).modules?.verify;
    if (typeof section !== 'object' || !section.version) continue;
    const remedy = `Set it to ${packageVersion()}, and run: ${installCommand()}`;
    return { version: section.version, source: `modules.verify.version in ${name}`, remedy };
  }
  const source = currentVersionFile();
  if (!fs.existsSync(source)) return undefined;
  return { version: readUserText(source).trim(), source, remedy: `Run: ${installCommand()}` };
}

function specFromInstallFolder(site: Site): string {
  const wanted = wantedVersion(site);
  if (!wanted) {
    throw new UserError(
      `There is no version of ${PACKAGE_NAME} to pin: the project does not depend on 0.3 or later, and the install folder is empty. Do one of these, then run init again:\n  ${installCommand()}\n  npm install -D <the path of its tarball>`,
    );
  }
  const { version, source, remedy } = wanted;
  if (!isVersion(version))
    throw new UserError(`${source} is "${version}", which is not a version. ${remedy}`);
  if (isTooOld(version))
    throw new UserError(`${source} is ${version}, but init needs 0.3 or later. ${remedy}`);
  const tarball = tarballPath(version);
  if (fs.existsSync(tarball)) return `file:${tarball.replaceAll(path.sep, '/')}`;
  const what = version === packageVersion() ? '' : ` <the tarball of ${version}>`;
  throw new UserError(
    `${source} is ${version}, but ${tarball} is missing. Run: ${installCommand()}${what}`,
  );
}

/**
 * Keeps a dependency of 0.3 or later. Otherwise the version comes from .ccrc.json, else from the
 * install folder.
 */
export function choosePin(site: Site): Pin {
  const found = findDependency(site, PACKAGE_NAME);
  if (!found)
    return {
      dir: site.dir,
      field: 'devDependencies',
      spec: specFromInstallFolder(site),
      action: 'add',
    };
  const place = { dir: found.manifest.dir, field: found.field };
  const version = versionInSpec(found.spec) ?? installedVersion(site, PACKAGE_NAME);
  if (version && isTooOld(version))
    return { ...place, spec: specFromInstallFolder(site), action: 'upgrade' };
  return { ...place, spec: found.spec, action: 'keep' };
}

/** Whether another machine that clones the repository can install the dependency. */
export function travels({ dir, spec }: Pin, { top }: Site): boolean {
  if (spec.startsWith('git+file:')) return false;
  const file = /^(?:file:|link:|(?=[./~]))(.*)$/.exec(spec)?.[1];
  if (file === undefined || /^~\d/.test(spec)) return true;
  return !file.startsWith('~') && !path.isAbsolute(file) && isInside(top, path.join(dir, file));
}
