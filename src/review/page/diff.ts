import { element } from './dom.js';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };
/** Between a file's first line and its first hunk, these only say its name again. */
const PLUMBING = /^(index |--- |\+\+\+ )/;

export function isDiff(text: string): boolean {
  return /^(diff --git |@@ -\d)/m.test(text);
}

/** A git diff, or bare lines that start with + and -. */
export function diffBlock(lines: readonly string[]): HTMLElement {
  const span = (kind: string, text: string) => element('span', { class: kind }, text || ' ');
  let inHeader = false;
  const spans = lines.map((line) => {
    const isFile = line.startsWith('diff --git ');
    inHeader = isFile || (inHeader && !line.startsWith('@@'));
    if (isFile) return span('file', /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1] ?? line);
    return !(inHeader && PLUMBING.test(line)) && span(KINDS[line.charAt(0)] ?? '', line);
  });
  return element('pre', { class: 'diff' }, spans);
}
