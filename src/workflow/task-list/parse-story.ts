import path from 'node:path';
import { OWN_LINE_MARK } from '../../system/task-marks.js';
import { type Block, outline, unwrapped } from './outline.js';
import {
  applyField,
  blankTask,
  type ListedTask,
  splitLabel,
  type TaskFile,
  unmarked,
} from './task.js';

/** A story has no box to tick, so this note marks it complete. */
export const COMPLETED_NOTE = 'Status: completed';

const isHeading = (block: Block) => block.kind === 'heading';

/** The blocks under the heading at `start`, down to the next heading of its level or above. */
function sectionAt(blocks: Block[], start: number): Block[] {
  const level = blocks[start]?.depth ?? 0;
  const end = blocks.findIndex(
    (block, index) => index > start && isHeading(block) && block.depth <= level,
  );
  return blocks.slice(start + 1, end < 0 ? undefined : end);
}

const SCENARIO = /^[*_]*scenario\b/i;

/**
 * Criteria that go unseen would let the task pass, so a label serves as their heading too, and
 * every such section counts.
 */
function criteriaSections(blocks: Block[]): Block[][] {
  const sections: Block[][] = [];
  let level = 0;
  for (const block of blocks) {
    const isLabel =
      block.kind === 'text' && /^[*_]*acceptance\s+criteria[*_:\s]*$/i.test(block.text);
    if (isHeading(block) && block.depth <= level && !SCENARIO.test(block.text)) level = 0;
    if (level > 0) sections.at(-1)?.push(block);
    else if (isLabel || (isHeading(block) && /(?<![a-z])acceptance\s+criteria/i.test(block.text))) {
      level = isLabel ? 2 : block.depth;
      sections.push([]);
    }
  }
  return sections;
}

/**
 * Each bullet is a criterion, and so is each scenario as a whole. Plain sentences count where there
 * is nothing else.
 */
function criteriaIn(section: Block[]): string[] {
  const criteria: string[][] = [];
  let scenario: string[] | undefined;
  for (const block of section) {
    const text = unwrapped(block);
    if (isHeading(block)) {
      scenario = SCENARIO.test(text) ? [text] : undefined;
      if (scenario) criteria.push(scenario);
    } else if (scenario) scenario.push(text);
    else if (block.kind === 'bullet' && text) criteria.push([text]);
  }
  if (criteria.length === 0)
    criteria.push(section.filter((block) => !isHeading(block)).map(unwrapped));
  return criteria.map((lines) => lines.join('\n').trim()).filter(Boolean);
}

function titleOf(heading: string, id: string): string {
  const lead = [`[${id}]`, `${id}:`, `${id} `].find((lead) => heading.startsWith(lead)) ?? '';
  return heading.slice(lead.length).replace(/^[\s:–—-]+/, '') || id;
}

/** A story is one task, named after its file. */
export function parseStory(markdown: string, { file, name }: TaskFile): ListedTask {
  const id = path.basename(file, path.extname(file));
  const blocks = outline(markdown, name);
  const headingAt = (title: RegExp) =>
    blocks.findIndex((block) => isHeading(block) && title.test(block.text));
  const section = (title: RegExp) =>
    headingAt(title) < 0 ? [] : sectionAt(blocks, headingAt(title));
  const heading = blocks.find((block) => isHeading(block) && block.depth === 1);
  const done = markdown
    .split('\n')
    .some((line) => line.trim() === `${COMPLETED_NOTE} ${OWN_LINE_MARK}`);
  const task = blankTask({
    id,
    title: titleOf(heading?.text ?? '', id),
    done,
    source: 'story',
    file,
    line: 1,
  });

  const firstSection = blocks.findIndex((block) => isHeading(block) && block.depth > 1);
  for (const block of blocks.slice(0, firstSection < 0 ? undefined : firstSection)) {
    if (block.kind === 'code' || applyField(task, unwrapped(block), `${name}:${block.line}`))
      continue;
    const { label = '', value = '' } = splitLabel(block.text) ?? {};
    if (/^status$/i.test(label) && /^(done|completed?)$/i.test(unmarked(value))) task.done = true;
  }
  task.description = section(/^[*_]*(description|user story)\b/i)
    .map(unwrapped)
    .join('\n');
  task.criteria = criteriaSections(blocks).flatMap(criteriaIn);
  return task;
}
