// The work of `run --watch`. Each run takes the folder's lock for itself, so none is held in
// between.
import { setTimeout as sleep } from 'node:timers/promises';
import { explain } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { listSome } from '../core/text.js';
import { ensureApp } from '../run/app-server.js';
import type { AppKeeper } from '../run/start-app.js';
import { selectedFiles } from '../scenarios/selection.js';
import { whenAborted } from '../system/waiting.js';
import { pathsToRun, watchSaves } from './saves.js';
import { type StandbyOptions, StandbyRun } from './standby-run.js';

/** Editors and formatters often write a file twice. */
const SETTLE_MS = 30;

export interface WatchOptions {
  paths: string[];
  /** The flags of each run. */
  flags: string[];
  standby: StandbyOptions;
}

class Watch {
  private readonly saved = new Set<string>();
  private onSaved = () => {};
  private next: StandbyRun;
  private isRunning = false;
  private last: string[];

  constructor(
    private readonly keeper: AppKeeper,
    private readonly options: WatchOptions,
  ) {
    this.next = new StandbyRun(options.standby);
    this.last = options.paths;
    keeper.teardown.add(() => this.next.stop());
  }

  async loop(): Promise<void> {
    const { keeper, options } = this;
    const { terminal, stopped, settings, host } = keeper;
    const named = selectedFiles(options.paths, host.cwd, settings.paths.root).map(
      ({ file }) => file,
    );
    const watcher = await watchSaves(settings.paths.root, named, (file) => this.noteSave(file));
    watcher.on('error', (error) =>
      terminal.warn(`Some files cannot be watched: ${explain(error) ?? error}`),
    );
    keeper.teardown.add(() => watcher.close());
    await ensureApp(keeper);
    for (let paths = options.paths; !stopped.aborted; paths = await this.nextPaths()) {
      if (paths.length > 0 && !(await this.run(paths))) return;
    }
  }

  /** False if the person has ended it, as with Ctrl-C at a question. */
  private async run(paths: string[]): Promise<boolean> {
    const { next, keeper, options } = this;
    this.last = paths;
    this.isRunning = true;
    const exitCode = await next.start(['run', ...options.flags, '--', ...paths]);
    this.isRunning = false;
    if (keeper.stopped.aborted || (exitCode === EXIT.sigint && !next.wasStopped)) return false;
    this.next = new StandbyRun(options.standby);
    return true;
  }

  private noteSave(file: string): void {
    this.saved.add(file);
    // A run may write fixtures, and must not start itself again and again.
    if (this.isRunning && file.startsWith('fixtures/')) this.saved.delete(file);
    // A step that waits in vain for its target is not worth waiting for.
    else if (this.isRunning && this.pathsFor([file]).length > 0) void this.next.stop();
    this.onSaved();
  }

  private pathsFor(saved: string[]): string[] {
    const { settings, host, terminal } = this.keeper;
    try {
      return pathsToRun(saved, this.last, {
        root: settings.paths.root,
        cwd: host.cwd,
        paths: this.options.paths,
      });
    } catch (error) {
      terminal.warn(explain(error) ?? String(error));
      return [];
    }
  }

  /** Waits for a save that calls for a run. */
  private async nextPaths(): Promise<string[]> {
    const { terminal, stopped } = this.keeper;
    const { next } = this;
    void next.ready.then(() => {
      if (this.next !== next || this.isRunning || stopped.aborted) return;
      terminal.line();
      terminal.text('Watching. Save a flow or a feature to run it. Ctrl-C ends.', {
        paint: terminal.c.dim,
      });
    });
    while (!stopped.aborted) {
      const saving = new Promise<void>((resolve) => {
        this.onSaved = resolve;
      });
      if (this.saved.size === 0) await Promise.race([saving, whenAborted(stopped)]);
      await sleep(SETTLE_MS);
      const saved = [...this.saved];
      this.saved.clear();
      const paths = this.pathsFor(saved);
      if (paths.length === 0) continue;
      terminal.line();
      terminal.text(`Saved ${listSome(saved)}`, { paint: terminal.c.cyan });
      return paths;
    }
    return [];
  }
}

/**
 * Runs what is saved, until the keeper is stopped. The app and the watching end with the keeper's
 * teardown.
 */
export function watchAndRun(keeper: AppKeeper, options: WatchOptions): Promise<void> {
  return new Watch(keeper, options).loop();
}
