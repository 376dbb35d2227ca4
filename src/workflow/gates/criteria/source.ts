import path from 'node:path';
import { LIMITS } from '../../../core/limits.js';
import { didYouMean } from '../../../core/suggest.js';
import { statIfPresent } from '../../../system/files.js';
import { readUserText } from '../../../system/user-text.js';
import { componentsOf } from '../../scan/components.js';
import { resolvedExportsOf } from '../../scan/exports.js';
import { isSourceFile, isTestFile } from '../../scan/file-kinds.js';
import { parseSource, type Source } from '../../scan/source.js';
import { fail, type GateResult, pass } from '../check.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt } from './claims.js';
import { findFile, projectFiles } from './files.js';

const ENDINGS = ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts', 'vue', 'svelte'].map(
  (ending) => `.${ending}`,
);

function allSourceFiles(workspace: Workspace): string[] {
  const isSmall = (file: string) =>
    (statIfPresent(path.join(workspace.root, file))?.size ?? 0) <= LIMITS.inputFileBytes;
  return projectFiles(workspace).filter(
    (file) => isSourceFile(file) && !isTestFile(file) && isSmall(file),
  );
}

/**
 * The file that a criterion names, as an import would name it too. A bare name may be in any
 * folder, if it is in just one.
 */
async function namedFile(workspace: Workspace, file: string): Promise<string | GateResult | Doubt> {
  const spellings = [
    file,
    ...[file, `${file}/index`].flatMap((stem) => ENDINGS.map((ending) => stem + ending)),
  ];
  const [found] = spellings.flatMap((spelling) => findFile(workspace, spelling) ?? []);
  if (found)
    return isSourceFile(found)
      ? found
      : { status: 'ask', detail: `${found} is not JavaScript or TypeScript` };
  const all = file.includes('/') ? [] : allSourceFiles(workspace);
  const [only, other] = all.filter((candidate) =>
    spellings.some((spelling) => candidate.endsWith(`/${spelling}`)),
  );
  if (other) return { status: 'ask', detail: `${file} may be ${only} or ${other}` };
  if (only) return only;
  return /[./]/.test(file)
    ? fail(`${file} does not exist`)
    : { status: 'ask', detail: `No source file is called ${file}` };
}

/** The named file; with none, every source file that could hold the name. */
async function sourcesFor(workspace: Workspace, { name, file }: { name: string; file?: string }) {
  const read = (found: string) => readUserText(path.join(workspace.root, found), found);
  if (file) {
    const found = await namedFile(workspace, file);
    return typeof found === 'string' ? [parseSource(found, read(found))] : found;
  }
  return allSourceFiles(workspace).flatMap((found): Source[] => {
    const text = read(found);
    const isNamedSo = found.replace(/[-_]/g, '').toLowerCase().includes(name.toLowerCase());
    return isNamedSo || text.includes(name) ? [parseSource(found, text)] : [];
  });
}

function unparsed(sources: Source[]): Doubt | undefined {
  const problem = sources.find((source) => source.problem)?.problem;
  return problem === undefined
    ? undefined
    : { status: 'ask', detail: `The source cannot be parsed (${problem})` };
}

export async function checkExport(
  workspace: Workspace,
  claim: Claim & { kind: 'export' },
): Promise<GateResult | Doubt> {
  const { name, isFunction } = claim;
  const sources = await sourcesFor(workspace, claim);
  if (!Array.isArray(sources)) return sources;
  const all = sources.flatMap((source) =>
    resolvedExportsOf(source, workspace.root).map((entry) => ({
      ...entry,
      at: `${source.file}:${entry.line}`,
    })),
  );
  const named = all.filter(
    (entry) => entry.name === name || (entry.name === 'default' && entry.localName === name),
  );
  const fitting = named.find((entry) => !isFunction || entry.kind === 'function');
  if (fitting) {
    const how = fitting.name === name ? '' : ' as its default';
    return pass(`${fitting.at} exports ${isFunction ? 'the function ' : ''}${name}${how}`);
  }
  const unsure = named.find((entry) => entry.kind === 'unknown');
  if (unsure)
    return {
      status: 'ask',
      detail: `${unsure.at} exports ${name}, but does not show that it is a function`,
    };
  if (named[0])
    return fail(`${named[0].at} exports ${name}, but as a ${named[0].kind}, not a function`);
  const star = claim.file && all.find((entry) => entry.name === '*');
  if (star)
    return {
      status: 'ask',
      detail: `${star.at} exports all of ${star.origin?.module}, which was not read`,
    };
  const hint = didYouMean(
    name,
    all.map((entry) => entry.name),
  );
  const missing = claim.file
    ? `${sources[0]?.file} does not export ${name}.`
    : `No source file exports ${name}.`;
  return unparsed(sources) ?? fail(missing + hint);
}

export async function checkComponent(
  workspace: Workspace,
  claim: Claim & { kind: 'component' },
): Promise<GateResult | Doubt> {
  const sources = await sourcesFor(workspace, claim);
  if (!Array.isArray(sources)) return sources;
  for (const source of sources) {
    const found = componentsOf(source).find(({ name }) => name === claim.name);
    if (found)
      return pass(
        `The component ${claim.name} exists at ${source.file}:${found.line}. It was not run.`,
      );
  }
  return (
    unparsed(sources) ??
    fail(`There is no component ${claim.name} in ${claim.file ?? 'the source'}`)
  );
}
