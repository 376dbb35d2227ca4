// Makes a copy of the base that its app can start from. Nothing in the copy leads back to the work
// tree, or the base would show today's code, and its build could write there.
import fs from 'node:fs';
import path from 'node:path';
import { decodeText, encodedLike } from '../core/encoding.js';
import { UserError } from '../core/errors.js';
import { isInside } from '../core/project-paths.js';
import { escapeRegExp, listSome } from '../core/text.js';
import { readJsonIfValid, rewrite, statIfPresent } from '../system/files.js';
import { checkOutInto, gitRecords } from '../system/git.js';

/** What git ignores, and an app still needs. */
const NEEDED = /(^|\/)(node_modules\/?|vendor\/|\.env[^/]*|[^/]+\.(sqlite3?|db)(-wal)?)$/;
export const ENV_FILE = /(^|\/)\.env[^/]*$/;
/** These hold absolute paths, so they work only where they are. */
const LINKED = /(^|\/)\.?venv\/$/;
const CACHE = /node_modules[\\/]\.(cache|vite|vite-temp|astro)$/;

function dependenciesIn(manifest: string): Record<string, string> {
  const { dependencies, devDependencies } = (readJsonIfValid(manifest) ?? {}) as Record<
    string,
    Record<string, string> | undefined
  >;
  return { ...dependencies, ...devDependencies };
}

/** On today's packages, the base would hide the very change that an upgrade makes. */
function refuseOtherPackages(root: string, copy: string, folder: string): void {
  const [then = {}, now = {}] = [copy, root].map((top) =>
    dependenciesIn(path.join(top, folder, 'package.json')),
  );
  const others = Object.keys(then).filter(
    (name) => then[name] !== now[name] && name !== 'cabinet-verify',
  );
  if (others.length > 0)
    throw new UserError(`It needs other versions of ${listSome(others)} than are installed here.`);
}

/** Where a setting names a place in the work tree that the copy has too, it names the copy's. */
export function leadIntoCopy(setting: string, root: string, copy: string): string {
  const folders = root.split(path.sep).map(escapeRegExp).join('[\\\\/]');
  const paths = new RegExp(`(?<![\\w.-])${folders}(?![\\w.-])([^\\s"':;,?#]*)`, 'g');
  return setting.replace(paths, (whole, rest: string) => {
    // In a container, `/app` is as likely a route as the project's folder.
    const mayBeRoute = path.dirname(root) === path.sep && rest.length <= 1;
    return !mayBeRoute && fs.existsSync(copy + rest) ? copy + rest : whole;
  });
}

function leadFileIntoCopy(file: string, root: string, copy: string): void {
  const original = fs.readFileSync(file);
  const text = decodeText(original);
  const led = leadIntoCopy(text, root, copy);
  if (led !== text) rewrite(file, encodedLike(original, led));
}

async function copyIgnored(root: string, copy: string, file: string): Promise<void> {
  const [from, to] = [path.resolve(root, file), path.resolve(copy, file)];
  if (fs.existsSync(to)) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  if (LINKED.test(file)) return fs.symlinkSync(from, to, 'junction');
  // A link to a file is followed, or the base would write to the real database.
  if (statIfPresent(from)?.isFile())
    return fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
  await fs.promises.cp(from, to, {
    recursive: true,
    mode: fs.constants.COPYFILE_FICLONE,
    filter(source, target) {
      if (!fs.lstatSync(source).isSymbolicLink()) return !CACHE.test(source);
      // A link to a workspace's package must lead to the base's version of it.
      const linked = path.resolve(path.dirname(source), fs.readlinkSync(source));
      const own = isInside(root, linked) ? path.join(copy, path.relative(root, linked)) : linked;
      fs.symlinkSync(own, target, 'junction');
      return false;
    },
  });
}

/** `root` is the repository's, and `copy` a folder that does not exist yet. */
export async function copyBase(root: string, commit: string, copy: string): Promise<void> {
  checkOutInto(root, commit, copy);
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = gitRecords(root, listing).filter(
    (file) => NEEDED.test(file) || LINKED.test(file),
  );
  for (const file of ignored)
    if (path.basename(file) === 'node_modules') refuseOtherPackages(root, copy, path.dirname(file));
  for (const file of ignored) await copyIgnored(root, copy, file);
  for (const file of ignored.filter((one) => ENV_FILE.test(one)).map((one) => path.join(copy, one)))
    if (fs.lstatSync(file).isFile()) leadFileIntoCopy(file, root, copy);
}
