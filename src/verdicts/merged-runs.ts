// CI runs on code that this folder may not have, such as the merge commit of a pull request. So
// what is checked out here says nothing about the questions that CI left open.
import fs from 'node:fs';
import path from 'node:path';
import type { Row } from '../core/entries.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { History } from '../ledger/history/history.js';
import { readLedgerFile } from '../ledger/reader.js';

/** A folder with results and no project, as when CI's artifact is unpacked. */
export function holdsOnlyResults(folder: string): boolean {
  return ![CONFIG_FILE, 'package.json', 'features', 'flows', 'steps'].some((name) =>
    fs.existsSync(path.join(folder, name)),
  );
}

/** The deferred questions that the latest `report merge` brought in. */
export function latestMerge(
  projectDir: string,
  history: History,
): { questions: Row[]; isLatestRun: boolean } {
  const runs = [...history.runs.values()]
    .map(({ start }) => start)
    .filter(({ command }) => ['run', 'script', 'merge'].includes(command))
    .sort((a, b) => a.order - b.order);
  const merge = runs.findLast(({ merged }) => merged);
  const alone = new History();
  for (const file of merge?.merged?.files ?? [])
    alone.addFile(file, readLedgerFile(projectDir, file));
  return { questions: alone.deferredQuestions(), isLatestRun: merge === runs.at(-1) };
}
