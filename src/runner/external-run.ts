import fs from 'node:fs';
import path from 'node:path';
import { checkContexts } from '../browser/context-options.js';
import { findBrowser } from '../browser/find-browser.js';
import { loadSettings, type Settings } from '../config/settings.js';
import { type Entry, isFailure, isRow } from '../core/entries.js';
import type { Host } from '../core/host.js';
import { portablePath } from '../core/project-paths.js';
import { redactor } from '../core/redact.js';
import type { WrittenScenario } from '../core/scenario.js';
import { printable } from '../core/text.js';
import { type Ending, executeRun } from '../run/execute-run.js';
import { prepareApp } from '../run/prepare-app.js';
import { PARENT_VARIABLE } from '../run/relay.js';
import { Run } from '../run/run.js';
import { say } from '../run/start-app.js';
import { WorkerServer } from '../run/worker-server.js';
import { readCatalog } from '../scenarios/catalog.js';
import { whenAborted } from '../system/waiting.js';
import { followMoves, readWalkthroughs } from '../verdicts/moves.js';
import { servePickles } from './pickles.js';

/** What the entry point does for a run that it does not control. */
export interface ExternalProcess {
  host: Host;
  /** From this call on, signals abort the result instead of ending the process. */
  watch(): AbortSignal;
  /** Ends the process, because the run cannot begin. */
  giveUp(error: unknown): never;
  /** The run is over. `early` means that Cucumber still has scenarios to run. */
  onEnd(run: Run, ending: Ending, early: boolean): void;
}

/**
 * A run inside a `cucumber-js` that somebody else started. Cucumber chooses the scenarios; the
 * outcome is still ours.
 */
export class ExternalCucumberRun {
  private readonly host: Host;
  readonly settings: Settings;
  private readonly scenarios = new Map<string, WrittenScenario[]>();
  private readonly cucumberDone = new AbortController();
  private ending: Promise<void> | undefined;
  private failures: string[] = [];
  private incomplete = false;
  /** Cucumber reads the user's own files, so it runs each scenario once, in its first variant. */
  private readonly variantsLeftOut = new Set<string>();

  constructor(private readonly outer: ExternalProcess) {
    this.host = outer.host;
    this.settings = loadSettings(outer.host);
  }

  /**
   * Opens the run and gets the app up. Promises the address at which the worker reaches the run.
   */
  async start(): Promise<string> {
    const interrupt = this.outer.watch();
    const run = await Run.open(this.settings, this.host).catch(this.outer.giveUp);
    this.host.env[PARENT_VARIABLE] = run.childEnv[PARENT_VARIABLE];
    run.onEntry((entry) => this.note(entry));
    // A run that cannot begin never gets ready: it ends the process.
    return new Promise((ready) => {
      const work = async () => {
        const executablePath = findBrowser(this.settings, this.host.env);
        const variants = Object.keys(this.settings.variants);
        checkContexts(this.settings, variants, this.host.env);
        for (const text of await prepareApp(run, variants)) say(run, text);
        run.stopped.throwIfAborted();
        followMoves(run.history, () => readWalkthroughs(this.settings.paths.root));
        run.begin({ command: 'run', smokePasses: !run.nested });
        servePickles(run, (uri) => this.scenariosAt(uri));
        new WorkerServer(run, { scenariosIn: (file) => this.scenarios.get(file), executablePath });
        ready(run.folder.address);
        await whenAborted(this.cucumberDone.signal);
        const leftOut = [...this.variantsLeftOut].join(', ');
        const message = `cucumber-js runs only a scenario's first variant, and left out: ${leftOut}. Use \`cabinet-verify run\` to run them all.`;
        if (leftOut) run.stop({ cause: 'aborted', message });
        return undefined;
      };
      this.ending = executeRun(run, work, { interrupt }).then((ending) =>
        this.outer.onEnd(run, ending, !this.cucumberDone.signal.aborted),
      );
    });
  }

  /** What the ledger says of the scenario that has just ended. */
  takeScenarioResult(): { failure: string; incomplete: boolean } {
    const result = { failure: this.failures.join('\n'), incomplete: this.incomplete };
    this.incomplete = false;
    return result;
  }

  /** Cucumber prints a step's error itself. */
  redactError(error: unknown): void {
    const redact = redactor(this.settings.secrets);
    if (!(error instanceof Error)) return;
    for (const key of ['message', 'stack'] as const)
      Reflect.set(error, key, redact(error[key] ?? ''));
  }

  async end(): Promise<void> {
    this.cucumberDone.abort();
    await this.ending;
  }

  private note(entry: Entry): void {
    if (entry.kind === 'scenario-start') {
      this.failures = [];
      this.noteOtherVariants(entry.scenarioFile, entry.scenario);
    } else if (entry.kind === 'scenario-end') this.incomplete = entry.result === 'incomplete';
    else if (isRow(entry) && isFailure(entry))
      this.failures.push(
        printable(`${entry.checkId} ${entry.verdict}: ${entry.notes ?? entry.description}`),
      );
  }

  private noteOtherVariants(file: string, key: string): void {
    const siblings = this.scenarios.get(file) ?? [];
    const line = siblings.find((scenario) => scenario.key === key)?.gherkin.line;
    for (const other of siblings)
      if (other.variant && other.key !== key && other.gherkin.line === line)
        this.variantsLeftOut.add(other.variant);
  }

  /**
   * Cucumber's paths are relative to where it was started, which may be below the project folder.
   */
  private scenariosAt(uri: string): WrittenScenario[] {
    const { root } = this.settings.paths;
    const file = portablePath(root, fs.realpathSync.native(path.resolve(this.host.cwd, uri)));
    const scenarios = this.scenarios.get(file) ?? readCatalog(root, [file]).scenarios;
    this.scenarios.set(file, scenarios);
    return scenarios;
  }
}
