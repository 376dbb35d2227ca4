import type { Settings } from '../config/settings.js';
import { httpUrl } from '../config/values.js';
import { isUserError, UserError } from '../core/errors.js';
import { isInside } from '../core/project-paths.js';
import type { Scenario } from '../core/scenario.js';
import { NO_BASE_URL, urlUnder, withoutLogin } from '../core/urls.js';
import { decode } from '../scenarios/flows/quoting.js';
import { unsetVariables } from '../scenarios/flows/step-needs.js';
import { foldersNamedBy } from './app-env.js';
import { commandOnPort, nextPortsIn, ownPorts, settingsOnPort, withPort } from './own-port.js';
import { probe, unreachable } from './preflight.js';
import {
  describeOwner,
  mayBeAnotherCheckout,
  type Owner,
  ownerOf,
  portOf,
} from './server-owner.js';
import { type AppKeeper, lastOutput, say, startApp, type WebServer } from './start-app.js';

const PROBE_TIMEOUT_MS = 5000;
const LOCAL_ORIGIN = /https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\]):\d+/g;

interface Server {
  url: string;
  owner: Owner;
}

/**
 * A base URL from the environment may point at another app than the one that `webServer` starts.
 */
function isConfiguredUrl({ baseUrl, config }: Settings): boolean {
  const serverUrl = config.webServer?.url;
  return config.baseUrl
    ? baseUrl === withoutLogin(config.baseUrl).replace(/\/+$/, '')
    : baseUrl === (serverUrl && new URL(serverUrl).origin);
}

/** The URL that tells whether the app is up. */
export function healthUrl(settings: Settings): string | undefined {
  const { baseUrl, config } = settings;
  const serverUrl = config.webServer?.url;
  if (serverUrl && isConfiguredUrl(settings) && !config.healthEndpoint) return serverUrl;
  return baseUrl && urlUnder(baseUrl, config.healthEndpoint);
}

const describe = ({ url, owner }: Server) =>
  `The server at ${new URL(url).origin} ${describeOwner(owner)}`;

function refusal(stranger: Server, remedy: string): UserError {
  const ifOurs =
    stranger.owner.kind === 'sibling'
      ? ''
      : ' If it does serve this code, set CABINET_VERIFY_TRUST_SERVER=1.';
  const todo = stranger.owner.kind === 'ours' ? 'Restart it.' : remedy;
  return new UserError(
    `${describe(stranger)}, so a pass there would say nothing about this code. ${todo}${ifOurs}`,
  );
}

/** The app's servers: one, unless the health check has another port than the pages. */
async function serversAt({ baseUrl, paths }: Settings, url: string): Promise<Server[]> {
  const urls = baseUrl && portOf(baseUrl) !== portOf(url) ? [baseUrl, url] : [url];
  return Promise.all(urls.map(async (url) => ({ url, owner: await ownerOf(url, paths.root) })));
}

function isStranger(settings: Settings, owner: Owner): boolean {
  const { paths, config, trustsServer } = settings;
  if (settings.showsBase || (owner.kind !== 'sibling' && trustsServer)) return false;
  if (owner.kind === 'ours') return owner.editedFile !== undefined;
  if (owner.kind !== 'unrelated') return mayBeAnotherCheckout(owner, paths.root);
  // The app may live in a repository of its own, but then `webServer` leads there.
  if (!config.webServer || !isConfiguredUrl(settings)) return false;
  const named = foldersNamedBy(paths.root, config.webServer.command);
  return !named.some((folder) => isInside(owner.folder, folder));
}

const SET_OWN_URL =
  "start this checkout's app on another port, and set CABINET_VERIFY_DEV_URL to that in .env.local.";

async function startOnPort(
  run: AppKeeper,
  webServer: WebServer,
  url: string,
  port: number,
): Promise<number> {
  const { root } = run.settings.paths;
  const command = commandOnPort(webServer.command, portOf(url), port, root);
  const app = await startApp(run, { ...webServer, command, port }, withPort(url, port), (output) =>
    nextPortsIn(output, portOf(url)).map((next) => withPort(url, next)),
  );
  const owner = await ownerOf(app.url, root);
  if (owner.kind === 'sibling') throw new UserError(`${describe({ url: app.url, owner })}.`);
  // The pages would be ours, and their back end the other checkout's.
  if (/EADDRINUSE|address already in use/i.test(app.output()))
    throw new UserError(`A part of the app found its port taken.${lastOutput(app.output())}`);
  return portOf(app.url);
}

