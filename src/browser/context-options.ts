// From the project's settings to what Playwright takes.
import path from 'node:path';
import type { BrowserContextOptions } from 'playwright';
import {
  type ContextOptions,
  contextSchema,
  loginIn,
  overlay,
  storedState,
  withVariables,
} from '../config/browser-context.js';
import { placeInJsonFile, readJsonFile } from '../config/json-file.js';
import { readConfig, type Settings } from '../config/settings.js';
import { hasScopedHeaders, loginsOf, trustingApp } from '../config/trusted-origins.js';
import { throwProblems, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import type { Scenario } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { NO_BASE_URL } from '../core/urls.js';
import { decode } from '../scenarios/flows/quoting.js';
import { statIfPresent } from '../system/files.js';
import { loadPlaywright } from './playwright-internals.js';

/**
 * The settings with a scenario's variant, the app's origin, and the login in its flow's own base
 * URL added to the context's options.
 */
export function settingsFor(
  { variant, flow }: Pick<Scenario, 'variant' | 'flow'>,
  settings: Settings,
  env: Env,
): Settings {
  const appUrl = settings.baseUrl ?? decode(flow?.baseUrl ?? '', env);
  const context = overlay(
    { ...loginIn(appUrl), ...settings.context },
    variant ? settings.variants[variant] : undefined,
  );
  return { ...settings, context: trustingApp(context, appUrl) };
}

export function readStorageState(name: string, projectDir: string): unknown {
  const file = path.resolve(projectDir, name);
  if (!statIfPresent(file)?.isFile())
    throw new UserError(
      `storageState: there is no file ${name}. Give its path from the project folder, or have setup.command write it.`,
    );
  return readJsonFile(file, name, storedState);
}

export function playwrightOptions({ context, viewport, paths }: Settings): BrowserContextOptions {
  const { device, storageState, trustedOrigins = [], httpCredentials, ...options } = context;
  if (
    trustedOrigins.length === 0 &&
    (hasScopedHeaders(context) || (httpCredentials && !httpCredentials.origin))
  )
    throw new UserError(
      `Logins and headers go to the app's origin alone, and there is no base URL. ${NO_BASE_URL} Or list the origins in browser.context.trustedOrigins.`,
    );
  const { defaultBrowserType: _, ...emulated } = (device && loadPlaywright().devices[device]) || {};
  const state =
    typeof storageState === 'string' ? readStorageState(storageState, paths.root) : storageState;
  const logins = httpCredentials && { httpCredentials: loginsOf(context) };
  return {
    viewport,
    ...emulated,
    ...options,
    ...logins,
    storageState: state,
  } as BrowserContextOptions;
}

/**
 * Finds what the config file's own check cannot: a variable that is unset or unfit, and a device
 * that Playwright does not know.
 */
export function checkContexts({ paths }: Settings, variants: readonly string[], env: Env): void {
  const config = readConfig(paths.root);
  const problems: string[] = [];
  const report = (at: PropertyKey[], problem: string) =>
    problems.push(
      `${placeInJsonFile(path.join(paths.root, CONFIG_FILE), CONFIG_FILE, at)} ${at.join('.')}: ${problem}`,
    );
  const onUnset = (name: string, place: string[]) =>
    report(place, `the variable ${name} is not set. Set it in the environment or in .env.local.`);
  const check = (written: ContextOptions | undefined, at: string[]) => {
    const filled = withVariables(written ?? {}, env, onUnset, at);
    for (const { path: key, message } of contextSchema.safeParse(filled).error?.issues ?? [])
      report(
        [...at, ...key],
        `${message}. Correct its variable, in the environment or in .env.local.`,
      );
    if (
      config.browser.name !== 'chromium' &&
      filled.extraHTTPHeaders &&
      hasScopedHeaders(overlay(config.browser.context, filled))
    )
      report(
        [...at, 'extraHTTPHeaders'],
        `${config.browser.name} would send these to every host that the page calls. Use chromium, or accept that with "trustedOrigins": ["*"] beside them.`,
      );
    const { device } = filled;
    const devices = device ? Object.keys(loadPlaywright().devices) : [];
    if (device && !devices.includes(device))
      report(
        [...at, 'device'],
        `Playwright has no device "${device}".${didYouMean(device, devices) || ' Name one such as "iPhone 15" or "Pixel 7".'}`,
      );
  };
  check(config.browser.context, ['browser', 'context']);
  for (const name of variants) check(config.variants[name], ['variants', name]);
  withVariables(config.cucumber.worldParameters, env, onUnset, ['cucumber', 'worldParameters']);
  throwProblems(problems);
}
