import { stripVTControlCharacters } from 'node:util';

/** For files that we write ourselves. A damaged byte spoils only its own character. */
export function decodeUtf8(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

const CONTROL_OR_BIDI = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/**
 * Spells out control characters, so that outside text cannot move the cursor or recolour a
 * terminal.
 */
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
  return (
    names.slice(0, most).join(', ') +
    (names.length > most ? ` and ${names.length - most} more` : '')
  );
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
