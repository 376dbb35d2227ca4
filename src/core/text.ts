import { stripVTControlCharacters } from 'node:util';

/** Decodes a file as people save it: UTF-8 or UTF-16, with or without a BOM, Windows-1252, and any line ends. */
export function decodeText(bytes: Uint8Array): string {
  return decodeBytes(bytes).replace(/\r\n?/g, '\n');
}

/** Which kind of UTF-16 a file is, if any, by its BOM or its first character. */
export function utf16Kind([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

/** The file's code units, one to a character, so that a place in the text gives a place in the bytes. */
export function codeUnits(bytes: Buffer): string {
  const kind = utf16Kind(bytes);
  if (!kind) return bytes.toString('latin1');
  const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return (kind === 'utf-16be' ? pairs.swap16() : pairs).toString('utf16le');
}

/** Undoes `codeUnits`, for a file that held `original`. */
export function fromCodeUnits(units: string, original: Buffer): Buffer {
  const kind = utf16Kind(original);
  const bytes = Buffer.from(units, kind ? 'utf16le' : 'latin1');
  return kind === 'utf-16be' ? bytes.swap16() : bytes;
}

function decodeBytes(bytes: Uint8Array): string {
  const utf16 = utf16Kind(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return decodeWindows1252(bytes);
  }
}

// Node's own decoder treats this code page as Latin-1 in some releases, which loses dashes and curly quotes.
const WINDOWS_1252_HIGH = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

function decodeWindows1252(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('latin1')
    .replace(/[\u0080-\u009f]/g, (char) => WINDOWS_1252_HIGH.charAt(char.charCodeAt(0) - 0x80));
}

const CONTROL_OR_BIDI = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Spells out control characters, so that outside text cannot move the cursor or recolour a terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROL_OR_BIDI, (char) => {
    const code = char.charCodeAt(0).toString(16);
    return code.length <= 2 ? `\\x${code.padStart(2, '0')}` : `\\u${code}`;
  });
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, ' ');
}

/** Drops the colours that tools put in their messages. */
export function uncoloured(text: string): string {
  return stripVTControlCharacters(text);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** "a, b and 3 more". */
export function listSome(names: readonly string[], most = 8): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${Number((ms / 60_000).toFixed(1))} min`;
}

/** Keeps the start and the end of a long text. */
export function clipMiddle(text: string, edge: number): string {
  if (text.length <= edge * 2) return text;
  return `${text.slice(0, edge)}\n[${text.length - edge * 2} characters left out]\n${text.slice(-edge)}`;
}

export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Outside text as one line of Markdown that shows only itself, in a table cell too. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** One word of a POSIX shell line. Claude Code and git use such a shell on Windows too. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
