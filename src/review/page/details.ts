import { diffBlock, isDiff } from './diff.js';
import { element } from './dom.js';

/** An indent, or a label that is padded to a column. */
const LEAD = /^(?: +|\S+ {2,})/;

export function textBlock(text: string): HTMLElement {
  return isDiff(text) ? diffBlock(text.split('\n')) : element('pre', {}, text);
}

/** A wrapped line goes on in its own column. */
function laidOutLine(line: string): HTMLElement {
  const paragraph = element('p', { class: 'verbatim' }, line);
  paragraph.style.setProperty('--lead', `${LEAD.exec(line)?.[0].length ?? 0}ch`);
  return paragraph;
}

/** A question's details, which were written for a terminal: prose, lines in columns, or quoted output. */
export function detailBlocks(details: readonly string[]): HTMLElement[] {
  const isBlock = (detail: string) => detail.includes('\n');
  // Columns line up only if every line is shown that way.
  const isLaidOut = details.some((detail) => !isBlock(detail) && LEAD.test(detail));
  return details.map((detail) =>
    isBlock(detail) ? textBlock(detail) : isLaidOut ? laidOutLine(detail) : element('p', {}, detail),
  );
}
