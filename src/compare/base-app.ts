// Starts the app as it was at the base.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readConfig } from '../config/settings.js';
import { isUserError, UserError } from '../core/errors.js';
import { isInside, projectPaths } from '../core/project-paths.js';
import { foldersNamedBy } from '../run/app-env.js';
import { healthUrl } from '../run/app-server.js';
import { commandOnPort, nextPortsIn, ownPorts, withPort } from '../run/own-port.js';
import { probe } from '../run/preflight.js';
import { runSetup } from '../run/prepare-app.js';
import { ownerOf, portOf } from '../run/server-owner.js';
import { type AppKeeper, lastOutput, startApp } from '../run/start-app.js';
import { copyBase, leadIntoCopy } from './base-copy.js';

export const PROBE_MS = 2000;

/** The usual port if it is free, since not every app can be told another. */
async function freePort({ settings }: AppKeeper, url: string, copy: string): Promise<number> {
  for (const port of [portOf(url), ...ownPorts(copy)])
    if (!(await probe(withPort(url, port), PROBE_MS, settings.context)).answers) return port;
  throw new UserError('No port is free for it.');
}

async function start(keeper: AppKeeper, repository: string, commit: string) {
  const { settings, teardown } = keeper;
  const { baseUrl, paths, config } = settings;
  const url = healthUrl(settings);
  if (!config.webServer || !url || !baseUrl)
    throw new UserError('The config file has no webServer that says how.');
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-')));
  teardown.add(() => fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  const top = path.join(folder, path.basename(repository));
  await copyBase(repository, commit, top);
  const copy = path.join(top, path.relative(repository, paths.root));
  // The project folder may be newer than the base.
  fs.mkdirSync(copy, { recursive: true });
  const then = readConfig(copy);
  const webServer = then.webServer ?? config.webServer;
  const [outside] = foldersNamedBy(copy, webServer.command).filter((one) =>
    isInside(repository, one),
  );
  if (outside)
    throw new UserError(`The webServer command names ${outside}, which holds today's code.`);

  const port = await freePort(keeper, url, copy);
  const isMoved = port !== portOf(url);
  if (isMoved && portOf(baseUrl) !== portOf(url))
    throw new UserError('The app has two ports, and they are in use. Stop it first.');
  const command = isMoved
    ? commandOnPort(webServer.command, portOf(url), port, copy)
    : webServer.command;
  const env = Object.fromEntries(
    Object.entries(keeper.host.env).map(([name, value]) => [
      name,
      value && leadIntoCopy(value, repository, top),
    ]),
  );
  const inCopy = {
    ...keeper,
    host: { ...keeper.host, env },
    settings: { ...settings, paths: projectPaths(copy) },
  };
  const app = await startApp(
    inCopy,
    { ...webServer, command, port: isMoved ? port : undefined },
    withPort(url, port),
    (output) =>
      isMoved ? nextPortsIn(output, portOf(url)).map((next) => withPort(url, next)) : [],
  );
  // The pages would be the base's, and their back end today's.
  if (/EADDRINUSE|address already in use/i.test(app.output()))
    throw new UserError(`A part of it found its port taken.${lastOutput(app.output())}`);
  if ((await ownerOf(app.url, paths.root)).kind === 'ours')
    throw new UserError("The server that the webServer command started runs on today's code.");
  const address = isMoved ? withPort(baseUrl, portOf(app.url)) : baseUrl;
  const setup = then.setup ?? config.setup;
  const host = { ...keeper.host, env: { ...env, CABINET_VERIFY_DEV_URL: address } };
  if (setup) await runSetup({ ...inCopy, host }, setup);
  return { url: address, copy };
}

/** The app and its copy go with the keeper's teardown. */
export function startBase(keeper: AppKeeper, repository: string, commit: string) {
  return start(keeper, repository, commit).catch((error) => {
    if (!isUserError(error)) throw error;
    throw new UserError(
      `The app of the base, ${commit.slice(0, 8)}, could not be started. ${error.message}\nStart it yourself, as from a git worktree, and name it with --base-url.`,
    );
  });
}
