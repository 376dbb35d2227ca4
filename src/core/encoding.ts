// Users' files come as their editors save them.
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

/**
 * With every encoding to choose from, a short Western text can be taken for Cyrillic or Japanese.
 */
const ENCODINGS = ['ascii', 'utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'];

export function encodingOf(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: ENCODINGS,
    maxBytes: bytes.length + 1,
  });
  return encoding?.toLowerCase() ?? 'utf-8';
}

/** A user's file as text, with no BOM and with `\n` for each line end. */
export function decodeText(bytes: Uint8Array): string {
  return iconv.decode(bytes, encodingOf(bytes)).replace(/\r\n?/g, '\n');
}

const ENCODING_NAMES: Record<string, string> = { ascii: 'UTF-8', cp1252: 'Windows-1252' };
const LINE_ENDS: Record<string, string> = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' };

/** All that `decodeText` takes away, in words. */
export function formatOf(bytes: Uint8Array): string {
  const detected = withByteOrder(encodingOf(bytes), bytes).replace(/-sig$/, '');
  const text = iconv.decode(bytes, detected, { stripBOM: false });
  const ends = [...new Set(text.match(/\r\n?|\n/g) ?? ['\n'])].map((end) => LINE_ENDS[end]).sort();
  const name = ENCODING_NAMES[detected] ?? detected.toUpperCase().replace('WINDOWS', 'Windows');
  return `${name}, ${text.startsWith('\ufeff') ? 'a' : 'no'} BOM, ${ends.join(' and ')} line ends`;
}

/** Plain "utf-16" leaves the byte order to the BOM. */
function withByteOrder(encoding: string, bytes: Uint8Array): string {
  return encoding === 'utf-16' ? (bytes[0] === 0xfe ? 'utf-16be' : 'utf-16le') : encoding;
}

/**
 * For editing a file in place: its text with one character for each code unit, so that all other
 * bytes can stay.
 */
export interface CodeUnits {
  text: string;
  isUtf16: boolean;
  /** The bytes of such a text. */
  encode(text: string): Buffer;
}

export function codeUnitsOf(bytes: Uint8Array): CodeUnits {
  const detected = encodingOf(bytes);
  const isUtf16 = detected.startsWith('utf-16');
  const encoding = isUtf16 ? withByteOrder(detected, bytes) : 'latin1';
  return {
    text: iconv.decode(bytes, encoding, { stripBOM: false }),
    isUtf16,
    encode: (text) => iconv.encode(text, encoding),
  };
}

/** `text` with the line ends and the encoding of `original`, unless that cannot spell it. */
export function encodedLike(original: Uint8Array, text: string): Buffer {
  const units = codeUnitsOf(original);
  const mark = /^(\ufeff|ï»¿)/.test(units.text) ? '\ufeff' : '';
  const whole = mark + (units.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  if (units.isUtf16) return units.encode(whole);
  const asBefore = iconv.encode(whole, encodingOf(original));
  return decodeText(asBefore) === text ? asBefore : Buffer.from(whole);
}
