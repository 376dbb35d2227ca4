import path from 'node:path';
import { globSync } from 'tinyglobby';
import { decodeText } from '../core/encoding.js';
import { shortHash } from '../core/hash.js';
import { OUTPUTS, portablePath } from '../core/project-paths.js';
import { readUserBytes } from '../system/files.js';
import { compileFlow } from './flows/compile.js';
import { filesOnDisk, flowFiles, flowFilesBelow, isFlowFile } from './flows/files.js';
import type { GherkinSource } from './gherkin.js';

const IGNORE = ['**/node_modules/**'];

/** The project's walkthrough files, relative to its folder. */
export function walkthroughFiles(projectDir: string): string[] {
  return [
    ...globSync('features/**/*.feature', { cwd: projectDir, ignore: IGNORE }).sort(),
    ...flowFiles(projectDir),
  ];
}

/** The walkthrough files below a folder that the user named, as absolute paths. */
export function walkthroughFilesBelow(folder: string, projectDir: string): string[] {
  const features = globSync('**/*.feature', { cwd: folder, ignore: IGNORE, absolute: true }).sort();
  // Outside a flows folder, YAML and JSON files are something else: package.json, for one.
  if (portablePath(projectDir, folder).split('/').includes('flows'))
    return [...features, ...flowFilesBelow(folder)];
  const flows = flowFiles(projectDir).map((file) => path.resolve(projectDir, file));
  return [...features, ...flows.filter((file) => file.startsWith(path.join(folder, path.sep)))];
}

export function isWalkthroughFile(file: string): boolean {
  return file.endsWith('.feature') || isFlowFile(file);
}

/** Where Gherkin that Cucumber cannot read from `file` itself is written for it. */
function generatedPath(file: string): string {
  return `${OUTPUTS.state}/compiled/${shortHash(file, 8)}/${path.posix.parse(file).name}.feature`;
}

export function readSource(projectDir: string, file: string): GherkinSource {
  if (isFlowFile(file)) {
    const flow = compileFlow(file, filesOnDisk(projectDir));
    return {
      file,
      text: flow.text,
      path: generatedPath(file),
      lineOf: (line) => flow.lines[line - 1]?.line ?? 1,
      flow,
    };
  }
  const bytes = readUserBytes(path.resolve(projectDir, file), file);
  const text = decodeText(bytes);
  const isPlainUtf8 = text === bytes.toString('utf8').replaceAll('\r\n', '\n');
  return { file, text, path: isPlainUtf8 ? file : generatedPath(file), lineOf: (line) => line };
}
