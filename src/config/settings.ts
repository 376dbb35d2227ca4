import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { shortHash } from '../core/hash.js';
import type { Env } from '../core/host.js';
import { CONFIG_FILE, type ProjectPaths, projectPaths } from '../core/project-paths.js';
import { secretsIn } from '../core/redact.js';
import { withoutLogin } from '../core/urls.js';
import {
  type ContextOptions,
  loginIn,
  secretsOfContext,
  withVariables,
} from './browser-context.js';
import { readJsonFile } from './json-file.js';
import { findProjectDir } from './project-dir.js';
import { type Config, configSchema } from './schema.js';
import { applyEnvFile, variables } from './variables.js';

/**
 * Everything that variables, `.env.local` and the config file decide. Plain JSON, so that workers
 * get the same.
 */
export interface Settings {
  readonly paths: ProjectPaths;
  readonly config: Config;
  /** With no trailing slash, and no login: that is in `context`. */
  readonly baseUrl: string | undefined;
  /** The base URL as it was set, when the app has had to take another port. */
  readonly usualUrl?: string;
  /** Use a server that cannot be shown to be this checkout's. */
  readonly trustsServer: boolean;
  /** The pathHashes of the automatic checks whose screen `done` wants a picture of. */
  readonly picturedChecks: string[];
  readonly smoke: boolean;
  /** Unset, it is off, except in a run that defers its questions. */
  readonly skipFreshPasses: boolean | undefined;
  /** Set by `masks` and `compare`: a smoke run that captures in full, for the command's own use. */
  readonly onlyCaptures?: boolean;
  /** Set by the `masks` command: captures have the selectors of each element. */
  readonly findsMasks?: boolean;
  /** Set by the `compare` command: the app is the base's, and so no other checkout's by mistake. */
  readonly showsBase?: boolean;
  readonly verdictTimeoutMs: number;
  readonly screenshotOnFailure: boolean;
  readonly autoOpenScreenshots: boolean;
  readonly forwardConsole: boolean;
  readonly demo: boolean;
  readonly trace: boolean;
  readonly narrate: boolean;
  readonly pauseOnFail: boolean;
  readonly headless: boolean;
  readonly slowMoMs: number;
  readonly browserPath: string | undefined;
  readonly windowSize: readonly [number, number];
  readonly windowPosition: readonly [number, number];
  /** Null when the page fills a headed window. */
  readonly viewport: { width: number; height: number } | null;
  /** `browser.context` and `variants`, with their variables filled in. */
  readonly context: ContextOptions;
  readonly variants: Record<string, ContextOptions>;
  readonly secrets: string[];
}

export function readConfig(projectDir: string): Config {
  const file = path.join(projectDir, CONFIG_FILE);
  return fs.existsSync(file)
    ? readJsonFile(file, CONFIG_FILE, configSchema)
    : configSchema.parse({});
}

export function hasDisplay(env: Env): boolean {
  return ['darwin', 'win32'].includes(os.platform()) || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

function isCi(env: Env): boolean {
  return Boolean(env.CI) && !/^(0|false|no)$/i.test(env.CI ?? '');
}

/** Also adds `.env.local` to `env`. */
export function loadSettings({ cwd, env }: { cwd: string; env: Env }): Settings {
  const root = findProjectDir(cwd);
  const config = readConfig(root);
  applyEnvFile(root, env);
  const read = variables(env);
  const serverOrigin = config.webServer?.url && new URL(config.webServer.url).origin;
  const baseUrl = (read.url('CABINET_VERIFY_DEV_URL') ?? config.baseUrl ?? serverOrigin)?.replace(
    /\/+$/,
    '',
  );
  const context = { ...loginIn(baseUrl), ...withVariables(config.browser.context, env) };
  const variants = withVariables(config.variants, env);
  const demo = read.flag('CABINET_VERIFY_DEMO') ?? false;
  const headless = read.flag('HEADLESS') ?? (!hasDisplay(env) || (isCi(env) && !demo));
  const windowSize = read.pair('CABINET_VERIFY_WINDOW_SIZE');
  const fillsWindow = !headless && (demo || windowSize !== undefined);
  return Object.freeze({
    paths: projectPaths(root),
    config: {
      ...config,
      stepTimeoutMs: read.milliseconds('CABINET_VERIFY_STEP_TIMEOUT_MS') || config.stepTimeoutMs,
    },
    baseUrl: baseUrl && withoutLogin(baseUrl),
    trustsServer: read.flag('CABINET_VERIFY_TRUST_SERVER') ?? false,
    picturedChecks: read.text('CABINET_VERIFY_PICTURED_CHECKS')?.split(',') ?? [],
    smoke: read.flag('CABINET_VERIFY_AUTO_SKIP_HUMAN') ?? false,
    skipFreshPasses: read.flag('CABINET_VERIFY_SKIP_FRESH_PASSES') ?? config.skipFreshPasses,
    verdictTimeoutMs: read.milliseconds('CABINET_VERIFY_VERDICT_TIMEOUT_MS') ?? 10 * 60_000,
    screenshotOnFailure: read.flag('CABINET_VERIFY_SCREENSHOT_ON_FAILURE') ?? true,
    autoOpenScreenshots: read.flag('CABINET_VERIFY_AUTO_OPEN_SCREENSHOTS') ?? false,
    forwardConsole: read.flag('CABINET_VERIFY_FORWARD_CONSOLE') ?? true,
    demo,
    trace: read.flag('CABINET_VERIFY_TRACE') ?? demo,
    narrate: read.flag('CABINET_VERIFY_NARRATE') ?? demo,
    pauseOnFail: read.flag('CABINET_VERIFY_PAUSE_ON_FAIL') ?? demo,
    headless,
    slowMoMs: read.milliseconds('SLOW_MO') ?? (demo ? 1000 : 0),
    browserPath: read.text('CABINET_VERIFY_BROWSER_PATH') ?? config.browser.executablePath,
    windowSize: windowSize ?? ([1100, 750] as const),
    windowPosition: read.pair('CABINET_VERIFY_WINDOW_POSITION') ?? ([0, 0] as const),
    viewport:
      context.viewport ?? config.viewport ?? (fillsWindow ? null : { width: 1280, height: 720 }),
    context,
    variants,
    secrets: [
      ...secretsIn({ ...env, baseUrl }),
      ...[context, ...Object.values(variants)].flatMap(secretsOfContext),
    ],
  });
}

/** Names the app that a run is pointed at, whatever port it had to take. */
export function appIdOf({ baseUrl, usualUrl }: Pick<Settings, 'baseUrl' | 'usualUrl'>): string {
  return shortHash(usualUrl ?? baseUrl ?? '');
}

/** The part of a verdict's context that settings decide. */
export function displayOf(settings: Settings): { browser: string; viewport: string } {
  const { viewport, windowSize, config } = settings;
  return {
    browser: config.browser.name,
    viewport: viewport ? `${viewport.width}x${viewport.height}` : `window ${windowSize.join('x')}`,
  };
}
