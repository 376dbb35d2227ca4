// Run by Playwright's main process as it exits. It ends the run and shows its outcome. Its own exit
// code is the one that Playwright is to have.
import path from 'node:path';
import { explain } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import { type Host, hostOf, isGitHubActions } from '../../core/host.js';
import { projectPaths, runFile } from '../../core/project-paths.js';
import { loadHistory } from '../../ledger/load.js';
import { showBanner } from '../../report/banner.js';
import { tellGitHub } from '../../report/github.js';
import { markUnstarted } from '../../run/unstarted.js';
import { codedScenarioOf } from '../../scenarios/coded.js';
import { playwrightConfigIn } from '../../scenarios/playwright-suite.js';
import { statIfPresent } from '../../system/files.js';
import { watchProcess } from '../../system/process-events.js';
import { Terminal } from '../../system/terminal.js';
import { allStandingIssues } from '../../verdicts/check-verdicts.js';
import { type CommandLine, readCommandLine } from './command-line.js';
import { connectToHost, type HostLaunch, type HostMethods, projectDirOf } from './protocol.js';
import { type Runner, runnerIn } from './runner-exit.js';

function configFileOf({ config = '.' }: CommandLine, cwd: string): string {
  const given = path.resolve(cwd, config);
  if (statIfPresent(given)?.isFile()) return given;
  return path.join(given, playwrightConfigIn(given) ?? 'playwright.config.js');
}

/**
 * Where no test of ours has run, a run is still needed in two cases. A merge would take a shard with
 * no ledger file for a missing one, and skipping a test must not hide its issue.
 */
async function endWithoutTests(launch: HostLaunch, exitCode: number, host: Host) {
  const { projectDir, shard } = launch;
  if (exitCode !== EXIT.passed)
    return void markUnstarted(projectPaths(projectDir), shard, 'playwright');
  if (!shard && !allStandingIssues(loadHistory(projectDir)).some(codedScenarioOf)) return undefined;
  const { SuiteRun } = await import('./suite-run.js');
  const suite = await SuiteRun.open(launch, { ...host, cwd: projectDir }, watchProcess(process));
  return suite.finish({ status: 'passed' }, exitCode);
}

/** Gives the code that Playwright is to exit with. */
async function finish(
  { pid, cwd, args, cli }: Runner,
  exitCode: number,
  host: Host,
  terminal: Terminal,
) {
  const commandLine = readCommandLine(args);
  const configFile = configFileOf(commandLine, cwd);
  const projectDir = projectDirOf(path.dirname(configFile), cwd);
  const launch = { projectDir, configFile, cli, commandLine, shard: commandLine.shard };
  const peer = await connectToHost(projectDir, pid);
  const ending = peer
    ? await peer
        .remote<HostMethods>()('finish', exitCode)
        .finally(() => peer.close())
    : await endWithoutTests(
        { ...launch, runnerPid: pid, outputDirs: [], reportFiles: [] },
        exitCode,
        host,
      );
  if (!ending) return exitCode;
  const { results, stop, notices, playwrightExitCode } = ending;
  for (const notice of notices) terminal.warn(notice);
  if (isGitHubActions(host.env))
    tellGitHub(ending, { env: host.env, projectDir, stdout: terminal, stderr: terminal });
  const ledger =
    results && path.relative(cwd, runFile(projectPaths(projectDir), results.start.runId));
  if (results && ledger) showBanner(terminal, results, ledger, { listFailures: false });
  else if (stop) terminal.text(stop.message, { paint: terminal.c.red });
  return playwrightExitCode;
}

const host = hostOf(process);
const terminal = new Terminal(host.stderr, host.env);
const [pid = 0, exitCode = 0] = process.argv.slice(2).map(Number);
try {
  process.exitCode = await finish(runnerIn(host.env, pid) as Runner, exitCode, host, terminal);
} catch (error) {
  const message = explain(error);
  if (!message) throw error;
  terminal.text(message, { paint: terminal.c.red });
  process.exitCode = exitCode || EXIT.failed;
}
