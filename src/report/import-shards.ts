import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import { storedFileNamed } from '../core/evidence.js';
import { OUTPUTS, type ProjectPaths } from '../core/project-paths.js';
import { EvidenceStore, SIGNOFF_EVIDENCE } from '../ledger/evidence-store.js';
import { runFiles } from '../ledger/reader.js';
import { listIfPresent, lstatIfPresent, readIfPresent, writeAtomic } from '../system/files.js';

/** Plain files only: a link in a downloaded folder could point anywhere on this machine. */
function filesBelow(folder: string): string[] {
  if (!lstatIfPresent(folder)?.isDirectory()) return [];
  return listIfPresent(folder).flatMap((name) =>
    fs.lstatSync(path.join(folder, name)).isFile()
      ? name
      : filesBelow(path.join(folder, name)).map((file) => path.join(name, file)),
  );
}

/**
 * A ledger only grows, so of two copies the longer is the later. Anything else is not the same
 * file.
 */
function newLedgers(root: string, folders: readonly string[]): Map<string, Buffer> {
  const chosen = new Map<string, Buffer>();
  for (const folder of folders) {
    for (const file of runFiles(folder)) {
      const source = path.join(folder, file);
      if (!fs.lstatSync(source).isFile()) continue;
      const theirs = fs.readFileSync(source);
      const ours = chosen.get(file) ?? readIfPresent(path.join(root, file));
      const shared = Math.min(ours?.length ?? 0, theirs.length);
      if (ours && !ours.subarray(0, shared).equals(theirs.subarray(0, shared))) {
        throw new UserError(
          `${source} differs from another copy of ${file}, so one of them was edited. Nothing was merged. Remove the edited one.`,
        );
      }
      if (theirs.length > (ours?.length ?? 0)) chosen.set(file, theirs);
    }
  }
  return chosen;
}

function copyEvidence(store: EvidenceStore, folder: string): number {
  let pictures = 0;
  for (const from of [OUTPUTS.screenshots, SIGNOFF_EVIDENCE].map((name) =>
    path.join(folder, name),
  )) {
    for (const name of filesBelow(from)) {
      const file = storedFileNamed(name);
      if (!file || store.read(file.hash, file.kind)) continue;
      const { hash, kind } = file;
      // Stored under its true hash, so a damaged picture stays missing.
      if (store.put(fs.readFileSync(path.join(from, name)), kind) === hash && kind === 'png')
        pictures++;
    }
  }
  return pictures;
}

function copyMissing(from: string, to: string): void {
  for (const file of filesBelow(from)) {
    if (!fs.existsSync(path.join(to, file)))
      writeAtomic(path.join(to, file), fs.readFileSync(path.join(from, file)));
  }
}

/**
 * Copies what other project folders have and this one lacks. Ledgers go last, so that no row
 * arrives before its picture.
 */
export function importShards(
  paths: ProjectPaths,
  folders: readonly string[],
): { ledgers: number; pictures: number } {
  const ledgers = newLedgers(paths.root, folders);
  const store = new EvidenceStore(paths);
  let pictures = 0;
  for (const folder of folders) {
    pictures += copyEvidence(store, folder);
    copyMissing(path.join(folder, OUTPUTS.downloads), paths.downloads);
    copyMissing(path.join(folder, OUTPUTS.traces), paths.traces);
  }
  for (const [file, content] of ledgers)
    writeAtomic(path.join(paths.root, file), content, { durable: true });
  return { ledgers: ledgers.size, pictures };
}
