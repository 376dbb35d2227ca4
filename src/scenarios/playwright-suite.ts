// Finds a project's Playwright Test suite without running any of it.
import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { CONFIG_FILE } from '../core/project-paths.js';
import { shellWord } from '../core/text.js';
import { readHead } from '../system/files.js';

export const ADAPTER = 'cabinet-verify/playwright';

const CONFIG_FILES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map(
  (ending) => `playwright.config.${ending}`,
);
const IGNORE = ['node_modules', 'dist', 'test-results', 'playwright-report'].map(
  (folder) => `**/${folder}/**`,
);
/** Imports stand at the top, and a generated file may be very large. */
const HEAD_BYTES = 64 * 1024;

export interface Import {
  /** From the project folder. */
  file: string;
  line: number;
  /** The statement, as it is written. */
  text: string;
}

/** The config file that `npx playwright test` finds in a folder. */
export function playwrightConfigIn(folder: string): string | undefined {
  return CONFIG_FILES.find((name) => fs.existsSync(path.join(folder, name)));
}

/**
 * The suite's config file, from the project folder. It may lie in a subfolder such as e2e/, unless
 * that is a package or a project of its own.
 */
export function suiteIn(projectDir: string): string | undefined {
  const folders = globSync('**', {
    cwd: projectDir,
    ignore: IGNORE,
    onlyDirectories: true,
    deep: 2,
  });
  const isApart = (folder: string): boolean =>
    folder !== '.' &&
    (['package.json', CONFIG_FILE].some((name) =>
      fs.existsSync(path.join(projectDir, folder, name)),
    ) ||
      isApart(path.dirname(folder)));
  for (const folder of ['.', ...folders.sort()]) {
    const name = playwrightConfigIn(path.join(projectDir, folder));
    if (name && !isApart(folder)) return path.posix.join(folder, name);
  }
  return undefined;
}

/** The arguments that make Playwright, started in the project folder, use this config file. */
export function configArgs(config: string): string[] {
  return CONFIG_FILES.includes(config) ? [] : ['--config', config];
}

/** The statements in a project that take Playwright's `test` or `expect` from one of `packages`. */
export function importsOfTest(projectDir: string, packages: readonly string[]): Import[] {
  const files = globSync('**/*.{js,ts,jsx,tsx,mjs,mts,cjs,cts}', {
    cwd: projectDir,
    ignore: IGNORE,
    followSymbolicLinks: false,
  });
  const statement =
    /^[ \t]*(?:import|export|const|let|var)\b(?!\s+type\b)([\w$\s,*{}:]*?)(?:\bfrom\s*|=\s*require\(\s*)(['"])([^'"\n]+)\2\)?;?/gm;
  return files.sort().flatMap((file) => {
    const source = readHead(path.join(projectDir, file), HEAD_BYTES)
      .toString()
      .replace(/^\ufeff/, '');
    if (!packages.some((name) => source.includes(name))) return [];
    return [...source.matchAll(statement)].flatMap(
      ({ 0: text, 1: names = '', 3: from = '', index }) =>
        packages.includes(from) && /\b(test|expect)\b|\*|^\s*[\w$]+\s*(,|$)/.test(names)
          ? { file, line: source.slice(0, index).split('\n').length, text: text.trim() }
          : [],
    );
  });
}

/** The config file of the project's suite, if any of its tests is ours. */
export function adoptedSuiteIn(projectDir: string): string | undefined {
  const config = suiteIn(projectDir);
  return config && importsOfTest(projectDir, [ADAPTER]).length > 0 ? config : undefined;
}

/** The command as a person would type it. */
export function playwrightLine(args: readonly string[] = []): string {
  return ['npx playwright test', ...args.map(shellWord)].join(' ');
}
