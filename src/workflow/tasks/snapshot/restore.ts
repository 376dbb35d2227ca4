import fs from 'node:fs';
import { errorCode, messageOf } from '../../../core/errors.js';
import { lstatIfPresent } from '../../../system/files.js';
import { BlobReader } from './blobs.js';
import { foldersAbove, onDisk, type RawPath } from './raw-path.js';
import { differingPaths, type Item, type Snapshot, sameItem } from './snapshot.js';

/** The name is fixed, so that a restore that was killed picks up its own leftover. */
const PARTLY_WRITTEN = '.cabinet-verify-restoring';
const OWNER_ACCESS = 0o700;

export interface Restoration {
  /** The files and links that are now as wanted. */
  restored: RawPath[];
  /** Those that are not, with `edited` or the fault. */
  refused: Map<RawPath, string>;
}

export const EDITED = 'edited';

/** Never writes through a link, which may lead out of the repository. */
function makeFoldersAbove(root: string, file: RawPath): void {
  for (const folder of foldersAbove(file)) {
    const stats = lstatIfPresent(onDisk(root, folder));
    if (!stats) fs.mkdirSync(onDisk(root, folder));
    else if (!stats.isDirectory())
      throw new Error('its folder has been replaced by a file or link');
  }
}

function writeItem(
  root: string,
  file: RawPath,
  item: Item,
  blobs: BlobReader,
  replacing: boolean,
): void {
  makeFoldersAbove(root, file);
  const place = onDisk(root, file);
  const present = lstatIfPresent(place);
  if (present?.isDirectory() && item.kind === 'folder') return;
  if (present && !replacing) throw new Error('something else stands in its place');
  if (item.kind === 'folder') fs.mkdirSync(place);
  else writeWhole(root, file, item, blobs);
}

function writeWhole(
  root: string,
  file: RawPath,
  item: Exclude<Item, { kind: 'folder' }>,
  blobs: BlobReader,
): void {
  const temporary = onDisk(root, file.replace(/[^/]+$/, PARTLY_WRITTEN));
  fs.rmSync(temporary, { force: true });
  try {
    if (item.kind === 'link') fs.symlinkSync(Buffer.from(item.target, 'latin1'), temporary);
    else {
      const descriptor = fs.openSync(temporary, 'wx', 0o600);
      try {
        if (!blobs.stream(item, descriptor)) fs.writeFileSync(descriptor, blobs.read(item));
      } finally {
        fs.closeSync(descriptor);
      }
      fs.chmodSync(temporary, item.mode);
    }
    fs.renameSync(temporary, onDisk(root, file));
  } catch (error) {
    if (lstatIfPresent(temporary)) fs.unlinkSync(temporary);
    throw error;
  }
}

/** A folder that still holds something, be it ignored or somebody else's, stays. */
function removeItem(place: Buffer, item: Item): void {
  try {
    if (item.kind === 'folder') fs.rmdirSync(place);
    else fs.unlinkSync(place);
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'ENOENT'].includes(errorCode(error) ?? '')) throw error;
  }
}

/**
 * Takes the paths that differ between two snapshots from one state to the other. Only what is still
 * as `from` has it is replaced or removed, so all that goes is in a snapshot. It can be killed at
 * any point and run again.
 */
export function restore(
  root: string,
  {
    from,
    to,
    now,
    spare = [],
  }: { from: Snapshot; to: Snapshot; now: Snapshot; spare?: readonly RawPath[] },
): Restoration {
  const isFolder = (item: Item | undefined) => item?.kind === 'folder';
  const isContent = (item: Item | undefined) => item !== undefined && !isFolder(item);
  const spared = new Set(spare);
  const refused = new Map<RawPath, string>();
  const differing = differingPaths(from, to);
  const steps = differing.flatMap((file) => {
    const [left, wanted, found] = [from, to, now].map((snapshot) => snapshot.items.get(file));
    if (sameItem(found, wanted)) return [];
    // Between a file and a folder there is a moment with neither; and a folder's mode is not worth
    // a refusal.
    const isHalfWay = found
      ? isFolder(found) && (isFolder(left) || isFolder(wanted))
      : isFolder(left) || isFolder(wanted);
    if ((sameItem(found, left) || isHalfWay) && !(spared.has(file) && isContent(found)))
      return { file, found, wanted };
    refused.set(file, EDITED);
    return [];
  });
  const each = (
    order: typeof steps,
    act: (step: (typeof steps)[number], place: Buffer) => void,
  ) => {
    for (const step of order) {
      try {
        if (!refused.has(step.file)) act(step, onDisk(root, step.file));
      } catch (error) {
        refused.set(step.file, messageOf(error));
      }
    }
  };
  const inward = steps;
  const outward = steps.toReversed();
  const blobs = new BlobReader(
    root,
    steps.flatMap(({ wanted }) => (wanted?.kind === 'file' ? wanted : [])),
  );

  each(inward, ({ found }, place) => {
    if (found?.kind === 'folder' && (found.mode & OWNER_ACCESS) !== OWNER_ACCESS)
      fs.chmodSync(place, found.mode | OWNER_ACCESS);
  });
  each(outward, ({ found, wanted }, place) => {
    if (found && (!wanted || isFolder(found) !== isFolder(wanted))) removeItem(place, found);
  });
  each(
    inward,
    ({ file, found, wanted }) => wanted && writeItem(root, file, wanted, blobs, isContent(found)),
  );
  each(
    outward,
    ({ wanted }, place) => wanted?.kind === 'folder' && fs.chmodSync(place, wanted.mode),
  );

  const holdsContent = (file: RawPath) =>
    isContent(from.items.get(file)) || isContent(to.items.get(file));
  return {
    restored: differing.filter((file) => holdsContent(file) && !refused.has(file)),
    refused,
  };
}
