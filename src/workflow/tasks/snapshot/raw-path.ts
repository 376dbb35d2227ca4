/**
 * A path under the repository's root, with `/`, and one character for each of its bytes. File names
 * need not be valid UTF-8, and this form carries any of them between git, JSON and the disk.
 */
export type RawPath = string;

export function readable(file: RawPath): string {
  return Buffer.from(file, 'latin1').toString('utf8');
}

export function onDisk(root: string, file: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(file, 'latin1')]);
}

/** As git's line-based inputs want it. */
export function quoted(file: RawPath): string {
  return `"${file.replace(/[^ -~]|["\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

/** The folders above a path, outermost first. */
export function foldersAbove(file: RawPath): RawPath[] {
  return [...file.matchAll(/\//g)].map((slash) => file.slice(0, slash.index));
}
