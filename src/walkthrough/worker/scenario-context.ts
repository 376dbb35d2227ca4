import fs from 'node:fs';
import path from 'node:path';
import type { Browser, BrowserContext, Download, Page } from 'playwright';
import { errorCode } from '../../core/errors.js';
import type { Question } from '../../core/question.js';
import type { Scenario } from '../../core/scenario.js';
import { NetworkWatch } from '../../evidence/network-watch.js';
import { prepareShield } from '../../evidence/shield.js';
import { within } from '../../system/waiting.js';
import type { SignIn, WorkerSetup } from '../protocol.js';

const DOWNLOAD_PATIENCE_MS = 30_000;
const CLOSE_PATIENCE_MS = 30_000;
const MOST_ERRORS_FORWARDED = 20;

/** tsx wraps named functions in this helper, and `page.evaluate` carries the calls into the page. */
const TSX_NAME_HELPER =
  'Object.defineProperty(globalThis, "__name", { value: (fn) => fn, writable: true, configurable: true })';

/** Creates an empty file under a name that no other download has. */
function reserve(folder: string, suggested: string): string {
  const { name, ext } = path.parse(suggested.replace(/[\\/:*?"<>|]/g, '_'));
  fs.mkdirSync(folder, { recursive: true });
  for (let count = 1; ; count++) {
    const file = path.join(folder, count === 1 ? name + ext : `${name}-${count}${ext}`);
    try {
      fs.writeFileSync(file, '', { flag: 'wx' });
      return file;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

interface ContextOptions {
  setup: WorkerSetup;
  scenario: Scenario;
  attempt: number;
  signIn: SignIn | undefined;
  tell(text: string): void;
}

/** A scenario's own browser context, with its downloads, browser errors and trace. */
export class ScenarioContext {
  private readonly saving: Promise<Question['links']>[] = [];
  private readonly errors = new Set<string>();

  private constructor(
    readonly context: BrowserContext,
    private readonly options: ContextOptions,
  ) {}

  static async open(browser: Browser, options: ContextOptions): Promise<ScenarioContext> {
    const { viewport, baseUrl, trace, config } = options.setup.settings;
    const context = await browser.newContext({
      viewport,
      baseURL: baseUrl,
      acceptDownloads: true,
      storageState: options.signIn?.state,
    });
    const opened = new ScenarioContext(context, options);
    NetworkWatch.of(context);
    context.on('page', (page) => opened.watch(page));
    await Promise.all([context.addInitScript(TSX_NAME_HELPER), prepareShield(context)]);
    if (config.evidence.fixedTime) await context.clock.setFixedTime(new Date(config.evidence.fixedTime));
    if (trace) await context.tracing.start({ screenshots: true, snapshots: true, title: options.scenario.name });
    return opened;
  }

  async downloads(): Promise<Question['links']> {
    const saved = await Promise.all(this.saving.map((saving) => within(DOWNLOAD_PATIENCE_MS, saving)));
    return saved.flatMap((links) => links ?? []);
  }

  async close(): Promise<void> {
    const { setup, scenario, attempt, tell } = this.options;
    await this.downloads();
    if (setup.settings.trace) {
      const slug = scenario.name
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '-')
        .slice(0, 60);
      const file = path.join(setup.settings.paths.traces, `${setup.runId}-${attempt}-${slug}.zip`);
      await this.context.tracing.stop({ path: file }).then(
        () => tell(`trace: ${file}`),
        () => tell('the trace could not be saved'),
      );
    }
    // A browser that has crashed has nothing left to close.
    await within(
      CLOSE_PATIENCE_MS,
      this.context.close().catch(() => {}),
    );
  }

  private watch(page: Page): void {
    page.on('download', (download) => this.saving.push(this.save(download)));
    if (!this.options.setup.settings.forwardConsole) return;
    page.on('pageerror', (error) => this.forward(`browser error: ${error.message}`));
    page.on('console', (message) => {
      const { url } = message.location();
      if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
      this.forward(`browser console: ${message.text()}${message.text().startsWith('Failed to load') ? ` ${url}` : ''}`);
    });
  }

  private forward(text: string): void {
    if (this.errors.has(text) || this.errors.size > MOST_ERRORS_FORWARDED) return;
    this.errors.add(text);
    this.options.tell(
      this.errors.size > MOST_ERRORS_FORWARDED ? 'more browser errors follow, and are not shown' : text,
    );
  }

  private async save(download: Download): Promise<Question['links']> {
    const { settings, runId } = this.options.setup;
    const name = download.suggestedFilename();
    try {
      await download.failure().then((failure) => failure && Promise.reject(new Error(failure)));
      const file = reserve(path.join(settings.paths.downloads, runId), name);
      await download.saveAs(file);
      return [{ name, path: file }];
    } catch (error) {
      this.options.tell(`the download of ${name} was not saved: ${(error as Error).message}`);
      return [];
    }
  }
}
