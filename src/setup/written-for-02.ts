import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { CONFIG_FILE, OUTPUTS } from '../core/project-paths.js';
import { tryGit } from '../system/git.js';
import { readUserText } from '../system/user-text.js';
import { findDependency, installedVersion, type Site } from './site.js';
import { isBefore, versionInSpec } from './versions.js';

const OUR_WORDS = /['"]cabinet-verify['"]|ask the human "|the local dev stack is up/;

/**
 * 0.2 had no config file. Its projects are known by their steps, or by the ledgers that it left.
 */
export function isWrittenFor02(dir: string): boolean {
  if (fs.existsSync(path.join(dir, CONFIG_FILE))) return false;
  const find = (...patterns: string[]) =>
    globSync(patterns, { cwd: dir, ignore: ['**/node_modules/**'] });
  if (find(`${OUTPUTS.reports}/run-*Z.jsonl`).length > 0) return true;
  return find('{support,steps}/**/*.{ts,mts,cts,js,mjs,cjs}', 'features/**/*.feature').some(
    (file) => OUR_WORDS.test(readUserText(path.join(dir, file), file)),
  );
}

/**
 * What the project's owner must see to, because `init` only raises its pin and adds missing
 * scripts.
 */
export function upgradeWarnings(site: Site): string[] {
  const warnings: string[] = [];
  const name = '@cucumber/cucumber';
  const declared = findDependency(site, name);
  const cucumber = declared && (installedVersion(site, name) ?? versionInSpec(declared.spec));
  if (cucumber && isBefore(cucumber, [12, 9]))
    warnings.push(
      `The project has ${name} ${cucumber}, and 12.9 or later is needed. Run: npm install -D ${name}@12`,
    );
  const inGit = tryGit(site.dir, ['rev-parse', '--git-dir']) !== undefined;
  if (inGit && tryGit(site.dir, ['check-ignore', `${OUTPUTS.state}/lock`]) === undefined)
    warnings.push(`Runs now keep their state in ${OUTPUTS.state}/. Add it to .gitignore.`);
  return warnings;
}
