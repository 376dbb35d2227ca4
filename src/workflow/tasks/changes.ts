import { isUtf8 } from 'node:buffer';
import { BlobReader } from './snapshot/blobs.js';
import { readable } from './snapshot/raw-path.js';
import { differingPaths, type Item, type Work } from './snapshot/snapshot.js';
import type { FileChange } from './types.js';

const MOST_CONTENT_BYTES = 1024 * 1024;

function changedFiles({ before, after }: Work) {
  const content = (item: Item | undefined) => (item?.kind === 'folder' ? undefined : item);
  return differingPaths(before, after).flatMap((file) => {
    const [was, is] = [content(before.items.get(file)), content(after.items.get(file))];
    const type: FileChange['type'] = was ? (is ? 'modified' : 'deleted') : 'created';
    return was || is ? { path: readable(file), type, was, is } : [];
  });
}

/** The files and links that the task changed. */
export function changesOf(work: Work): FileChange[] {
  return changedFiles(work).map(({ path, type }) => ({ path, type }));
}

/** The same, with their text. */
export function changesWithContent(root: string, work: Work): FileChange[] {
  const files = changedFiles(work);
  const small = (item: Item | undefined) =>
    item?.kind === 'file' && item.size <= MOST_CONTENT_BYTES ? [item] : [];
  const blobs = new BlobReader(
    root,
    files.flatMap(({ was, is }) => [...small(was), ...small(is)]),
  );
  const text = (key: keyof FileChange, item: Item | undefined) => {
    const [bytes] = small(item).map((file) => blobs.read(file));
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? { [key]: bytes.toString() } : {};
  };
  return files.map(({ path, type, was, is }) => ({
    path,
    type,
    ...text('beforeContent', was),
    ...text('afterContent', is),
  }));
}
