import { createRequire } from 'node:module';

export interface FencedBlock {
  /** The first word after the opening fence. */
  language: string;
  /** Without the fences, and without the indent or `>` of a list or quote around it. */
  content: string;
  /** The line of the opening fence, from 1. */
  line: number;
  /** The line of the closing fence, or the last one if there is none. */
  endLine: number;
}

/** The fenced code blocks of a Markdown text, at any depth. */
export function fencedBlocks(markdown: string): FencedBlock[] {
  // Loaded here, because every worker loads this file and few read Markdown.
  const markdownIt: typeof import('markdown-it').default = createRequire(import.meta.url)(
    'markdown-it',
  );
  // With indented code off, a fence counts however far it is indented, as people expect of a pasted
  // block.
  const tokens = markdownIt().disable(['code', 'inline']).parse(markdown, {});
  return tokens.flatMap(({ type, info, content, map }) =>
    type === 'fence' && map
      ? { language: info.trim().split(/\s/)[0] ?? '', content, line: map[0] + 1, endLine: map[1] }
      : [],
  );
}
