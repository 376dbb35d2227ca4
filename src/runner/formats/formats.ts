import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { errorCode, UserError } from '../../core/errors.js';
import { CONFIG_FILE } from '../../core/project-paths.js';
import { didYouMean } from '../../core/suggest.js';

const BUILT_IN = [
  'html',
  'json',
  'message',
  'pretty',
  'progress',
  'rerun',
  'summary',
  'usage',
  'usage-json',
];
const CUCUMBER_CONFIGS = ['js', 'cjs', 'mjs', 'json', 'yaml', 'yml'].map(
  (extension) => `cucumber.${extension}`,
);

/** One of Cucumber's formatters, and where it writes. With no file, that is standard output. */
export interface Format {
  name: string;
  file?: string;
}

/** What Cucumber should import. A mistyped name must not cost a whole run. */
export function formatterSpecifier(name: string, cwd: string): string {
  if (BUILT_IN.includes(name) || name.startsWith('file:')) return name;
  try {
    const file = createRequire(path.join(cwd, 'package.json')).resolve(name);
    return pathToFileURL(file).href;
  } catch (error) {
    // A package that only `import` can load.
    if (errorCode(error) === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return name;
    const hint =
      didYouMean(name, [...BUILT_IN, 'junit']) ||
      ' Give junit, html, json, message, an installed package, or a path that starts with ./';
    throw new UserError(`--format: there is no formatter "${name}".${hint}`);
  }
}

export function unreadConfigNotice(projectDir: string): string | undefined {
  const file = CUCUMBER_CONFIGS.find((name) => fs.existsSync(path.join(projectDir, name)));
  return (
    file &&
    `${file} is not read. Give formats with --format, and world parameters under "cucumber" in ${CONFIG_FILE}.`
  );
}
