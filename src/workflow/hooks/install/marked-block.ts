import { UserError } from '../../../core/errors.js';
import type { EditedFile } from './edited-file.js';

/** The two lines between which a file's text is ours. */
export interface Marks {
  begin: string;
  end: string;
}

/** The user's text on either side of our block, or undefined if the file has none. */
export function aroundBlock(
  file: EditedFile,
  marks: Marks,
): { before: string; after: string } | undefined {
  const lines = file.text.split(/(?<=\n|\r(?!\n))/);
  const linesWith = (mark: string) =>
    lines.flatMap((line, index) => (line.trim() === file.spell(mark) ? index : []));
  const [begins, ends] = [linesWith(marks.begin), linesWith(marks.end)];
  const [begin, end] = [begins[0], ends[0]];
  if (begin === undefined && end === undefined) return undefined;
  if (begin === undefined || end === undefined || end < begin || begins.length + ends.length > 2) {
    throw new UserError(
      `${file.name}:${(begins.at(-1) ?? end ?? 0) + 1} expected one "${marks.begin}" line and then one "${marks.end}" line. Mend the pair, or remove both and what is between them. Nothing was changed.`,
    );
  }
  return { before: lines.slice(0, begin).join(''), after: lines.slice(end + 1).join('') };
}

export function blockOf(file: EditedFile, marks: Marks, body: string): string {
  return file.spell(`${marks.begin}\n${body}\n${marks.end}\n`);
}
