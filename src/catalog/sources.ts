import path from 'node:path';
import { globSync } from 'tinyglobby';
import { shortHash } from '../core/hash.js';
import { OUTPUTS } from '../core/project-paths.js';
import { decodeText } from '../core/text.js';
import { readUserBytes } from '../system/files.js';
import type { GherkinSource } from './gherkin.js';

const IGNORE = ['**/node_modules/**'];

/** The project's walkthrough files, relative to its folder. */
export function walkthroughFiles(projectDir: string): string[] {
  return globSync('features/**/*.feature', { cwd: projectDir, ignore: IGNORE }).sort();
}

/** The walkthrough files below a folder that the user named, as absolute paths. */
export function walkthroughFilesBelow(folder: string): string[] {
  return globSync('**/*.feature', { cwd: folder, ignore: IGNORE, absolute: true }).sort();
}

export function isWalkthroughFile(file: string): boolean {
  return file.endsWith('.feature');
}

/** Where Gherkin that Cucumber cannot read from `file` itself is written for it. */
export function generatedPath(file: string): string {
  return `${OUTPUTS.state}/compiled/${shortHash(file, 8)}/${path.posix.parse(file).name}.feature`;
}

export function readSource(projectDir: string, file: string): GherkinSource {
  const bytes = readUserBytes(path.resolve(projectDir, file), file);
  const text = decodeText(bytes);
  const isPlainUtf8 = text === bytes.toString('utf8').replaceAll('\r\n', '\n');
  return { file, text, path: isPlainUtf8 ? file : generatedPath(file), lineOf: (line) => line };
}
