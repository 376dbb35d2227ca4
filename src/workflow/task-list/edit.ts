import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { codeUnitsOf, decodeText } from '../../core/encoding.js';
import { UserError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { readUserBytes, rewrite } from '../../system/files.js';
import { OWN_LINE_MARK } from '../../system/task-marks.js';
import { parseList, taskFile } from './lists.js';
import { taskWithId } from './parse-list.js';
import { COMPLETED_NOTE, parseStory } from './parse-story.js';
import type { ListedTask } from './task.js';
import { isTaskMasterFile, withStatus } from './task-master.js';

function encodeLike(bytes: Buffer, text: string): Buffer {
  const units = codeUnitsOf(bytes);
  if (units.isUtf16) return units.encode(text);
  return Buffer.from(
    isUtf8(bytes) ? text : text.replace(/\P{ASCII}/gu, (char) => `&#${char.codePointAt(0)};`),
  );
}

/**
 * In Markdown it writes the one character in place, which keeps the file's mode and links, and
 * cannot be torn.
 */
export function setBox({ file, id }: Pick<ListedTask, 'file' | 'id'>, ticked: boolean): void {
  const name = path.basename(file);
  const bytes = readUserBytes(file, name);
  // Read again: the file may have been edited since the task was.
  const tasks = parseList(decodeText(bytes), taskFile(path.dirname(file), name));
  const task = taskWithId(tasks, id, name);
  if (!task)
    throw new UserError(
      `${name} no longer has the task "${id}". Put its line back, then try again.`,
    );
  if (task.done === ticked) return;
  const { text: units, encode } = codeUnitsOf(bytes);
  if (isTaskMasterFile(file)) {
    rewrite(
      file,
      encode(withStatus(units, file, tasks.indexOf(task), ticked ? 'done' : 'pending')),
    );
    return;
  }
  const lineEnd = /\r\n?|\n/g;
  for (let line = 1; line < task.line; line++) lineEnd.exec(units);
  const mark = encodeLike(bytes, ticked ? 'x' : ' ');
  const descriptor = fs.openSync(file, 'r+');
  try {
    fs.writeSync(
      descriptor,
      mark,
      0,
      mark.length,
      (units.indexOf('[', lineEnd.lastIndex) + 1) * mark.length,
    );
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Adds a line at the end of a task file, in its encoding and with its line ends. The code
 * fingerprint ignores it.
 */
export function addNote(file: string, note: string): void {
  const bytes = readUserBytes(file);
  const units = codeUnitsOf(bytes).text;
  const lineEnd = /\r\n?|\n/.exec(units)?.[0] ?? '\n';
  const gap = /[\r\n]$/.test(units) ? lineEnd : lineEnd + lineEnd;
  fs.appendFileSync(file, encodeLike(bytes, `${gap}${oneLine(note)} ${OWN_LINE_MARK}${lineEnd}`));
}

/**
 * Ticks a listed task's box, changing no other byte. A story gets a note that says it is complete.
 */
export function markComplete(task: Pick<ListedTask, 'file' | 'id' | 'source'>): void {
  const { file } = task;
  if (task.source === 'list') setBox(task, true);
  else if (!parseStory(decodeText(readUserBytes(file)), { file, name: file }).done)
    addNote(file, COMPLETED_NOTE);
}
