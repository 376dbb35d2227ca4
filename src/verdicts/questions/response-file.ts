import { decodeText } from '../../core/encoding.js';
import { LIMITS } from '../../core/limits.js';
import { readHead } from '../../system/files.js';
import type { Refusal } from './answer.js';

/** Whether more text could still make this a JSON object. */
function isUnfinished(text: string): boolean {
  if (text === '' || /^[\ufffdÿþï»]+$/.test(text)) return true;
  if (!text.startsWith('{')) return false;
  const outsideStrings = text.replace(/"(?:[^"\\]|\\.)*"/gs, '');
  return outsideStrings.includes('"')
    ? !text.endsWith('"}') || /[:,{]\s*"\}$/.test(text)
    : outsideStrings.split('{').length > outsideStrings.split('}').length;
}

/** Undefined while the file is absent or half written. */
export function readResponseFile(file: string): { value: unknown } | Refusal | undefined {
  // The size is taken from what was read, because the file may still be growing.
  const bytes = readHead(file, LIMITS.responseBytes + 1);
  if (bytes.length > LIMITS.responseBytes) {
    return { refused: 'The response is larger than the limit of 64 KB. Shorten the notes.' };
  }
  const text = decodeText(bytes).trim();
  try {
    return { value: JSON.parse(text) };
  } catch {
    return isUnfinished(text)
      ? undefined
      : {
          refused:
            'The response is not valid JSON. Write it as {"verdict":"P","notes":"..."}, with no code fence, comment or trailing comma.',
        };
  }
}
