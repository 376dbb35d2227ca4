import { AsyncLocalStorage } from 'node:async_hooks';
import type { Browser } from 'playwright';
import { messageOf, UserError } from '../core/errors.js';
import { uncoloured } from '../core/text.js';
import {
  loadPlaywright,
  remoteLaunchHeaders,
  stillImagesArgument,
} from './playwright-internals.js';
import type { BrowserSetup } from './protocol.js';

/** With these, the same page gives the same pixels every time. */
const STEADY_RENDERING = [
  '--disable-lcd-text',
  '--font-render-hinting=none',
  '--disable-partial-raster',
  '--disable-smooth-scrolling',
];
const CONNECT_TIMEOUT_MS = 30_000;

function start({ settings, executablePath }: BrowserSetup): Promise<Browser> {
  const playwright = loadPlaywright();
  const { name, wsEndpoint } = settings.config.browser;
  const { headless, slowMoMs: slowMo, windowSize, windowPosition } = settings;
  const window = headless
    ? []
    : [`--window-size=${windowSize.join(',')}`, `--window-position=${windowPosition.join(',')}`];
  const args =
    name === 'chromium'
      ? [...STEADY_RENDERING, ...window, ...(settings.demo ? [] : [stillImagesArgument(headless)])]
      : [];
  if (wsEndpoint) {
    // The path is one on the server.
    const headers = remoteLaunchHeaders({
      headless,
      args,
      executablePath: settings.config.browser.executablePath,
    });
    // The app runs here, so the remote browser must reach this machine's loopback.
    return playwright[name].connect(wsEndpoint, {
      slowMo,
      headers,
      exposeNetwork: '<loopback>',
      timeout: CONNECT_TIMEOUT_MS,
    });
  }
  // The run decides what a signal means, and closes the browser in its turn.
  return playwright[name].launch({
    headless,
    slowMo,
    executablePath,
    args,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}

/** A browser that was started before its run was, and the set-up that it was started with. */
let ahead: { setup: string; browser: Browser } | undefined;

/**
 * Starts the browser for a run that this process may make later. That run uses it if its settings
 * are still the same.
 */
export async function launchAhead(setup: BrowserSetup): Promise<void> {
  const browser = await start(setup);
  // The first page of a browser is its slowest. With a window, it would be in the person's way.
  if (setup.settings.headless) await (await browser.newPage()).close();
  ahead = { setup: JSON.stringify(setup), browser };
}

async function takeOrStart(setup: BrowserSetup): Promise<Browser> {
  const ready = ahead;
  ahead = undefined;
  if (ready?.setup === JSON.stringify(setup) && ready.browser.isConnected()) return ready.browser;
  await ready?.browser.close();
  return start(setup);
}

/** A worker's one browser. It is started again if it has crashed. */
export class WorkerBrowser {
  private starting: Promise<Browser> | undefined;
  private closed = false;
  /**
   * Playwright's events come in the context of whoever launched, and that must be no scenario's.
   */
  private readonly outsideScenarios = AsyncLocalStorage.snapshot();

  constructor(private readonly setup: BrowserSetup) {}

  async get(): Promise<Browser> {
    const { starting } = this;
    const running = starting && (await starting);
    if (running?.isConnected()) return running;
    // Another scenario found it gone first.
    if (this.starting !== starting) return this.get();
    if (this.closed) throw new UserError('The run has ended.');
    const { settings, executablePath } = this.setup;
    this.starting = this.outsideScenarios(takeOrStart, this.setup).catch((error) => {
      const remedy = settings.config.browser.wsEndpoint
        ? 'Check browser.wsEndpoint, and that the server runs the same Playwright version'
        : `Check ${executablePath ?? 'the installation with `cabinet-verify install --browsers --deps`'}${settings.headless ? '' : ', or set HEADLESS=1 if there is no display'}`;
      throw new UserError(
        `The browser did not start. ${remedy}.\n${uncoloured(messageOf(error)).split('\n')[0]}`,
      );
    });
    return this.starting;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.quit();
  }

  /** Unlike `close`, it lets a later round of scenarios start another. */
  async quit(): Promise<void> {
    await this.starting?.then((browser) => browser.close()).catch(() => {});
  }
}
