import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Settings } from '../config/settings.js';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { statIfPresent } from '../system/files.js';
import { hasOwnShell, loadPlaywright } from './playwright-internals.js';

const HEADLESS_SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const FULL_BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'msedge',
];

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return statIfPresent(file)?.isFile() ?? false;
  } catch {
    return false;
  }
}

function onPath(name: string, env: Env): string[] {
  const file = os.platform() === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name;
  return (env.PATH ?? env.Path ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((folder) => path.join(folder, file));
}

/** macOS and Windows keep browsers off PATH. */
function installedApps(env: Env): string[] {
  if (os.platform() === 'darwin')
    return ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
      (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
    );
  const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(
    (root) => root !== undefined,
  );
  return ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap(
    (app) => roots.map((root) => path.join(root, app)),
  );
}

/**
 * From the setting, then Playwright's own, then PATH. Undefined means that Playwright needs no path
 * from us.
 */
export function findBrowser(
  { browserPath, config, headless, paths }: Settings,
  env: Env,
): string | undefined {
  const { name, wsEndpoint } = config.browser;
  if (wsEndpoint) return undefined;
  if (browserPath) {
    const found = [path.resolve(paths.root, browserPath), ...onPath(browserPath, env)].find(
      isProgram,
    );
    if (found) return found;
    throw new UserError(
      `No browser at ${browserPath}. Fix CABINET_VERIFY_BROWSER_PATH or browser.executablePath, or remove it to have one found.`,
    );
  }
  const own = loadPlaywright()[name].executablePath();
  if (name === 'chromium' && headless && hasOwnShell(own)) return undefined;
  if (isProgram(own)) return name === 'chromium' ? own : undefined;
  // The headless shell runs the same scenarios in little more than half the time.
  const names = [...(headless ? HEADLESS_SHELLS : []), ...FULL_BROWSERS];
  const found =
    name === 'chromium' &&
    [...names.flatMap((program) => onPath(program, env)), ...installedApps(env)].find(isProgram);
  if (found) return found;
  throw new UserError(
    `No browser found. Install one with:\n  npx --no-install cabinet-verify install --browsers\nor set CABINET_VERIFY_BROWSER_PATH to one that you have.`,
  );
}
