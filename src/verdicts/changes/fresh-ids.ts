// What is new on every run and tells a judge nothing: ids and the base path in a link, and the time in a tooltip.

const UUID_OR_HEX = /(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{16,})(?![a-z\d])/gi;
/** In an address only. A short number stays: /page/2 is not /page/3. */
const IN_ADDRESS = [
  /(?<![a-z\d])\d{6,}(?![a-z\d])/gi,
  // ULID, cuid and the like, but not a long word with a number at its end.
  /(?<![a-z\d])(?=[a-z\d]*\d[a-z])[a-z\d]{16,}(?![a-z\d])/gi,
  // Nano ID and base64url: a slug has no capital right after a digit or a small letter this often.
  /(?<![\w-])(?=[\w-]*\d)(?=(?:[\w-]*?[a-z\d][A-Z]){3})[\w-]{20,2000}(?![\w-])/g,
];

/** A date in digits with its time of day, as in "12/26/26, 9:15 PM" or "2026-12-26T21:15:03Z". */
const TIMESTAMP = /\b\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}(,?\s|T)\d{1,2}:\d{2}(:\d{2}(\.\d+)?)?(\s?[AP]M)?/gi;

export function withoutTimestamps(text: string): string {
  return text.replace(TIMESTAMP, '<time>');
}

export function withoutFreshIds(text: string): string {
  return text.replace(UUID_OR_HEX, '<id>');
}

/** What an address comes to, whatever its base path and its ids. */
export function routeOf(address: string, basePath = ''): string {
  const isUnderBase =
    basePath !== '' && address.startsWith(basePath) && /^([/?#]|$)/.test(address.slice(basePath.length));
  const route = (isUnderBase ? address.slice(basePath.length) : address)
    .replace(/^blob:.*/, 'blob:')
    .replace(/^(?=\?|$)/, '/');
  return IN_ADDRESS.reduce((text, id) => text.replace(id, '<id>'), withoutFreshIds(route));
}
