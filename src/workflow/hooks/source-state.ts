import { hashOfFiles } from '../../system/fingerprint.js';
import { tryGit } from '../../system/git.js';
import { isDocument } from '../scan/file-kinds.js';
import type { Place } from './locate.js';

/** Claude Code and the planning tools write here by themselves, as when the user allows a command. */
const TOOL_STATE = /(^|\/)(\.claude\/(?!settings\.json$)|\.taskmaster\/|\.kiro\/|\.specify\/)/;

/** A hash of all but the documents. It reads no Markdown, so every prompt can afford it. */
export function readSourceState({ root, projectDir }: Place): { fingerprint: string; clean: boolean } {
  return hashOfFiles(root, projectDir, (file) => !isDocument(file) && !TOOL_STATE.test(file));
}

/** A checkout, pull or stash leaves other source in the work tree, but none that this turn wrote. */
export function hasWrittenSource(place: Place, before: string, since: number): boolean {
  const { fingerprint, clean } = readSourceState(place);
  if (fingerprint === before) return false;
  if (!clean) return true;
  const moves = tryGit(place.root, ['reflog', '-20', '--date=unix', '--format=%gd %gs']) ?? '';
  return [...moves.matchAll(/^\S+\{(\d+)\} commit/gm)].some(([, time]) => Number(time) >= Math.floor(since / 1000));
}
