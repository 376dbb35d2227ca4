import fs from 'node:fs';
import path from 'node:path';
import { parse as parseTagExpression } from '@cucumber/tag-expressions';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { readConfig } from '../config/settings.js';
import { messageOf, UserError } from '../core/errors.js';
import { isInside, portablePath } from '../core/project-paths.js';
import type { WrittenScenario } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { statIfPresent } from '../system/files.js';
import { type Catalog, readCatalog } from './catalog.js';
import { flowNamed, isFlowFile, isFragment } from './flows/files.js';
import { configArgs, playwrightLine } from './playwright-suite.js';
import { isWalkthroughFile, walkthroughFiles, walkthroughFilesBelow } from './sources.js';
import { unknownVariant } from './variants.js';

export interface Selection {
  /**
   * Files, folders, globs or names of flows, each with optional `:line` suffixes. None means all.
   */
  paths?: readonly string[];
  /** A scenario must match every expression. */
  tags?: readonly string[];
  /** A scenario must match one of these regular expressions. */
  names?: readonly string[];
  /** A scenario must run in one of these. */
  variant?: readonly string[];
}

export interface Selected {
  catalog: Catalog;
  scenarios: WrittenScenario[];
}

function filesAt(target: string, cwd: string, projectDir: string): string[] {
  for (const base of [cwd, projectDir]) {
    const absolute = path.resolve(base, target);
    const stats = statIfPresent(absolute);
    // Through symlinks and in the disk's own letter case, so that one file has one name in the
    // ledger.
    const real = stats && fs.realpathSync.native(absolute);
    const place = real && isInside(projectDir, real) ? real : absolute;
    if (stats?.isDirectory()) return walkthroughFilesBelow(place, projectDir);
    if (stats && isWalkthroughFile(absolute)) return [place];
    if (stats) throw new UserError(`Nothing matched: ${target} is not a walkthrough file.`);
    const matches = isDynamicPattern(target)
      ? globSync(target, { cwd: base, absolute: true }).filter(
          (file) => isWalkthroughFile(file) && !isFragment(file),
        )
      : [];
    if (matches.length > 0) return matches.sort();
  }
  const flow = flowNamed(projectDir, target);
  if (flow) return [path.resolve(projectDir, flow)];
  const files = walkthroughFiles(projectDir);
  const flowNames = files.filter(isFlowFile).map((file) => path.posix.parse(file).name);
  const hint =
    didYouMean(target, [...files, ...flowNames]) || ' `cabinet-verify list` shows what there is.';
  throw new UserError(`Nothing matched: there is no ${target}.${hint}`);
}

/** The files that these paths name, each with the lines that were given for it. */
export function selectedFiles(
  paths: readonly string[],
  cwd: string,
  projectDir: string,
): { file: string; lines: number[] }[] {
  // A shell expands `flows/*.yaml` to the fragments too.
  const whole = paths.filter((argument) => !isFragment(argument));
  return (whole.length > 0 ? whole : paths).flatMap((argument) => {
    const [, target = '', suffix = ''] = /^(.*?)((?::\d+)*)$/s.exec(argument) ?? [];
    const lines = suffix.split(':').slice(1).map(Number);
    return filesAt(target, cwd, projectDir).map((file) => ({
      file: portablePath(projectDir, file),
      lines,
    }));
  });
}

function byPaths(paths: readonly string[], cwd: string, projectDir: string): Selected {
  const targets = selectedFiles(paths, cwd, projectDir);
  const catalog = readCatalog(projectDir, [...new Set(targets.map((target) => target.file))]);
  const chosen = new Set<WrittenScenario>();
  for (const { file, lines } of targets) {
    const inFile = catalog.scenarios.filter((scenario) => scenario.file === file);
    const atLines = lines.flatMap((line) => {
      const found = inFile.filter((scenario) => scenario.selectors.includes(line));
      if (found.length > 0) return found;
      const starts = inFile.map((scenario) => scenario.line).join(', ') || 'none';
      throw new UserError(
        `Nothing matched: no scenario at ${file}:${line}. Lines with a scenario: ${starts}.`,
      );
    });
    for (const scenario of lines.length > 0 ? atLines : inFile) chosen.add(scenario);
  }
  return { catalog, scenarios: catalog.scenarios.filter((scenario) => chosen.has(scenario)) };
}

function compiled<T>(flag: string, example: string, text: string, compile: (text: string) => T): T {
  try {
    return compile(text);
  } catch (error) {
    throw new UserError(`${flag}: ${messageOf(error)}. It takes, for example, ${example}.`);
  }
}

/**
 * Resolved here, because Cucumber adds paths to configured ones and succeeds when nothing matches.
 */
export function select(selection: Selection, cwd: string, projectDir: string): Selected {
  const { paths = [], tags = [], names = [], variant: variants = [] } = selection;
  const known = Object.keys(readConfig(projectDir).variants);
  for (const name of variants)
    if (!known.includes(name)) throw new UserError(`--variant: ${unknownVariant(name, known)}`);
  const tagTests = tags.map((text) =>
    compiled('--tags', '"@free and not @manual"', text, parseTagExpression),
  );
  const nameTests = names.map((text) =>
    compiled('--name', '"^Sign in"', text, (source) => new RegExp(source)),
  );
  const all = paths.length > 0 ? undefined : readCatalog(projectDir);
  const { catalog, scenarios } = all
    ? { catalog: all, scenarios: all.scenarios }
    : byPaths(paths, cwd, projectDir);
  return {
    catalog,
    scenarios: scenarios.filter(
      (scenario) =>
        (variants.length === 0 || variants.includes(scenario.variant ?? '')) &&
        tagTests.every((test) => test.evaluate(scenario.tags)) &&
        (nameTests.length === 0 || nameTests.some((test) => test.test(scenario.name))),
    ),
  };
}

export function nothingMatched(
  { paths = [], tags = [], names = [], variant = [] }: Selection,
  catalog: Catalog,
  /** The config file of the project's Playwright Test suite. */
  suite?: string,
): UserError {
  if (catalog.scenarios.length === 0 && suite)
    return new UserError(
      `Nothing matched: there is no feature or flow here. Playwright runs the project's tests: ${playwrightLine(configArgs(suite))}`,
    );
  if (catalog.scenarios.length === 0) {
    const where = paths.length > 0 ? paths.join(', ') : 'this project folder';
    return new UserError(
      `Nothing matched: there is no scenario in ${where}. Write one, or run \`cabinet-verify init\`.`,
    );
  }
  const known = [...new Set(catalog.scenarios.flatMap((scenario) => scenario.tags))].sort();
  const unknown = tags
    .flatMap((text) => text.match(/[^\s()]+/g) ?? [])
    .filter((word) => !/^(and|or|not)$/.test(word) && !known.includes(word));
  const filters = [
    ...tags.map((text) => `--tags "${text}"`),
    ...names.map((text) => `--name "${text}"`),
    ...variant.map((name) => `--variant ${name}`),
  ];
  const tagHint =
    unknown.map((tag) => didYouMean(tag, known)).find(Boolean) ??
    ` Tags in use: ${known.join(', ') || 'none'}.`;
  return new UserError(
    `Nothing matched ${filters.join(' ')}.${tags.length > 0 ? tagHint : ' `cabinet-verify list` shows the names.'}`,
  );
}
