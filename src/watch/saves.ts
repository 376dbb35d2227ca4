// Which files are watched, and what a save of each calls for.
import { once } from 'node:events';
import path from 'node:path';
import { watch } from 'chokidar';
import { isUserError } from '../core/errors.js';
import { CONFIG_FILE, portablePath } from '../core/project-paths.js';
import { readCatalog } from '../scenarios/catalog.js';
import { isFlowFile } from '../scenarios/flows/files.js';
import { selectedFiles } from '../scenarios/selection.js';
import { isWalkthroughFile, walkthroughFiles } from '../scenarios/sources.js';

const WALKTHROUGH_FOLDERS = ['features', 'flows', '.workflow/tests/flows'];
/** A change to one of these can change any run. */
const SHARED = ['steps', 'support', 'fixtures', CONFIG_FILE, '.env.local'];
/**
 * Names of files that editors write beside the one that is saved. Vim tries out a folder with one
 * called 4913.
 */
const EDITORS_OWN = /^(\.#.*|#.*#|4913|\.DS_Store|\..*\.sw.)$|(~|\.tmp|___jb_\w+___)$/;

const isUnder = (file: string, place: string) => file === place || file.startsWith(`${place}/`);

/**
 * Calls back with each file that is saved, relative to the project folder. `others` are watched
 * beside the usual places.
 */
export async function watchSaves(
  root: string,
  others: readonly string[],
  onSave: (file: string) => void,
) {
  const places = [...WALKTHROUGH_FOLDERS, ...SHARED, ...others];
  const ignored = (absolute: string) => {
    const file = portablePath(root, absolute);
    const isWanted = places.some((place) => isUnder(file, place) || isUnder(place, file));
    return (
      path.resolve(absolute) !== root && (!isWanted || file.split('/').includes('node_modules'))
    );
  };
  const outside = others
    .filter((file) => file.startsWith('../'))
    .map((file) => path.resolve(root, file));
  const saved = (file: string) => {
    if (!EDITORS_OWN.test(path.basename(file))) onSave(portablePath(root, file));
  };
  const watcher = watch([root, ...outside], { ignored, ignoreInitial: true })
    .on('add', saved)
    .on('change', saved);
  await once(watcher, 'ready');
  return watcher;
}

function includes(root: string, flow: string, part: string): boolean {
  try {
    return readCatalog(root, [flow]).scenarios.some(({ steps }) =>
      steps.some(({ origin }) => origin?.file === part),
    );
  } catch (error) {
    if (!isUserError(error)) throw error;
    // The fault may be in the part that was saved, and the run will say so.
    return error.message.includes(part);
  }
}

export interface Watched {
  root: string;
  cwd: string;
  /** As they were typed. None means all. */
  paths: readonly string[];
}

/** The paths to run after these files were saved. `last` are those of the run before. */
export function pathsToRun(
  saved: readonly string[],
  last: readonly string[],
  { root, cwd, paths }: Watched,
): string[] {
  const chosen =
    paths.length > 0
      ? selectedFiles(paths, cwd, root)
      : walkthroughFiles(root).map((file) => ({ file, lines: [] }));
  const withLines = ({ file, lines }: (typeof chosen)[number]) =>
    [path.resolve(root, file), ...lines].join(':');
  const calledFor = saved.flatMap((file) => {
    if (SHARED.some((place) => isUnder(file, place))) return last;
    if (!isWalkthroughFile(file)) return /\.md$/i.test(file) ? last : [];
    const own = chosen.filter((one) => one.file === file);
    const users =
      own.length > 0
        ? own
        : chosen.filter((one) => isFlowFile(one.file) && includes(root, one.file, file));
    return users.map(withLines);
  });
  return [...new Set(calledFor)];
}
