import { applyEdits, type JSONPath, modify } from 'jsonc-parser';

/** Sets one value in JSON text, in the indentation that it has. Undefined removes. */
export function setJson(text: string, at: JSONPath, value: unknown, eol = '\n'): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol };
  return applyEdits(text, modify(text, at, value, { formattingOptions }));
}
