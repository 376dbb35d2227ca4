import { element } from './dom.js';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };
/** Between a file's first line and its first hunk, these only say its name again. */
const PLUMBING = /^(index |--- |\+\+\+ )/;
const FILE_NAMES = /^--- .*\n\+\+\+ .*\n@@/m;

export function isDiff(text: string): boolean {
  return /^(diff --git |@@ -\d)/m.test(text);
}

/** A git diff, or bare lines that start with + and -. */
export function diffBlock(lines: readonly string[]): HTMLElement {
  const span = (kind: string, text: string) => element('span', { class: kind }, text || ' ');
  let inHeader = false;
  const spans = lines.map((line, at) => {
    const isFile = line.startsWith('diff --git ');
    inHeader = isFile || (inHeader && !line.startsWith('@@'));
    if (isFile) return span('file', /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1] ?? line);
    if (inHeader && PLUMBING.test(line)) return false;
    // An excerpt lacks that first line, so there these stay to name the file.
    const namesFile = PLUMBING.test(line) && FILE_NAMES.test(lines.slice(Math.max(0, at - 1), at + 3).join('\n'));
    return span(namesFile ? 'file' : (KINDS[line.charAt(0)] ?? ''), line);
  });
  return element('pre', { class: 'diff' }, spans);
}
