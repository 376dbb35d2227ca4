// Outside git, the code fingerprint of format 1 covered only the steps and the config.
import fs from 'node:fs';
import path from 'node:path';
import type { CodeState } from '../core/code-state.js';
import { shortHash } from '../core/hash.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { listIfPresent, statIfPresent } from '../system/files.js';
import type { History } from './history/history.js';

function format1Fingerprint(projectDir: string): string {
  const inFolders = ['steps', 'support', 'fixtures'].flatMap((folder) =>
    listIfPresent(path.join(projectDir, folder), { recursive: true }).map((file) =>
      path.join(folder, file),
    ),
  );
  const listing = [CONFIG_FILE, ...inFolders]
    .filter((file) => statIfPresent(path.join(projectDir, file))?.isFile())
    .map((file) => `${file}\0${shortHash(fs.readFileSync(path.join(projectDir, file)))}`);
  return shortHash(listing.join('\n'), 32);
}

/** Today's code in the ledger's own terms, which are format 1's until the first run of format 2. */
export function comparableCodeState(
  history: History,
  projectDir: string,
  code: CodeState,
): CodeState {
  const hasNewerRun = [...history.runs.values()].some(
    ({ start }) => start.v > 1 && start.command !== 'answer',
  );
  return code.inGit || hasNewerRun
    ? code
    : { ...code, fingerprint: format1Fingerprint(projectDir) };
}
