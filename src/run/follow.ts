import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { readJsonIfValid, remove, statIfPresent, writeJson } from '../system/files.js';
import { withLiveRun } from './live-run.js';

const POLL_MS = 40;
/** A run that was started in the background a moment ago has not taken the lock yet. */
const START_UP_MS = 4000;

/**
 * Follows a run from one `pending` to the next. Each leaves a note of the run that it saw, so that
 * the next can tell a run that has ended from one that has yet to start, and does not take an
 * earlier run's result for this one's.
 */
export class Follower {
  private readonly noteFile: string;
  /** When the followed run took the lock, by the file system's clock. */
  private since: number | undefined;

  /** The settings are read only when no run is under way, since a run answers for itself. */
  constructor(
    private readonly paths: ProjectPaths,
    private readonly readSettings: () => Promise<Settings>,
  ) {
    this.noteFile = path.join(this.paths.state, 'followed-run.json');
    const noted = readJsonIfValid(this.noteFile);
    this.since = typeof noted === 'number' ? noted : undefined;
  }

  /** Waits until there is a question, the run has ended, or the time is up. */
  async next(waitMs: number) {
    const began = performance.now();
    for (let waited = 0; waited < waitMs; waited = performance.now() - began) {
      const questions = await this.askRun();
      if (questions) this.seeRun();
      if (questions ? questions.length > 0 : this.since !== undefined || waited > START_UP_MS)
        break;
      await sleep(POLL_MS);
    }
    const live = await this.askRun();
    const [running, questions] = [live !== undefined, live ?? (await this.deferred())];
    if (running) this.seeRun();
    this.leaveNote(running);
    if (running)
      return { running, state: questions.length > 0 ? 'question' : 'working', questions };
    return { running, state: 'ended', questions, lastRun: this.lastRun() };
  }

  /** With no run, a config that keeps one from starting is reported at once. */
  private async askRun() {
    const questions = await withLiveRun({ paths: this.paths }, (call) => call('pending'));
    if (!questions) await this.readSettings();
    return questions;
  }

  /** Agents call `pending` often, so each reader loads only once there is something to read. */
  private async deferred() {
    if (!statIfPresent(this.paths.reports)) return [];
    const { loadHistory } = await import('../ledger/load.js');
    if (!loadHistory(this.paths.root).mayHaveOpenQuestions()) return [];
    const { Inbox } = await import('./inbox.js');
    return new Inbox(await this.readSettings()).pending();
  }

  private seeRun(): void {
    this.since = statIfPresent(this.paths.lock)?.mtimeMs ?? this.since;
  }

  private leaveNote(running: boolean): void {
    try {
      if (running && this.since !== undefined) writeJson(this.noteFile, this.since);
      else remove(this.noteFile);
    } catch {
      // Without the note, the next call only waits a little longer.
    }
  }

  /**
   * Null when the run left no result: it could not start, or was killed. A killed run's lock is
   * still there.
   */
  private lastRun(): { outcome?: string; exitCode?: number } | null {
    const since = Math.max(this.since ?? 0, statIfPresent(this.paths.lock)?.mtimeMs ?? 0);
    const writtenAt = statIfPresent(this.paths.lastRun)?.mtimeMs ?? 0;
    const last = readJsonIfValid(this.paths.lastRun) as
      | { runId?: string | null; outcome?: string }
      | undefined;
    return writtenAt >= since && last?.runId ? last : null;
  }
}
