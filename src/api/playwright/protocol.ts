// Playwright's workers come and go, so a run lives in a process of its own: the host.
import path from 'node:path';
import type { WorkerSetup } from '../../browser/protocol.js';
import { findProjectDir, hasConfig } from '../../config/project-dir.js';
import { projectPaths } from '../../core/project-paths.js';
import type { Question } from '../../core/question.js';
import type { Scenario } from '../../core/scenario.js';
import type { Ending } from '../../run/execute-run.js';
import { connect } from '../../system/channel.js';
import { liveHolder } from '../../system/lock.js';
import type { Peer } from '../../system/peer.js';
import type { CommandLine } from './command-line.js';

/** What the first worker tells the host that it starts. */
export interface HostLaunch {
  projectDir: string;
  configFile: string;
  /** Playwright's `cli.js`. */
  cli: string;
  runnerPid: number;
  /** Undefined where the main process outlives its runs, as in UI mode. */
  commandLine?: CommandLine;
  shard?: CommandLine['shard'];
  outputDirs: string[];
  /** What its reporters write, such as a JUnit file. None of it is code. */
  reportFiles: string[];
}

/** What keeps a test from passing, whatever its own assertions say. */
export interface Unsettled {
  questions: Question[];
  /** A line for each issue whose question the test no longer asks. */
  issues: string[];
}

export interface SuiteEnding extends Ending {
  notices: string[];
  /** What Playwright is to exit with. */
  playwrightExitCode: number;
}

/** What the host serves beside a run's own methods. */
export interface HostMethods {
  open(): Promise<WorkerSetup>;
  /** Promises the attempt's number, or what an earlier try has left that no retry can mend. */
  beginTest(test: {
    id: string;
    scenario: Scenario;
    isRetry: boolean;
  }): Promise<number | Unsettled>;
  endTest(end: { id: string; attempt: number; stepsRun: number }): Promise<Unsettled>;
  /** Promises whether the run had not heard it before. */
  notice(text: string): boolean;
  finish(exitCode: number): Promise<SuiteEnding>;
}

/** The project folder that holds Playwright's config, or else the one that commands would take. */
export function projectDirOf(configDir: string, cwd: string): string {
  const nearest = findProjectDir(configDir);
  return hasConfig(nearest) ? nearest : findProjectDir(cwd);
}

/** Not the folder's lock, which an outer run such as `done` may hold. */
export function hostLock(projectDir: string, runnerPid: number): string {
  return path.join(projectPaths(projectDir).state, `playwright-${runnerPid}.lock`);
}

export async function connectToHost(projectDir: string, pid: number): Promise<Peer | undefined> {
  const holder = liveHolder(hostLock(projectDir, pid));
  return holder && connect(holder.address);
}
