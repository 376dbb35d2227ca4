import * as z from 'zod';
import { readJsonFile } from '../config/json-file.js';
import type { Settings } from '../config/settings.js';
import { UserError } from '../core/errors.js';
import { CONFIG_FILE, OUTPUTS } from '../core/project-paths.js';
import { firstEntryOf, runFiles } from '../ledger/reader.js';
import { statIfPresent } from '../system/files.js';

// Only a time can come out of these files and into a shell line.
const time = z.iso.datetime({
  offset: true,
  error: 'expected a time such as 2026-01-15T10:00:00.000Z',
});

/** A run that was killed left a ledger, but never wrote `.last-verify-run`. */
function lastRunStart({ paths }: Settings): string {
  const inLedgers = runFiles(paths.root)
    .map((file) => firstEntryOf(paths.root, file))
    .flatMap(
      (first) =>
        (first?.kind === 'run-start' &&
          first.command === 'run' &&
          time.safeParse(first.runStartedAt).data) ||
        [],
    );
  const recorded = statIfPresent(paths.lastRun)
    ? [readJsonFile(paths.lastRun, OUTPUTS.lastRun, z.object({ startedAt: time })).startedAt]
    : [];
  const latest = [...inLedgers, ...recorded].sort((a, b) => Date.parse(a) - Date.parse(b)).at(-1);
  if (latest) return new Date(latest).toISOString();
  throw new UserError('There is no run to clean up after: none has started in this folder.');
}

/** The project's cleanup command, ready to run. */
export function cleanupCommand(settings: Settings): { command: string; timeoutMs: number } {
  const { cleanup } = settings.config;
  if (!cleanup) {
    throw new UserError(
      `There is no cleanup command. Add one to ${CONFIG_FILE}, as in:\n  "cleanup": { "command": "node scripts/remove-test-data.js --since {timestamp}" }`,
    );
  }

  return {
    ...cleanup,
    command: cleanup.command.replaceAll('{timestamp}', () => lastRunStart(settings)),
  };
}
