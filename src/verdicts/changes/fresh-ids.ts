// Ids that are new on every run, and the base path, say nothing about where a link leads.

const UUID_OR_HEX = /(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{16,})(?![a-z\d])/gi;
/** In an address only. A short number stays: /page/2 is not /page/3. */
const IN_ADDRESS = [
  /(?<![a-z\d])\d{6,}(?![a-z\d])/gi,
  // ULID, cuid and the like, but not a long word with a number at its end.
  /(?<![a-z\d])(?=[a-z\d]*\d[a-z])[a-z\d]{16,}(?![a-z\d])/gi,
  // Nano ID and base64url: a slug has no capital right after a digit or a small letter this often.
  /(?<![\w-])(?=[\w-]*\d)(?=(?:[\w-]*?[a-z\d][A-Z]){3})[\w-]{20,2000}(?![\w-])/g,
];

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
