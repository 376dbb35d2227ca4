import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { readIfPresent, remove, statIfPresent, writeAtomic } from '../system/files.js';
import { PACKAGE_ROOT } from '../system/package-info.js';
import { runCommand } from '../system/subprocess.js';
import { isVersion, PACKAGE_NAME } from './versions.js';

const NPM_ERROR_LINES = 12;

function installFolder(): string {
  return path.join(os.homedir(), '.claude-cabinet', 'verify');
}

export function tarballPath(version: string): string {
  return path.join(installFolder(), version, 'dist', `${PACKAGE_NAME}-${version}.tgz`);
}

export function currentVersionFile(): string {
  return path.join(installFolder(), 'current', 'VERSION');
}

/**
 * An installed copy cannot be built, and some versions of npm run `prepare` whatever they are told.
 */
function copyWithoutBuild(to: string): string {
  const dependencies = path.join(PACKAGE_ROOT, 'node_modules');
  fs.cpSync(PACKAGE_ROOT, to, {
    recursive: true,
    filter: (file) => path.resolve(file) !== dependencies,
  });
  const manifest = path.join(to, 'package.json');
  const { scripts, ...rest } = JSON.parse(fs.readFileSync(manifest, 'utf8'));
  const { prepack, prepare, ...others } = scripts ?? {};
  writeAtomic(manifest, `${JSON.stringify({ ...rest, scripts: others }, null, 2)}\n`);
  return to;
}

/** Has npm pack a tarball or this copy of the package, and gives the file that it made. */
async function pack(tarball: string | undefined, scratch: string, env: Env): Promise<string> {
  const packed = path.join(scratch, 'packed');
  fs.mkdirSync(packed);
  const isCheckout = fs.existsSync(path.join(PACKAGE_ROOT, 'src'));
  if (tarball) fs.copyFileSync(tarball, path.join(scratch, 'given.tgz'));
  const cwd = tarball
    ? scratch
    : isCheckout
      ? PACKAGE_ROOT
      : copyWithoutBuild(path.join(scratch, 'package'));
  // Paths go by variable and by working folder, so that the shell line, which Windows needs for
  // npm, holds none.
  const { exitCode, output } = await runCommand(
    `npm pack --loglevel=error${tarball ? ' ./given.tgz' : ''}`,
    {
      cwd,
      env: { ...env, npm_config_pack_destination: packed },
    },
  );
  const [file] = fs.readdirSync(packed);
  if (exitCode === 0 && file) return path.join(packed, file);
  const reason = output.trim().split('\n').slice(0, NPM_ERROR_LINES).join('\n');
  const remedy = tarball
    ? 'Give a tarball that `npm pack` made'
    : `Run \`npm install\` in ${PACKAGE_ROOT}`;
  throw new UserError(
    `npm could not pack ${tarball ?? PACKAGE_NAME}. ${remedy}, then try again.\n${reason}`,
  );
}

interface Installed {
  version: string;
  file: string;
  /** A tarball of that version was there, with other content. */
  replaced: boolean;
}

/**
 * Puts a tarball, or else this copy of the package, in the install folder and makes it the current
 * version.
 */
export async function install(tarball: string | undefined, env: Env): Promise<Installed> {
  if (tarball && !statIfPresent(tarball)?.isFile())
    throw new UserError(
      `${tarball}: no such file. Give a tarball that \`npm pack\` made, or no path at all.`,
    );
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-pack-'));
  try {
    const packed = await pack(tarball, scratch, env);
    // npm names the file after the package.json inside it.
    const name = path.basename(packed, '.tgz');
    const version = name.slice(PACKAGE_NAME.length + 1);
    if (name !== `${PACKAGE_NAME}-${version}` || !isVersion(version))
      throw new UserError(`${tarball} holds ${name}, not ${PACKAGE_NAME}. Check the path.`);
    const file = tarballPath(version);
    const [earlier, content] = [readIfPresent(file), fs.readFileSync(packed)];
    writeAtomic(file, content);
    writeAtomic(currentVersionFile(), version);
    return { version, file, replaced: earlier !== undefined && !earlier.equals(content) };
  } finally {
    remove(scratch);
  }
}
