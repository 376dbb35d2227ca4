import path from 'node:path';
import { UserError } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import { fencedBlocks } from '../core/markdown.js';
import { type Scenario, type Step, splitCheckId } from '../core/scenario.js';
import { readUserText } from '../system/user-text.js';

export interface ChecklistItem {
  id: string;
  title: string;
  doLine: string | null;
  expectLine: string | null;
  /** The item's other lines. */
  extra: string[];
}

/** `##1.01` counts too, or its question would be lost in the item above. */
const HEADING = /^ {0,3}(#{1,2})(?:(?:\s+|(?<=##)(?=\w))(.*))?$/;
/** `Do: x`, also as a bullet or in bold. */
const LABELLED = /^(?:[-*+]\s+)?[*_]{0,2}(do|expect)[*_]{0,2} ?:(?:\*\*|__)?(.*)$/i;

export function parseChecklist(markdown: string): ChecklistItem[] {
  const items: ChecklistItem[] = [];
  let item: ChecklistItem | undefined;
  const lines = markdown
    .replace(/^\ufeff/, '')
    .split(/\r\n?|\n/)
    .map((line) => line.replaceAll('\u00a0', ' ').trimEnd());
  const isCode = lines.map(() => false);
  for (const { line, endLine } of fencedBlocks(lines.join('\n')))
    isCode.fill(true, line - 1, endLine);
  for (const [index, line] of lines.entries()) {
    const [, level, heading = ''] = (!isCode[index] && HEADING.exec(line)) || [];
    const [, label, text = ''] = (!isCode[index] && LABELLED.exec(line.trim())) || [];
    if (level) {
      const { checkId: id, description } = splitCheckId(
        heading.replace(/ #+$/, '').replace(/^([^\s—]+)—/, '$1 —'),
      );
      const title = description.replace(/^(?:[—–]|-{1,2}(?=\s))\s*/, '');
      item =
        level === '##' && id ? { id, title, doLine: null, expectLine: null, extra: [] } : undefined;
      if (item) items.push(item);
    } else if (item && line) {
      const field = label?.toLowerCase() === 'do' ? 'doLine' : 'expectLine';
      if (label && item[field] === null) item[field] = text.trim();
      else item.extra.push(line);
    }
  }
  return items;
}

/** An empty checklist is refused: walking it would pass with nothing checked. */
export function readChecklist(projectDir: string, file: string): ChecklistItem[] {
  const items = parseChecklist(readUserText(path.resolve(projectDir, file), file));
  if (items.length > 0) return items;
  throw new UserError(
    `${file}: no checklist items. Start each with a heading such as "## 1.01 — Open the home page".`,
  );
}

/** An item's own text is part of its hash, so an edited item is asked again. */
export function itemHash(
  stepHash: string,
  { id, title, doLine, expectLine, extra }: ChecklistItem,
): string {
  return shortHash([stepHash, id, title, doLine, expectLine, ...extra].join('\n').normalize('NFC'));
}

/**
 * The checks that a scenario is known to hold before it runs, with each checklist's items in place
 * of its step.
 */
export function plannedChecks(projectDir: string, scenario: Scenario): Step[] {
  return scenario.steps.flatMap((step) => {
    if (step.check?.kind !== 'checklist') return step.check ? [step] : [];
    try {
      return readChecklist(projectDir, step.check.argument).map((item) => ({
        ...step,
        checkId: item.id,
        pathHash: itemHash(step.pathHash, item),
        check: { kind: 'human' as const, argument: `${item.id} ${item.title}` },
      }));
    } catch (error) {
      throw error instanceof UserError
        ? new UserError(`${scenario.file}:${step.line} ${error.message}`)
        : error;
    }
  });
}
