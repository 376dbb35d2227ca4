import fs from 'node:fs';
import type { Settings } from '../config/settings.js';
import { junitXml } from '../report/junit.js';
import type { RunResults } from '../run/summarize.js';
import { rewrite } from '../system/files.js';
import { registerOwnFile } from '../system/own-files.js';

/** An earlier run's green report must not stand for a run that cannot start. */
export function clearReport(settings: Settings, file: string): void {
  registerOwnFile(settings.paths.root, file);
  // Writing first shows at once whether the path can be used.
  rewrite(file, '');
  // A link stays, and leads to an empty file.
  const stats = fs.lstatSync(file);
  if (stats.isFile() && stats.nlink === 1) fs.rmSync(file);
}

export function writeJunit(file: string, results: RunResults): void {
  rewrite(file, junitXml(results));
}
