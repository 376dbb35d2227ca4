import { UserError } from '../../core/errors.js';
import { OWN_LINE_MARK } from '../../system/task-marks.js';
import { openedFence } from './fence.js';

/**
 * One heading, bullet or other line of a Markdown file. A bullet's text includes the lines that it
 * wraps onto.
 */
export interface Block {
  kind: 'heading' | 'bullet' | 'text' | 'code';
  line: number;
  /** Columns before a bullet or text; the level of a heading. */
  depth: number;
  text: string;
  box?: 'open' | 'started' | 'ticked';
  /** Kiro puts a star after the box of an optional task. */
  optional?: boolean;
}

const BULLET = /^(?:[-*+]|\d{1,9}[.)])(?:\s+|$)/;
const BOX = /^\[([ xX~-])\](\\?\*)?(?:\s+|$)/;
/** Kiro marks a task in progress with `-`, and one that is queued with `~`. */
const MARKS: Record<string, Block['box']> = {
  ' ': 'open',
  '~': 'open',
  '-': 'started',
  x: 'ticked',
  X: 'ticked',
};
const RULE = /^(?:[-*_=] *){3,}$/;

function columns(margin: string): number {
  return [...margin].reduce(
    (width, char) => (char === '\t' ? width + 4 - (width % 4) : width + 1),
    0,
  );
}

function blockOf(text: string, line: number, depth: number): Block {
  const heading = /^(#{1,6})(?:\s+|$)/.exec(text);
  if (heading)
    return {
      kind: 'heading',
      line,
      depth: heading[1]?.length ?? 1,
      text: text.slice(heading[0].length),
    };
  const bullet = BULLET.exec(text);
  if (!bullet) return { kind: 'text', line, depth, text };
  const item = text.slice(bullet[0].length);
  const box = BOX.exec(item);
  if (!box) return { kind: 'bullet', line, depth, text: item };
  return {
    kind: 'bullet',
    line,
    depth,
    text: item.slice(box[0].length),
    box: MARKS[box[1] ?? ' '],
    optional: Boolean(box[2]),
  };
}

function withoutClosingComment(text: string): string {
  const start = text.endsWith('-->') ? text.lastIndexOf(' <!--') : -1;
  return start < 0 ? text : text.slice(0, start).trimEnd();
}

/**
 * Reads as much of Markdown as task files need, in one pass. It is more lenient about indentation
 * than CommonMark, and light enough for a hook to load. Comments and our own notes are left out.
 */
export function outline(markdown: string, name: string): Block[] {
  const blocks: Block[] = [];
  let hidden:
    | { what: string; line: number; endsAt(text: string): boolean; hidesBox?: boolean }
    | undefined;
  let wrapping: Block | undefined;
  for (const [index, raw] of markdown.split('\n').entries()) {
    const margin = /^[\s>]*/.exec(raw)?.[0] ?? '';
    const [text, line, depth] = [raw.slice(margin.length).trimEnd(), index + 1, columns(margin)];
    const block = blockOf(text, line, depth);
    const above = wrapping;
    wrapping = undefined;
    const closesFence = openedFence(block.kind === 'bullet' && !block.box ? block.text : text);
    if (hidden) {
      hidden.hidesBox ||= block.box !== undefined;
      if (hidden.endsAt(text)) hidden = undefined;
      else if (hidden.what === 'code fence') blocks.push({ kind: 'code', line, depth, text });
    } else if (closesFence) {
      hidden = { what: 'code fence', line, endsAt: closesFence };
    } else if (text.startsWith('<!--')) {
      if (!text.includes('-->'))
        hidden = { what: 'comment', line, endsAt: (later) => later.includes('-->') };
    } else if (text && !text.endsWith(OWN_LINE_MARK) && !RULE.test(text)) {
      block.text = withoutClosingComment(block.text);
      const continues = block.kind === 'text' && above?.kind === 'bullet' && depth > above.depth;
      if (continues) above.text += `\n${block.text}`;
      else blocks.push(block);
      wrapping = continues ? above : block;
    }
  }
  if (hidden?.hidesBox)
    throw new UserError(
      `${name}:${hidden.line} this ${hidden.what} never ends, and hides the checkboxes below it. Close it.`,
    );
  return blocks;
}

/** A block's text on one line. */
export function unwrapped(block: Block): string {
  return block.text.replaceAll('\n', ' ').trim();
}
