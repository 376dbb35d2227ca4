import http from 'node:http';
import { onTestFinished } from 'vitest';
import { findBrowser } from '../../src/browser/find-browser.js';
import { loadPlaywright } from '../../src/browser/playwright-internals.js';
import { loadSettings } from '../../src/config/settings.js';
import { scratchDir } from './project.js';

/** A browser in the test's own process, for rules that need a page but no run. */
export async function launchBrowser() {
  const env = { ...process.env, HEADLESS: '1' };
  const executablePath = findBrowser(loadSettings({ cwd: scratchDir(), env }), env);
  const browser = await loadPlaywright().chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  return browser;
}

/** A server with an origin of its own. */
export async function listen(handler) {
  const server = http.createServer(handler);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close, server };
}
