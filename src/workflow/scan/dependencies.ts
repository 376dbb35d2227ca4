import { shortHash } from '../../core/hash.js';
import type { Changes } from '../../system/changes.js';

const MANIFEST = /(^|\/)(package|package-lock|npm-shrinkwrap)\.json$/;
const OTHER_LOCK_FILE = /(^|\/)(yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;
const DEPENDENCY_FIELD =
  /^((dev|peer|optional|bundled?)?dependencies|overrides|resolutions|pnpm|packages)$/i;

/** A file less what is about the project itself, such as its scripts and its version. */
function dependenciesIn(file: string, text = ''): string {
  if (!MANIFEST.test(file)) return text;
  try {
    const isDependency = (field: string, name: string) =>
      field !== 'packages' || name.includes('node_modules/');
    const entries = Object.entries(JSON.parse(text || '{}')).flatMap(([field, listed]) =>
      Object.entries((DEPENDENCY_FIELD.test(field) && listed) || {}).filter(([name]) =>
        isDependency(field, name),
      ),
    );
    return entries
      .map((entry) => JSON.stringify(entry))
      .sort()
      .join('\n');
  } catch {
    return text;
  }
}

/** The files in which a change alters dependencies, each with a hash of what it now asks for. */
export function dependencyChanges(changes: Changes): { file: string; hash: string }[] {
  return changes.present
    .filter(({ path }) => MANIFEST.test(path) || OTHER_LOCK_FILE.test(path))
    .flatMap((file) => {
      const [before, after = ''] = [changes.before(file), changes.after(file)].map((text) =>
        dependenciesIn(file.path, text),
      );
      return before === after ? [] : { file: file.path, hash: shortHash(after) };
    });
}
