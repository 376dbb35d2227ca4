/**
 * If this line opens a code fence, gives the test for the line that closes it. Hooks read prompts
 * and task files on every turn of an agent, so they use this in place of the Markdown parser, which
 * is slow to load.
 */
export function openedFence(line: string): ((later: string) => boolean) | undefined {
  const fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line.trim())?.[0];
  return fence
    ? (later) => later.trim().startsWith(fence) && /^(`+|~+)$/.test(later.trim())
    : undefined;
}
