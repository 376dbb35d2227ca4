// The commands behind the gates, and the settings of the tools that they start.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import type { ChangedFile, Changes } from '../../../system/changes.js';
import { CHECKING_SCRIPT } from '../scripts.js';
import { diffOf, type Reduction, surplus } from './reduction.js';

const RUNNER_SETTINGS = /^(?:(?:vitest|jest|playwright|cypress)\.config\.\w+|\.mocharc\.\w+)$/;
const LEAVES_TESTS_OUT =
  /\b(?:exclude|ignore|testIgnore|testPathIgnorePatterns|excludeSpecPattern|grep|grepInvert|testNamePattern|passWithNoTests)["']?\s*:/;

/** A command that only gains another after `&&` checks all that it did. */
export function isWeaker(before: string, after: string | undefined): boolean {
  const parts = (line: string) => line.split('&&').map((part) => part.trim().replace(/\s+/g, ' '));
  const added = surplus(parts(after ?? ''), parts(before));
  return (
    surplus(parts(before), parts(after ?? '')).length > 0 ||
    added.some((part) => /[|;&#\n]|^(?:exit|exec|cd)\b/.test(part))
  );
}

function scriptsIn(manifest: string | undefined): Map<string, string> {
  const scripts: unknown = parse(manifest ?? '')?.scripts;
  return new Map(Object.entries(scripts ?? {}).map(([name, body]) => [name, String(body)]));
}

/** The scripts that check something, and those that they start. */
function checkingScripts(scripts: Map<string, string>, gateLines: readonly string[]): Set<string> {
  const startedBy = (line: string) =>
    [...line.matchAll(/\b(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?|bun run) (?:-\S+ )*([\w:.-]+)/g)].map(
      ([, name = '']) => name,
    );
  const names = new Set([
    ...[...scripts.keys()].filter((name) => CHECKING_SCRIPT.test(name) && !name.startsWith('build')),
    ...gateLines.flatMap(startedBy),
  ]);
  for (const name of names) for (const other of startedBy(scripts.get(name) ?? '')) names.add(other);
  return names;
}

function inManifest(changes: Changes, file: ChangedFile, gateLines: readonly string[]): Reduction[] {
  const [before, after] = [scriptsIn(changes.before(file)), scriptsIn(changes.after(file))];
  return [...checkingScripts(before, gateLines)].flatMap((name) => {
    const [old, now] = [before.get(name), after.get(name)];
    // `npm init` writes a test script that only fails.
    if (!old || old.includes('no test specified') || !isWeaker(old, now)) return [];
    return {
      file: file.path,
      summary: `The script "${name}" was ${now ? 'changed' : 'removed'}`,
      diff: diffOf(old, now ?? ''),
    };
  });
}

function inTypeScriptSettings(changes: Changes, file: ChangedFile): Reduction[] {
  const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
  const [before, after] = texts.map((text) => parse(text)?.compilerOptions ?? {});
  const isOff = (key: string) =>
    after[key] === false ||
    (after[key] === undefined && !(key !== 'strict' && after.strict) && !parse(texts[1])?.extends);
  const dropped = Object.keys({ ...before, ...after }).filter(
    (key) =>
      /^(?:strict|noImplicit|checkJs$)/.test(key) &&
      (before[key] ?? (key !== 'checkJs' && key in after && before.strict)) &&
      isOff(key),
  );
  if (after.noCheck && !before.noCheck) dropped.push('noCheck');
  return dropped.length > 0
    ? [{ file: file.path, summary: `Type checking was loosened: ${dropped.join(', ')}`, diff: diffOf(...texts) }]
    : [];
}

function inRunnerSettings(changes: Changes, file: ChangedFile): Reduction[] {
  const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
  const [before = [], after = []] = texts.map((text) =>
    text.split('\n').flatMap((line) => (LEAVES_TESTS_OUT.test(line) ? line.trim() : [])),
  );
  if (surplus(after, before).length === 0) return [];
  return [{ file: file.path, summary: 'The test runner may now leave tests out', diff: diffOf(...texts) }];
}

/** `gateLines` are the shell lines that the base's settings give to gates. */
export function commandReductions(changes: Changes, gateLines: readonly string[]): Reduction[] {
  return changes.files.flatMap((file) => {
    const name = path.posix.basename(file.path);
    if (file.type !== 'modified') return [];
    if (name === 'package.json') return inManifest(changes, file, gateLines);
    if (/^[tj]sconfig(\.[\w-]+)?\.json$/.test(name)) return inTypeScriptSettings(changes, file);
    return RUNNER_SETTINGS.test(name) ? inRunnerSettings(changes, file) : [];
  });
}
