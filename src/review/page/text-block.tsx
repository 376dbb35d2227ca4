const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };
/** Between a file's first line and its first hunk, these only say its name again. */
const HEADER_LINE = /^(index |--- |\+\+\+ )/;
const FILE_NAMES = /^--- .*\n\+\+\+ .*\n@@/m;

/** A git diff, or bare lines that start with + and -. */
export function Diff({ lines }: { lines: readonly string[] }) {
  const span = (kind: string, text: string) => <span class={kind}>{text || ' '}</span>;
  let inHeader = false;
  const spans = lines.map((line, at) => {
    const isFile = line.startsWith('diff --git ');
    inHeader = isFile || (inHeader && !line.startsWith('@@'));
    if (isFile) return span('file', /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1] ?? line);
    if (inHeader && HEADER_LINE.test(line)) return null;
    // An excerpt lacks that first line, so there these stay to name the file.
    const namesFile =
      HEADER_LINE.test(line) &&
      FILE_NAMES.test(lines.slice(Math.max(0, at - 1), at + 3).join('\n'));
    return span(namesFile ? 'file' : (KINDS[line.charAt(0)] ?? ''), line);
  });
  return <pre class="diff">{spans}</pre>;
}

/** Text from outside, coloured if it is a git diff. */
export function TextBlock({ text }: { text: string }) {
  return /^(diff --git |@@ -\d)/m.test(text) ? (
    <Diff lines={text.split('\n')} />
  ) : (
    <pre>{text}</pre>
  );
}
