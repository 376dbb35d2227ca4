const COMMENT = /^(@?rem(\s|$)|::|#)/i;
/** In cmd.exe these take in the whole rest of the line. */
const TAKES_THE_REST = /^@?(if|for)\s|\|\|/i;

/**
 * cmd.exe stops reading at the first line break. This joins the lines, so that each runs if the one
 * before it succeeded.
 */
export function asOneCmdLine(command: string): string {
  const lines = command
    .replace(/(?:\^|(?<=\s)\\)\r?\n/g, '')
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => line && !COMMENT.test(line))
    .join('\n')
    // A line that ends in an operator or opens a block goes on in the next.
    .replace(/(?<=[&|(])\n|\n(?=\))/g, ' ')
    .split('\n');
  const isWhole = (line: string) => line.split('(').length === line.split(')').length;
  const enclosed = (line: string) =>
    TAKES_THE_REST.test(line) && isWhole(line) ? `(${line})` : line;
  // No space before the operator, since `set A=1 ` would keep it.
  return lines.length > 1 ? lines.map(enclosed).join('&& ') : lines.join('');
}
