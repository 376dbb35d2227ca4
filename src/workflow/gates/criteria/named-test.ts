import path from 'node:path';
import { portablePath } from '../../../core/project-paths.js';
import { didYouMean } from '../../../core/suggest.js';
import { readUserText } from '../../../system/user-text.js';
import { isCodeFile, isTestFile } from '../../scan/file-kinds.js';
import { type TestCase, testsIn } from '../../scan/test-cases.js';
import { fail, type GateResult } from '../check.js';
import type { Command } from '../command.js';
import { findScript, scriptCommand } from '../scripts.js';
import { FILE_VARIABLE, withFileVariable } from '../validation.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt } from './claims.js';
import { filesNamed, projectFiles } from './files.js';

/**
 * A script that ends in one of these runs the file that it is given. Another might pass without
 * reading it.
 */
const TAKES_A_FILE =
  /(?:^|&& ?)(?:\w+=\S+ |npx |cross-env )*(?:vitest|jest|mocha|ava|playwright test|(?:node|tsx) [^&|;]*--test)\b[^&|;]*$/;

function commandFor(workspace: Workspace, file: string): Command | undefined {
  const { testFile, commands } = workspace.config.gates;
  if (testFile)
    return {
      line: withFileVariable(testFile),
      name: testFile.replaceAll('{file}', () => file),
      env: { [FILE_VARIABLE]: `./${file}` },
    };
  const script = commands.tests ? undefined : findScript(workspace, ['test']);
  if (!script || !TAKES_A_FILE.test(script.body)) return undefined;
  const relative = portablePath(script.folder, path.join(workspace.root, file));
  return scriptCommand(workspace, ['test'], relative.startsWith('-') ? `./${relative}` : relative);
}

const doesNotRun = (test: TestCase, all: TestCase[]) =>
  test.modes.some((mode) => ['skip', 'todo', 'fails'].includes(mode)) ||
  (!test.modes.includes('only') && all.some(({ modes }) => modes.includes('only')));

/** The test is there and switched on, and its file passes. */
export async function checkTest(
  workspace: Workspace,
  { file, title }: Claim & { kind: 'test' },
): Promise<GateResult | Doubt> {
  const candidates = file
    ? filesNamed(workspace, file)
    : projectFiles(workspace).filter((name) => isTestFile(name) && isCodeFile(name));
  if (file && candidates.length === 0) return fail(`${file} does not exist`);
  const read = candidates.map((name) => ({
    name,
    all: testsIn(name, readUserText(path.join(workspace.root, name), name))?.tests,
  }));
  const found = read.flatMap(({ name, all = [] }) => {
    const tests = all.filter((test) => title === undefined || test.title === title);
    return tests.length > 0 ? { name, all, tests } : [];
  });
  const [only, other] = found;
  if (!only) {
    if (file && !read[0]?.all)
      return { status: 'ask', detail: `The tests in ${file} cannot be read` };
    const titles = read.flatMap(({ all = [] }) => all.map((test) => test.title));
    return fail(
      title === undefined
        ? `${file} has no test`
        : `No test is called "${title}".${didYouMean(title, titles)}`,
    );
  }
  if (other)
    return { status: 'ask', detail: `The test may be in ${only.name} or in ${other.name}` };
  const off = only.tests.find((test) => doesNotRun(test, only.all));
  if (off)
    return fail(`${off.file}:${off.line} "${off.title}" does not run as a test that must pass`);
  const command = commandFor(workspace, only.name);
  if (!command)
    return {
      status: 'ask',
      detail: `There is no telling how to run ${only.name} alone. Set gates.testFile`,
    };
  const result = await workspace.run(command);
  const maySkip = only.tests.find(
    ({ modes }) => modes.includes('conditional') || modes.includes('exits'),
  );
  return result.status === 'pass' && maySkip
    ? { status: 'ask', detail: `${only.name} passed, but "${maySkip.title}" may have been skipped` }
    : result;
}
