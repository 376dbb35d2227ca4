import type { Command } from 'commander';
import type { Settings } from '../config/settings.js';
import type { Host } from '../core/host.js';
import type { Terminal } from '../system/terminal.js';

/** What every command is given. */
export interface Context {
  host: Host;
  /** Results. */
  stdout: Terminal;
  /** Prompts, progress and errors. */
  stderr: Terminal;
  /** Loaded at the first call. */
  settings(): Promise<Settings>;
  /**
   * From the first call on, signals and crashes abort this with a `Stop` instead of ending the
   * process.
   */
  interrupt(): AbortSignal;
  /** Prints the command's one JSON value. */
  json(value: unknown): void;
  /**
   * Says why the command could not do its work. With --json, that is also its value, unless it
   * prints another.
   */
  error(message: string): void;
  /** Set by a command that does not end with 0. */
  exitCode: number;
}

/** Each file in commands/ exports `define`, and is loaded only when its command is used. */
export type DefineCommand = (command: Command, context: Context) => void;
