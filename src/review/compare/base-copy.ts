// Makes a copy of the base that its app can start from. Nothing in the copy leads back to the work
// tree, or the base would show today's code, and its build could write there.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { isInside } from '../../core/project-paths.js';
import { listSome } from '../../core/text.js';
import { readJsonIfValid } from '../../system/files.js';
import { checkOutInto, gitRecords } from '../../system/git.js';

/** What git ignores, and an app still needs. */
const NEEDED = /(^|\/)(node_modules\/?|vendor\/|\.env[^/]*|[^/]+\.(sqlite3?|db)(-wal)?)$/;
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

async function copyIgnored(root: string, copy: string, file: string): Promise<void> {
  const [from, to] = [path.resolve(root, file), path.resolve(copy, file)];
  if (fs.existsSync(to)) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  if (LINKED.test(file)) return fs.symlinkSync(from, to, 'junction');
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
}
