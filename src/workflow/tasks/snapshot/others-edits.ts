import { foldersAbove, type RawPath } from './raw-path.js';
import {
  differingInIndex,
  differingPaths,
  put,
  type Snapshot,
  sameItem,
  type Work,
} from './snapshot.js';

/**
 * The task is about to work again. Whatever changed since it stopped is somebody else's: on a path
 * that the task had not touched it becomes part of the state to go back to, and any other path is
 * shared from now on.
 */
export function withOthersEdits({ before, after, shared, base }: Work, now: Snapshot): Work {
  const items = new Map(before.items);
  const nowShared = new Set(shared);
  for (const file of differingPaths(after, now)) {
    const above = foldersAbove(file);
    const isUntouched = sameItem(before.items.get(file), after.items.get(file));
    // The task made a folder where a file was, so there is no room for this path in the earlier
    // state.
    const hasRoom =
      !now.items.has(file) ||
      above.every((folder) => (items.get(folder)?.kind ?? 'folder') === 'folder');
    if (isUntouched && hasRoom) put(items, file, now.items.get(file));
    else nowShared.add(file);
    if (!items.has(file) || nowShared.has(file)) continue;
    for (const folder of above) if (!items.has(folder)) put(items, folder, now.items.get(folder));
  }

  const index = new Map(before.index);
  for (const file of differingInIndex(after, now)) put(index, file, now.index.get(file));
  const isNew = (folder: RawPath) => !after.repositories.includes(folder);
  return {
    before: {
      items,
      index,
      head: before.head === after.head ? now.head : before.head,
      uncovered: [...new Set([...before.uncovered, ...now.uncovered])],
      repositories: [...before.repositories, ...now.repositories.filter(isNew)],
    },
    after: now,
    shared: [...nowShared],
    base,
  };
}
