import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import picomatch from 'picomatch';
import { decodeText, formatOf } from '../../core/encoding.js';
import { type PageEvent, PLAIN_FORMAT } from '../../core/page-event.js';
import type { LinkedFile } from '../../core/question.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { statIfPresent } from '../../system/files.js';
import type { HiddenTexts } from '../capture/hidden-texts.js';

/** A larger file is compared by its hash alone, since its text would go into the sign-offs. */
const MOST_TEXT_BYTES = 1024 * 1024;

interface DownloadOptions {
  store: EvidenceStore;
  texts: HiddenTexts;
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
  { store, texts, ignore = false }: DownloadOptions,
): Promise<PageEvent> {
  const name = texts.cleanName(file.name);
  const stats = statIfPresent(file.path);
  const isIgnored =
    typeof ignore === 'boolean'
      ? ignore
      : picomatch.isMatch(file.name, ignore, { nocase: true, dot: true });
  if (isIgnored || !stats?.isFile())
    return { kind: 'download', name, content: isIgnored ? null : 'missing' };
  const bytes = stats.size <= MOST_TEXT_BYTES ? fs.readFileSync(file.path) : undefined;
  const text = bytes && decodeText(bytes);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these do not occur in text
  const isText = bytes && text !== undefined && !/[\0-\x08\ufffd]/.test(text);
  if (!isText) return { kind: 'download', name, content: await hashOf(file.path) };
  const textFile = store.put(texts.clean(text), 'txt');
  const format = formatOf(bytes);
  return {
    kind: 'download',
    name,
    content: textFile,
    textFile,
    format: format === PLAIN_FORMAT ? undefined : format,
  };
}
