import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FullConfig } from '@playwright/test';
import { UserError } from '../../core/errors.js';
import { projectPaths } from '../../core/project-paths.js';
import type { Peer } from '../../system/peer.js';
import { readCommandLine } from './command-line.js';
import { adapterFile } from './entry-points.js';
import { connectToHost, type HostLaunch, projectDirOf } from './protocol.js';
import { runnerIn } from './runner-exit.js';
import { playwrightCli } from './running-copy.js';

const LOOK_EVERY_MS = 25;
/** A host that ends without a fault has lost to another, which may itself be ending. */
const MOST_STARTS = 5;

function launchFor(config: FullConfig): HostLaunch {
  const runner = runnerIn(process.env, process.ppid);
  const cwd = runner?.cwd ?? process.cwd();
  const configDir = config.configFile ? path.dirname(config.configFile) : cwd;
  return {
    projectDir: projectDirOf(configDir, cwd),
    configFile: config.configFile || configDir,
    cli: playwrightCli(),
    runnerPid: process.ppid,
    commandLine: runner && readCommandLine(runner.args),
    shard: config.shard ? { index: config.shard.current, total: config.shard.total } : undefined,
    outputDirs: [...new Set(config.projects.map(({ outputDir }) => outputDir))],
    reportFiles: config.reporter.flatMap(([, options]) =>
      typeof options?.outputFile === 'string' ? path.resolve(configDir, options.outputFile) : [],
    ),
  };
}

/** Connects a worker to the host of its run, and starts that if there is none yet. */
export async function reachHost(config: FullConfig): Promise<Peer> {
  const launch = launchFor(config);
  const reach = () => connectToHost(launch.projectDir, launch.runnerPid);
  let peer = await reach();
  for (let starts = 0; !peer && starts < MOST_STARTS; starts++) {
    // Here, where a folder that cannot be written gives its own error.
    fs.mkdirSync(projectPaths(launch.projectDir).state, { recursive: true });
    // It must outlive this worker, which Playwright replaces after any failure.
    const child = spawn(
      process.execPath,
      [adapterFile('api/playwright/host'), JSON.stringify(launch)],
      {
        ...{ detached: true, stdio: 'ignore', windowsHide: true },
      },
    );
    child.unref();
    while (!peer && child.exitCode === null && child.signalCode === null) {
      await sleep(LOOK_EVERY_MS);
      peer = await reach();
    }
  }
  if (peer) return peer;
  throw new UserError(
    `cabinet-verify could not start its run. See that ${launch.projectDir} and the temporary folder can be written.`,
  );
}
