import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../core/encoding.js';
import { readIfPresent, rewrite, writeAtomic } from '../system/files.js';
import { PACKAGE_ROOT } from '../system/package-info.js';

/** What `init` means to do to one file. Nothing is written until every change is known. */
export type Change =
  | { action: 'create'; file: string; content: string; remark?: string }
  | { action: 'update'; file: string; content: Buffer; before: string }
  /** The user has a file there that differs from ours. */
  | { action: 'keep'; file: string };

export function template(name: string): string {
  return fs.readFileSync(path.join(PACKAGE_ROOT, 'templates', name), 'utf8');
}

/** A file is only ever made where there is none. */
export function create(file: string, content: string): Change[] {
  // Unlike `lstatIfPresent`, this throws if a file stands where a folder is needed, and so before
  // anything is written.
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return [{ action: 'create', file, content }];
  return stats.isFile() && decodeText(fs.readFileSync(file)) === content
    ? []
    : [{ action: 'keep', file }];
}

/**
 * Edits a file's text, and keeps its byte order mark, line ends and encoding. A missing file starts
 * as `blank`.
 */
export function edit(file: string, blank: string, change: (text: string) => string): Change[] {
  const bytes = readIfPresent(file);
  const before = bytes ? decodeText(bytes) : blank;
  const after = change(before);
  if (!bytes) return create(file, after);
  if (after === before) return [];
  const withLineEnds = (text: string) =>
    bytes.includes('\r') ? text.replaceAll('\n', '\r\n') : text;
  const mark = bytes.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '';
  // Neither git nor npm can read UTF-16, so that alone becomes UTF-8.
  const content =
    after.startsWith(before) && !bytes.includes(0)
      ? Buffer.concat([bytes, Buffer.from(withLineEnds(after.slice(before.length)))])
      : Buffer.from(mark + withLineEnds(after));
  return [{ action: 'update', file, content, before }];
}

export function apply(change: Change): void {
  if (change.action === 'create') writeAtomic(change.file, change.content);
  if (change.action === 'update') rewrite(change.file, change.content);
}
