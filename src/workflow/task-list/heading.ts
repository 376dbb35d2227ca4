// The first line of a task, as our own lists, spec-kit, Kiro and OpenSpec write it.
import { splitLabel, unmarked } from './task.js';

export interface Heading {
  id: string;
  title: string;
  /**
   * The text before the colon, or else the whole line. It names the task too, whatever its `id`.
   */
  label: string;
  /** The id is spec-kit's `T003`, or a number such as `2.` or `2.1`. */
  numbering?: 'spec-kit' | 'outline';
  dependencies: string[];
}

const SPEC_KIT_ID = String.raw`T-?\d+(?:[a-z]|\.\d+)?`;
const SPEC_KIT = new RegExp(
  String.raw`^(?:\[P\] )?\[?(${SPEC_KIT_ID})\]?(?:[:.]? +(?:[-–—] )?|:|$)`,
);
const OUTLINE = /^(\d{1,3}(?:\.\d{1,3})+[a-z]?|\d{1,3}(?=\.))\.?:? +/;
/** `[P]` marks a task that may run in parallel, and `[US1]` names its user story. */
const SPEC_KIT_TAGS = /^(?:\[(?:P|US\d+[^\]]*)\] *)+/;
const DEPENDS = /[(;,] ?(?:depends on|depends:|blocked by):? ([^()]+)\)/i;

/** The ids in "T002, T005-T007", with each range spelt out. */
export function idsIn(text: string): string[] {
  const ranges = [...text.matchAll(/\bT(\d{1,4}) ?(?:[-–]|to|through) ?T(\d{1,4})\b/g)];
  const between = ranges.flatMap(([, first = '', last = '']) =>
    Array.from(
      { length: Math.max(0, Number(last) - Number(first)) },
      (_, step) => `T${String(Number(first) + step).padStart(first.length, '0')}`,
    ),
  );
  const named =
    text.match(new RegExp(String.raw`\b${SPEC_KIT_ID}\b|(?<![\w.])\d+(?:\.\d+)+`, 'g')) ?? [];
  return [...new Set([...named, ...between])].sort();
}

export function readHeading(line: string): Heading {
  const { label = unmarked(line), value = '' } = splitLabel(line) ?? {};
  const plain = line.replace(/\s/g, ' ').replace(/^(\*\*|__|`)(.+?)\1/, '$2');
  const specKit = SPEC_KIT.exec(plain);
  const [lead, id] = specKit ?? OUTLINE.exec(plain) ?? [];
  if (!lead || !id) return { id: label, title: value || label, label, dependencies: [] };
  const title = plain.slice(lead.length).trim().replace(SPEC_KIT_TAGS, '');
  const dependencies = idsIn(DEPENDS.exec(title)?.[1] ?? '');
  return {
    id,
    title: title || id,
    label,
    numbering: specKit ? 'spec-kit' : 'outline',
    dependencies,
  };
}
