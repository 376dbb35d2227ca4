import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import picomatch from 'picomatch';
import { decodeText } from '../../core/encoding.js';
import type { PageEvent } from '../../core/page-event.js';
import type { LinkedFile } from '../../core/question.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { statIfPresent } from '../../system/files.js';

/** A larger file is compared by its hash alone, since its text would go into the sign-offs. */
const MOST_TEXT_BYTES = 1024 * 1024;

interface DownloadOptions {
  store: EvidenceStore;
  cleanText(text: string): string;
  ignore: boolean | string | string[] | undefined;
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(file), hash);
  return hash.digest('hex').slice(0, 24);
}

/** A download as evidence: the hash of its content, and its text if it is text. */
export async function downloadEvent(
  file: LinkedFile,
  { store, cleanText, ignore = false }: DownloadOptions,
): Promise<PageEvent> {
  const name = cleanText(file.name);
  const stats = statIfPresent(file.path);
  const isIgnored =
    typeof ignore === 'boolean' ? ignore : picomatch.isMatch(file.name, ignore, { nocase: true, dot: true });
  if (isIgnored || !stats?.isFile()) return { kind: 'download', name, content: isIgnored ? null : 'missing' };
  const text = stats.size <= MOST_TEXT_BYTES ? decodeText(fs.readFileSync(file.path)) : undefined;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these do not occur in text
  const isText = text !== undefined && !/[\0-\x08\ufffd]/.test(text);
  const textFile = isText ? store.put(cleanText(text), 'txt') : undefined;
  return { kind: 'download', name, content: textFile ?? (await hashOf(file.path)), textFile };
}
