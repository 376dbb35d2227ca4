import fs from 'node:fs';
import path from 'node:path';
import type { WorkflowConfig } from '../../config/workflow.js';
import {
  listIfPresent,
  readIfPresent,
  readJsonIfValid,
  remove,
  statIfPresent,
} from '../../system/files.js';
import type { Mode } from './detect/classify.js';
import type { Place } from './locate.js';
import type { SourceState } from './source-state.js';
import { stateFolder, writeState } from './state.js';

const FOLDER = 'conversations';
const VERSION = 1;
const LONGEST_NAME = 200;
/** A conversation that has not edited a file for this long is no longer at work on it. */
const RECENT_MS = 12 * 60 * 60 * 1000;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** A piece of work in TASK or LOOP mode. It can span several prompts. */
export interface Work {
  mode: Exclude<Mode, 'DIRECT'>;
  startedAt: number;
  /** The code when it began. */
  fingerprint: string;
  /** The task that the request named. */
  taskId: string | null;
  /**
   * A loop's task list, relative to the project folder, and the tasks that were open in it at the
   * prompt.
   */
  list: { file: string; open: string[] } | null;
}

/**
 * What the hooks remember of one conversation. Whether work was verified is never here: that is the
 * ledger's.
 */
export interface Conversation {
  sessionId: string;
  mode: Mode;
  trigger: string | null;
  score: number;
  promptedAt: number;
  /** The code at the prompt. Null in DIRECT mode. */
  fingerprint: string | null;
  /**
   * In DIRECT mode: the source at the prompt, unless the project lets such a turn change it
   * unchecked.
   */
  source?: SourceState;
  /** As it was at the prompt, so that no edit of the settings frees the turn that makes it. */
  enforcement?: WorkflowConfig['enforcement'];
  /** The agent stopped to ask the user something, so the reply belongs to the same work. */
  paused?: boolean;
  work: Work | null;
  /** The work was verified, or given up on. A bare reply no longer takes it up again. */
  settled: boolean;
  /**
   * What the last stop lacked, how often in a row it was blocked for that, and whether it was then
   * let through.
   */
  lastStop: { lack: string; blocks: number; letThrough: boolean } | null;
}

/** Safe as a file name on any system. A hash would cost every hook the load of node:crypto. */
function nameOf(sessionId: string): string {
  const safe = sessionId.replace(/[^a-z\d-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`);
  return path.join(FOLDER, `id-${safe.slice(-LONGEST_NAME)}.json`);
}

function read(file: string): Conversation | undefined {
  const saved = readJsonIfValid(file) as
    | { v?: number; conversation?: Conversation }
    | null
    | undefined;
  return saved?.v === VERSION ? saved.conversation : undefined;
}

function fileOf(projectDir: string, sessionId: string): string {
  return path.join(stateFolder(projectDir), nameOf(sessionId));
}

/** An agent can move into a worktree after its prompt, and the conversation follows it there. */
export function loadConversation(
  { projectDir, root, mainRoot }: Place,
  sessionId: string,
): Conversation | undefined {
  const inMainTree = () =>
    mainRoot && read(fileOf(path.join(mainRoot, path.relative(root, projectDir)), sessionId));
  return read(fileOf(projectDir, sessionId)) ?? (inMainTree() || undefined);
}

export function saveConversation({ projectDir }: Place, conversation: Conversation): void {
  writeState(projectDir, nameOf(conversation.sessionId), { v: VERSION, conversation });
}

export function forgetConversation({ projectDir }: Place, sessionId: string): void {
  remove(fileOf(projectDir, sessionId));
}

function filesOf({ projectDir }: Place): string[] {
  const folder = path.join(stateFolder(projectDir), FOLDER);
  return listIfPresent(folder).map((name) => path.join(folder, name));
}

/** The latest first. */
export function allConversations(place: Place): Conversation[] {
  return filesOf(place)
    .flatMap((file) => (file.endsWith('.json') && read(file)) || [])
    .sort((a, b) => b.promptedAt - a.promptedAt);
}

export function forgetOldConversations(place: Place): void {
  for (const file of filesOf(place)) {
    if (Date.now() - (statIfPresent(file)?.mtimeMs ?? 0) > KEPT_MS) remove(file);
  }
}

/**
 * Notes a tool call that may change files. In a file of its own, because tool calls run side by
 * side.
 */
export function noteActivity({ projectDir }: Place, sessionId: string): void {
  const file = fileOf(projectDir, sessionId);
  if (fs.existsSync(file)) fs.writeFileSync(`${file}.active`, String(Date.now()));
}

/**
 * Notes a file, relative to the root, that this conversation's edit tool wrote. One short append is
 * safe beside another.
 */
export function noteEdit({ projectDir }: Place, sessionId: string, edited: string): void {
  const file = fileOf(projectDir, sessionId);
  if (fs.existsSync(path.dirname(file)))
    fs.appendFileSync(`${file}.edits`, `${Date.now()} ${edited}\n`);
}

/** The files whose latest edit through a tool was another conversation's, and recent. */
export function editsByOthers(place: Place, sessionId: string): string[] {
  const own = `${fileOf(place.projectDir, sessionId)}.edits`;
  const since = Date.now() - RECENT_MS;
  const edits = filesOf(place)
    .filter((log) => log.endsWith('.edits') && (statIfPresent(log)?.mtimeMs ?? 0) > since)
    .flatMap((log) =>
      [...String(readIfPresent(log) ?? '').matchAll(/^(\d+) (.+)$/gm)].map(([, at, file = '']) => ({
        at: Number(at),
        file,
        log,
      })),
    )
    .filter(({ at }) => at > since)
    .sort((a, b) => a.at - b.at);
  const latest = new Map(edits.map(({ file, log }) => [file, log]));
  return [...latest].flatMap(([file, log]) => (log === own ? [] : file));
}

/**
 * Since its prompt, this conversation has used no tool that changes files, and another in the same
 * work tree has.
 */
export function onlyOthersWereActive(
  place: Place,
  { sessionId, promptedAt }: Conversation,
): boolean {
  const own = fileOf(place.projectDir, sessionId);
  const active = filesOf(place).filter(
    (file) => file.endsWith('.active') && Number(readJsonIfValid(file)) >= promptedAt,
  );
  return fs.existsSync(own) && active.length > 0 && !active.includes(`${own}.active`);
}
