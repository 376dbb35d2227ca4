import path from 'node:path';
import { groupBy } from '../../core/collections.js';
import type { Env } from '../../core/host.js';
import { portablePath } from '../../core/project-paths.js';
import type { Scenario } from '../../core/scenario.js';
import type { Run } from '../../run/run.js';
import { testFileHash } from '../../scenarios/coded.js';
import { readIfPresent, readJsonIfValid, remove } from '../../system/files.js';
import { runCommand } from '../../system/subprocess.js';
import { knownTests } from '../../verdicts/coded-tests.js';
import { adapterFile } from './entry-points.js';
import { LIST_FILE_VARIABLE, type TestList } from './list-reporter.js';
import type { HostLaunch } from './protocol.js';
import { scenarioOfTest } from './test-names.js';

const LIST_MS = 120_000;

export interface Listed {
  /** By Playwright's id, less those that are declared as skipped. */
  tests: Map<string, Scenario>;
  /** A test or a group may be marked `.only`, which takes the others out of any run. */
  hasOnly: boolean;
}

async function askPlaywright(run: Run, launch: HostLaunch, env: Env) {
  const output = path.join(run.settings.paths.state, `tests-${process.pid}.json`);
  const { tsconfig } = launch.commandLine ?? {};
  const { TEST_WORKER_INDEX, TEST_PARALLEL_INDEX, ...outsideWorker } = env;
  const { exitCode } = await runCommand(
    [
      ...[process.execPath, launch.cli, 'test', '--list', '--config', launch.configFile],
      // A config that sets `shard` would list only its own part.
      ...['--shard', '1/1', '--reporter', adapterFile('api/playwright/list-reporter')],
      ...(tsconfig ? ['--tsconfig', tsconfig] : []),
    ],
    {
      cwd: process.cwd(),
      env: { ...outsideWorker, [LIST_FILE_VARIABLE]: output },
      signal: AbortSignal.any([run.stopped, AbortSignal.timeout(LIST_MS)]),
    },
  );
  const list = readJsonIfValid(output) as TestList | undefined;
  remove(output);
  return exitCode === 0 ? list : undefined;
}

/**
 * Notes in the ledger which tests exist. If a file does not load, nothing is noted, and so no test
 * counts as gone.
 */
export async function listTests(
  run: Run,
  launch: HostLaunch,
  env: Env,
): Promise<Listed | undefined> {
  const list = await askPlaywright(run, launch, env);
  if (!list || run.stopped.aborted) return undefined;
  const { history, settings } = run;
  const { root } = settings.paths;
  const config = portablePath(root, launch.configFile);
  const tests = list.tests.map((test) => ({ ...test, scenario: scenarioOfTest(root, test) }));
  const byFile = groupBy(tests, ({ scenario }) => scenario.file);
  // A file that has lost its last test is in no list, so it is noted as empty.
  for (const test of knownTests(history)) {
    const ranIn = history.runs.get(history.attempts.latest(test)?.start?.runId ?? '')?.start;
    if (ranIn?.playwright?.config === config && !byFile.has(test.file)) byFile.set(test.file, []);
  }
  const sources = [...byFile].map(([file, inFile]) => ({
    ...{ file, inFile },
    text: readIfPresent(path.resolve(root, file))?.toString() ?? '',
  }));
  run.ledger.mark({
    kind: 'listing',
    config,
    variants: list.projects,
    files: sources.map(({ file, inFile, text }) => ({
      file,
      code: testFileHash(text),
      tests: inFile.map(({ scenario: { name, line, variant }, isSkipped }) => ({
        ...{ name, line, variant },
        isSkipped: isSkipped || undefined,
      })),
    })),
  });
  return {
    tests: new Map(
      tests.flatMap(({ id, scenario, isSkipped }) => (isSkipped ? [] : [[id, scenario]])),
    ),
    hasOnly: sources.some(({ text }) => /\.only\s*\(/.test(text)),
  };
}
