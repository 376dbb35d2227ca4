import path from 'node:path';
import { lstatIfPresent } from '../../system/files.js';
import { gitRecords, readStatus, tryGit } from '../../system/git.js';
import { ownFileTest } from '../../system/own-files.js';
import { isDocument } from '../scan/file-kinds.js';
import type { Place } from './locate.js';

/**
 * Claude Code and the planning tools write here by themselves, as when the user allows a command.
 */
const TOOL_STATE = /(^|\/)(\.claude\/(?!settings\.json$)|\.taskmaster\/|\.kiro\/|\.specify\/)/;

export interface SourceState {
  head: string;
  /** The uncommitted files other than documents, each with its size and time. */
  files: string[];
}

function stampsOf({ root, projectDir }: Place, files: readonly string[]): string[] {
  const isOwn = ownFileTest(root, projectDir);
  return files
    .filter((file) => !isOwn(file) && !isDocument(file) && !TOOL_STATE.test(file))
    .map((file) => {
      const stats = lstatIfPresent(path.join(root, file));
      return `${file} ${stats?.size} ${stats?.mtimeMs}`;
    });
}

/** Every prompt pays for this, so it starts git once and reads no file. */
export function readSourceState(place: Place): SourceState {
  const { head = '(initial)', files } = readStatus(place.root);
  return {
    head,
    files: stampsOf(
      place,
      files.map(({ file }) => file),
    ),
  };
}

/**
 * The files of the commits that were made here since HEAD was last at `head`. A checkout or a pull
 * makes none.
 */
function committedSince(root: string, head: string): string[] {
  const moves = tryGit(root, ['reflog', '-50', '--format=%H %gs'])?.split('\n') ?? [];
  const start = moves.findIndex((move) => move.startsWith(head));
  const commits = moves
    .slice(0, start < 0 ? undefined : start)
    .flatMap((move) => /^\w+(?= commit)/.exec(move) ?? []);
  return commits.length > 0
    ? gitRecords(root, ['show', '--format=', '--name-only', '--no-renames', '-z', ...commits])
    : [];
}

/** To commit what was there before the turn is not to write it. */
export function hasWrittenSource(place: Place, before: SourceState): boolean {
  const now = readSourceState(place);
  const committed =
    now.head === before.head ? [] : stampsOf(place, committedSince(place.root, before.head));
  const known = new Set(before.files);
  return [...now.files, ...committed].some((stamp) => !known.has(stamp));
}
