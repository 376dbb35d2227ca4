// The project's Playwright Test suite, as a check of `done`.

import { createRequire } from 'node:module';
import path from 'node:path';
import { orUndefined } from '../../../core/errors.js';
import { OUTPUTS } from '../../../core/project-paths.js';
import { readLedgerFile } from '../../../ledger/reader.js';
import type { Run } from '../../../run/run.js';
import { adoptedSuiteIn, configArgs, playwrightLine } from '../../../scenarios/playwright-suite.js';
import { isDocument } from '../../scan/file-kinds.js';
import { fail, type GateResult, skip } from '../check.js';
import type { Command } from '../command.js';
import type { GateContext } from '../context.js';
import { couldAffectApp } from './app-change.js';
import type { Standing } from './standing.js';
import { Walker } from './walker.js';

/** The project's own copy. Undefined if it has none. */
function playwrightCli(projectDir: string): string | undefined {
  return orUndefined(() =>
    createRequire(path.join(projectDir, 'package.json')).resolve('@playwright/test/cli'),
  );
}

/** Only a run of the whole suite shows that no test is new, and that nothing else failed. */
function wasRunWhole({ history, settings }: Run, standings: Standing[]): boolean {
  const runIds = new Set(standings.flatMap(({ attempt }) => attempt?.start?.runId ?? []));
  return [...runIds].some((runId) => {
    if (!history.runs.get(runId)?.start.playwright?.isWhole) return false;
    const { entries } = readLedgerFile(settings.paths.root, `${OUTPUTS.reports}/${runId}.jsonl`);
    return entries.some((entry) => entry.kind === 'run-end' && !entry.stop);
  });
}

function isDue(run: Run, standings: Standing[]): boolean {
  const has = (wanted: Standing['state']) => standings.some(({ state }) => state === wanted);
  if (has('due') || !wasRunWhole(run, standings)) return true;
  if (has('failed') || has('waiting')) return false;
  // An open question fails its test, and that may have hidden a later failure or ended its group.
  return standings.some(({ attempt }) => attempt?.end?.result !== 'passed');
}

/** Runs the suite, unless it has a result on this code. Undefined for a project that has none. */
export async function checkSuite(
  { workspace, run }: GateContext,
  { always }: { always: boolean },
): Promise<GateResult | undefined> {
  const { projectDir, changes, config } = workspace;
  const suite = adoptedSuiteIn(projectDir);
  if (!suite) return undefined;
  const name = playwrightLine(configArgs(suite));
  if (!always && changes.files.every(({ path }) => isDocument(path)) && !couldAffectApp(workspace))
    return skip('Only documents changed, so no Playwright test ran');
  if (!always && !config.browserTesting.autoRun)
    return {
      ...skip('No Playwright test ran, because browserTesting.autoRun is off'),
      output: `To run them: ${name}`,
    };
  const cli = playwrightCli(projectDir);
  if (!cli) return fail('@playwright/test is not installed');
  const command: Command = {
    name,
    line: [process.execPath, cli, 'test', ...configArgs(suite)],
    cwd: projectDir,
    env: { PLAYWRIGHT_HTML_OPEN: 'never' },
    // Each test has its own timeout.
    untimed: true,
  };
  const walker = Walker.of(workspace, run);
  const due = isDue(run, walker.standings(walker.tests));
  return walker.walkSuite(due ? command : undefined);
}
