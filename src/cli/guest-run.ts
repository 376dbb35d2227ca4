import fs from 'node:fs';
import path from 'node:path';
import { readCatalog } from '../catalog/catalog.js';
import { loadSettings } from '../config/settings.js';
import { conduct, type Ending } from '../coordinator/conduct.js';
import { PARENT_VARIABLE } from '../coordinator/relay.js';
import { Run } from '../coordinator/run.js';
import { type Entry, isFailure, isRow } from '../core/entries.js';
import { explain } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { hostOf } from '../core/host.js';
import { portablePath, runFile } from '../core/project-paths.js';
import { redactor } from '../core/redact.js';
import type { Scenario } from '../core/scenario.js';
import { printable } from '../core/text.js';
import { showBanner } from '../report/banner.js';
import { whenAborted } from '../system/waiting.js';
import { ensureApp } from '../walkthrough/app-server.js';
import { findBrowser } from '../walkthrough/find-browser.js';
import { Walk } from '../walkthrough/walk.js';
import { watchProcess } from './process-events.js';

/** Ends the process with a user's error. Thrown at Cucumber, it would come out as a stack trace and exit code 1. */
export function giveUp(error: unknown): never {
  const message = explain(error);
  if (!message) throw error;
  fs.writeSync(2, `${printable(message)}\n`);
  process.exit(EXIT.couldNotRun);
}

/** A run inside a `cucumber-js` that somebody else started. Cucumber chooses the scenarios; the outcome is still ours. */
export class GuestRun {
  private readonly host = hostOf(process);
  readonly settings = loadSettings(this.host);
  private readonly scenarios = new Map<string, Scenario[]>();
  private readonly cucumberDone = new AbortController();
  private ending: Promise<void> | undefined;
  private failures: string[] = [];
  private incomplete = false;

  /** Opens the run and gets the app up. Promises the address at which the worker reaches the run. */
  async start(): Promise<string> {
    const interrupt = watchProcess(process);
    const run = await Run.open(this.settings, this.host).catch(giveUp);
    this.host.env[PARENT_VARIABLE] = run.childEnv[PARENT_VARIABLE];
    run.onEntry((entry) => this.note(entry));
    // A run that cannot begin never gets ready: it ends the process.
    return new Promise((ready) => {
      const work = async () => {
        const executablePath = findBrowser(this.settings, this.host.env);
        await ensureApp(run);
        run.stopped.throwIfAborted();
        run.begin({ command: 'run', smokePasses: !run.nested });
        new Walk(run, { scenariosAt: (uri) => this.scenariosAt(uri), executablePath });
        ready(run.address);
        return whenAborted(this.cucumberDone.signal);
      };
      this.ending = conduct(run, work, { interrupt }).then((ending) => this.close(run, ending));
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
    for (const key of ['message', 'stack'] as const) Reflect.set(error, key, redact(error[key] ?? ''));
  }

  async end(): Promise<void> {
    this.cucumberDone.abort();
    await this.ending;
  }

  private note(entry: Entry): void {
    if (entry.kind === 'scenario-start') this.failures = [];
    else if (entry.kind === 'scenario-end') this.incomplete = entry.result === 'incomplete';
    else if (isRow(entry) && isFailure(entry))
      this.failures.push(printable(`${entry.checkId} ${entry.verdict}: ${entry.notes ?? entry.description}`));
  }

  /** Cucumber's paths are relative to where it was started, which may be below the project folder. */
  private scenariosAt(uri: string): Scenario[] {
    const { root } = this.settings.paths;
    const file = portablePath(root, fs.realpathSync.native(path.resolve(this.host.cwd, uri)));
    const scenarios = this.scenarios.get(file) ?? readCatalog(root, [file]).scenarios;
    this.scenarios.set(file, scenarios);
    return scenarios;
  }

  private close({ terminal }: Run, { digest, stop, exitCode }: Ending): void {
    const report = () => {
      if (digest)
        showBanner(terminal, digest, path.relative(this.host.cwd, runFile(this.settings.paths, digest.start.runId)));
      else terminal.text(stop?.message ?? '', { paint: terminal.c.red });
    };
    // Last, so that it follows Cucumber's own summary. What Cucumber alone saw fail, a formatter say, still fails.
    process.on('exit', (cucumberCode) => {
      report();
      process.exitCode = exitCode || cucumberCode;
    });
    if (!this.cucumberDone.signal.aborted) process.exit();
  }
}
