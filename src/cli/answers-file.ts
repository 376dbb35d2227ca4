import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { readJsonFile } from '../config/json-file.js';
import { remove, writeAtomic } from '../system/files.js';
import { answersFileSchema } from '../workflow/critique/batch.js';
import { keepOutOfCode } from '../workflow/critique/own-files.js';
import type { Context } from './context.js';

/** Reads the file that `--answers` names. `-` is standard input. */
export async function readAnswers(name: string, context: Context) {
  const { paths } = await context.settings();
  if (name !== '-') {
    const file = path.resolve(context.host.cwd, name);
    const answers = { file: readJsonFile(file, name, answersFileSchema), name };
    keepOutOfCode(paths.root, file);
    return answers;
  }
  const copy = path.join(paths.state, `answers-${process.pid}.json`);
  writeAtomic(copy, await buffer(context.host.stdin));
  try {
    return { file: readJsonFile(copy, 'stdin', answersFileSchema), name: 'stdin' };
  } finally {
    remove(copy);
  }
}
