// Makes sure that there is a browser: one that is present, else Playwright's download, else
// Debian's package.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { findBrowser } from '../src/browser/find-browser.js';
import { loadSettings } from '../src/config/settings.js';

const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;
const settings = loadSettings({ cwd: process.cwd(), env: process.env });

/** A downloaded browser can be present and still lack its system libraries, so this starts it. */
async function browserWorks(): Promise<boolean> {
  try {
    const executablePath = findBrowser(settings, process.env);
    const { chromium } = await import('playwright');
    await (await chromium.launch({ executablePath, headless: true })).close();
    return true;
  } catch {
    return false;
  }
}

function run(command: string, timeout?: number): boolean {
  console.error(`> ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, { shell: true, stdio: ['inherit', 2, 2], env, timeout }).status === 0;
}

async function download(): Promise<boolean> {
  if (!run('npx playwright install chromium', DOWNLOAD_TIMEOUT_MS)) return false;
  return (await browserWorks()) || (run('npx playwright install-deps chromium') && browserWorks());
}

async function installDebianPackage(): Promise<boolean> {
  if (!fs.existsSync('/etc/debian_version')) return false;
  const apt = process.getuid?.() === 0 ? 'apt-get' : 'sudo apt-get';
  const install = (name: string) =>
    run(`${apt} install -y -qq --no-install-recommends ${name} fonts-liberation`);
  run(`${apt} update -qq`);
  return (
    ((settings.headless && install('chromium-headless-shell')) || install('chromium')) &&
    browserWorks()
  );
}

if (!(await browserWorks()) && !(await download()) && !(await installDebianPackage())) {
  console.error(
    'No browser could be installed. Install Chrome or Chromium, or set CABINET_VERIFY_BROWSER_PATH.',
  );
  process.exit(2);
}
