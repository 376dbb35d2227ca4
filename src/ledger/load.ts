import path from 'node:path';
import { shortHash } from '../core/hash.js';
import { decodeUtf8 } from '../core/text.js';
import { readIfPresent, statIfPresent } from '../system/files.js';
import { History } from './history/history.js';
import { type IndexedFile, type LedgerIndex, readIndex, writeIndex } from './index-file.js';
import { ledgerFiles, parseLedger } from './reader.js';

/** With less than this to read afresh, writing an index would cost more than it saves. */
const WORTH_INDEXING_BYTES = 1024 * 1024;

type Found = Omit<IndexedFile, 'hash'> & { mtimeMs: number };

function filesOnDisk(projectDir: string): Map<string, Found> {
  const found = new Map<string, Found>();
  for (const file of ledgerFiles(projectDir)) {
    const stats = statIfPresent(path.join(projectDir, file));
    if (stats?.isFile())
      found.set(file, {
        size: stats.size,
        stamp: `${stats.mtimeMs} ${stats.ctimeMs}`,
        mtimeMs: stats.mtimeMs,
      });
  }
  return found;
}

/**
 * Folds in what is new. Undefined when a file has gone or was rewritten, because a fold cannot
 * forget.
 */
function update(
  projectDir: string,
  onDisk: Map<string, Found>,
  { history, files }: LedgerIndex,
): History | undefined {
  if ([...files.keys()].some((file) => !onDisk.has(file))) return undefined;
  let bytesRead = 0;
  for (const [file, { size, stamp, mtimeMs }] of onDisk) {
    const known = files.get(file);
    if (known?.size === size && known.stamp === stamp) continue;
    const bytes = readIfPresent(path.join(projectDir, file)) ?? Buffer.alloc(0);
    if (known && shortHash(bytes.subarray(0, known.size)) !== known.hash) return undefined;
    if (known?.size !== bytes.length)
      history.addFile(file, parseLedger(decodeUtf8(bytes), file, mtimeMs));
    files.set(file, { size: bytes.length, stamp, hash: shortHash(bytes) });
    bytesRead += bytes.length;
  }
  if (bytesRead >= WORTH_INDEXING_BYTES) writeIndex(projectDir, { history, files });
  return history;
}

/** The whole ledger, through the index where that still fits the files. */
export function loadHistory(projectDir: string): History {
  const onDisk = filesOnDisk(projectDir);
  const index = readIndex(projectDir);
  const fromScratch = () =>
    update(projectDir, onDisk, { history: new History(), files: new Map() }) as History;
  return (index && update(projectDir, onDisk, index)) ?? fromScratch();
}
