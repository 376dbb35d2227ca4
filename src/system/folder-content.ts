// The content of a project folder that git does not see, because it is in no repository or is
// ignored.
import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { decodeText } from '../core/encoding.js';
import { orUndefined } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import { readIfPresent, statIfPresent } from './files.js';
import { mayHoldMarks, withoutOurMarks } from './task-marks.js';

/** What tools write, and a folder with no .gitignore would otherwise count as code. */
const NEVER_CODE = `node_modules __pycache__ playwright-report test-results *.log .DS_Store
  .astro .cache .claude .idea .next .nuxt .svelte-kit .turbo .venv .vscode`.split(/\s+/);
/** Each check has a hash of its own steps, so an edit to one leaves the others as they are. */
const WALKTHROUGHS = ['*.feature', ...['yaml', 'yml', 'json'].map((end) => `/flows/**/*.${end}`)];
/** A larger file is known by its size and time, so that videos and databases cost nothing. */
const LARGEST_HASHED_BYTES = 4 * 1024 * 1024;

function idOf(folder: string, file: string): string | undefined {
  const absolute = path.join(folder, file);
  const stats = statIfPresent(absolute);
  if (!stats?.isFile()) return undefined;
  if (stats.size > LARGEST_HASHED_BYTES) return `${stats.size} ${stats.mtimeMs}`;
  const bytes = fs.readFileSync(absolute);
  return shortHash(mayHoldMarks(file) ? withoutOurMarks(file, bytes) : bytes);
}

/** An id of each file's content, less those that the folder's own .gitignore names. */
export function folderContentIds(
  folder: string,
  isLeftOut: (file: string) => boolean,
): [file: string, id: string][] {
  const rules = readIfPresent(path.join(folder, '.gitignore'));
  const ignored = ignore({ allowRelativePaths: true })
    .add(rules ? decodeText(rules) : '')
    .add([...NEVER_CODE, ...WALKTHROUGHS]);
  // What cannot be read counts as absent.
  const idsUnder = (prefix: string): [string, string][] =>
    (orUndefined(() => fs.readdirSync(path.join(folder, prefix), { withFileTypes: true })) ?? [])
      .map((entry) => prefix + entry.name + (entry.isDirectory() ? '/' : ''))
      .filter((file) => !ignored.ignores(file) && !isLeftOut(file))
      .flatMap((file) => {
        if (file.endsWith('/')) return idsUnder(file);
        const id = orUndefined(() => idOf(folder, file));
        return id ? [[file, id]] : [];
      });
  return idsUnder('');
}