/** Leaves the stranger alone, and points the run at this checkout's app on another port. */
async function moveApp(run: AppKeeper, url: string, stranger: Server): Promise<void> {
  const { settings } = run;
  const { webServer } = settings.config;
  if (!webServer) throw refusal(stranger, `Set webServer in the config file, or ${SET_OWN_URL}`);
  if (portOf(settings.baseUrl ?? url) !== portOf(url))
    throw refusal(stranger, `Stop it, or ${SET_OWN_URL}`);
  say(run, `${describe(stranger)}, so this run uses another port.`);
  const use = (port: number) => {
    run.settings = settingsOnPort(settings, port);
    // Steps and the set-up command may read it.
    run.host.env.CABINET_VERIFY_DEV_URL &&= withPort(run.host.env.CABINET_VERIFY_DEV_URL, port);
    say(run, `This checkout's app is at ${run.settings.baseUrl}.`);
  };
  for (const port of ownPorts(settings.paths.root)) {
    const { answers, problem } = await probe(
      withPort(url, port),
      PROBE_TIMEOUT_MS,
      settings.context,
    );
    // `run --watch` keeps the app up between its runs.
    const owner = problem ? undefined : await ownerOf(withPort(url, port), settings.paths.root);
    if (owner?.kind === 'ours' && !owner.editedFile) return use(port);
    if (answers) continue;
    try {
      return use(await startOnPort(run, webServer, url, port));
    } catch (error) {
      if (!isUserError(error)) throw error;
      const { message } = refusal(
        stranger,
        `Have the webServer command listen on $PORT, or ${SET_OWN_URL}`,
      );
      throw new UserError(
        `${message}\nThis checkout's app did not come up on port ${port}. ${error.message}`,
      );
    }
  }
  throw refusal(stranger, `Stop it, or ${SET_OWN_URL}`);
}

/**
 * Gets this checkout's app up, and has what it starts stopped with the run. Then preflight has
 * passed. If the app had to take another port, `run.settings` has the new base URL. Promises a
 * notice for each server that it attached to, to be shown once the run is known to go ahead.
 */
export async function ensureApp(run: AppKeeper): Promise<string[]> {
  const { settings } = run;
  const { webServer } = settings.config;
  const url = healthUrl(settings);
  if (!url) {
    if (webServer) throw new UserError(`webServer has no URL to wait for. ${NO_BASE_URL}`);
    return [];
  }
  const first = await probe(url, PROBE_TIMEOUT_MS, settings.context);
  if (!first.answers && webServer) {
    const app = await startApp(run, webServer, url);
    // Another checkout's run may have started its app at the same moment, and won the port.
    const winner = (await serversAt(settings, url)).find(({ owner }) => owner.kind === 'sibling');
    if (!winner) return [];
    await app.stop();
    await moveApp(run, url, winner);
    return [];
  }
  const servers = first.answers ? await serversAt(settings, url) : [];
  const stranger = servers.find(({ owner }) => isStranger(settings, owner));
  if (stranger) await moveApp(run, url, stranger);
  else if (first.problem) throw unreachable(url, first);
  return stranger || settings.showsBase ? [] : servers.map(attachNotice);
}

function attachNotice({ url, owner }: Server): string {
  return `Attaching to the server at ${new URL(url).origin}, which this run did not start. It ${describeOwner(owner)}.`;
}

/** With no base URL configured, each flow's own must answer. */
async function checkFlowApps(run: AppKeeper, scenarios: readonly Scenario[]): Promise<void> {
  const { settings } = run;
  const { env } = run.host;
  for (const [written, { file }] of new Map(
    scenarios.map((scenario) => [scenario.flow?.baseUrl, scenario]),
  )) {
    if (!written) continue;
    const url = decode(written, env);
    const [unset] = unsetVariables([written], env);
    if (unset) throw new UserError(`${file}: baseUrl: ${unset}`);
    if (!httpUrl.safeParse(url).success)
      throw new UserError(
        `${file}: baseUrl ${written} is not a URL such as http://localhost:3000.`,
      );
    const { answers, problem } = await probe(url, PROBE_TIMEOUT_MS, settings.context);
    if (!answers)
      throw new UserError(
        `${file}: dev stack unreachable at ${withoutLogin(url)}: ${problem}. Start the app, or correct the flow's baseUrl.`,
      );
    const server = { url, owner: await ownerOf(url, settings.paths.root) };
    if (isStranger(settings, server.owner)) throw refusal(server, `Stop it, or ${SET_OWN_URL}`);
    say(run, attachNotice(server));
  }
}

/** A step that spells out a local address goes there, wherever the base URL points. */
async function checkStepAddresses(
  { settings }: AppKeeper,
  scenarios: readonly Scenario[],
): Promise<void> {
  const places = new Map<string, string>();
  for (const { file, steps } of scenarios)
    for (const { text, line } of steps)
      for (const [origin] of text.matchAll(LOCAL_ORIGIN))
        if (URL.canParse(origin)) places.set(origin, `${file}:${line}`);
  for (const [url, place] of places) {
    const owner = await ownerOf(url, settings.paths.root);
    const wasLeft = settings.usualUrl !== undefined && portOf(settings.usualUrl) === portOf(url);
    if (wasLeft || owner.kind === 'sibling')
      throw new UserError(
        `${place}: ${describe({ url, owner })}. Write a path such as /cart in place of the full URL.`,
      );
  }
}

/** Checks the servers that the walkthroughs name themselves. Call it after `ensureApp`. */
export async function ensureFlowApps(
  run: AppKeeper,
  scenarios: readonly Scenario[],
): Promise<void> {
  if (!run.settings.baseUrl) await checkFlowApps(run, scenarios);
  await checkStepAddresses(run, scenarios);
}
