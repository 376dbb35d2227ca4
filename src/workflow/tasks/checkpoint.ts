import fs from 'node:fs';
import * as z from 'zod';
import { findProjectDir } from '../../config/project-dir.js';
import { UserError } from '../../core/errors.js';
import { readJsonIfValid, remove, statIfPresent, writeJson } from '../../system/files.js';
import { checkpointFile } from '../task-list/under-way.js';
import { SNAPSHOT_REFS } from './snapshot/store.js';
import type { Checkpoint } from './types.js';

const VERSION = 1;
export const HEARTBEAT_MS = 1000;

const ids = z.array(z.string());
const findingSchema = z.object({
  /** `command`, `list`, or the check that found it. */
  source: z.string(),
  message: z.string(),
  severity: z.enum(['error', 'warning']),
  /** What a failed check printed, for the next attempt. */
  output: z.string().optional(),
});

const currentSchema = z.object({
  taskId: z.string(),
  title: z.string(),
  /** The name of its snapshot. */
  snapshot: z.string().regex(/^[A-Za-z0-9][\w-]*$/),
  /**
   * Each is written before its work starts. `restarting` undoes a half-done task, to run it again.
   */
  phase: z.enum([
    'starting',
    'running',
    'checking',
    'review',
    'completing',
    'undoing',
    'restarting',
  ]),
  /** The task may have changed files since the snapshot was last saved. */
  working: z.boolean(),
  attempt: z.number(),
  revisions: z.array(z.string()),
  /** Of the latest attempt. */
  startedAt: z.iso.datetime(),
  durationMs: z.number(),
  output: z.string(),
  findings: z.array(findingSchema),
  /** Which boxes were ticked when the task began to work. */
  boxes: z.array(z.tuple([z.string(), z.boolean()])),
});

const progressSchema = z.object({
  version: z.literal(VERSION),
  /** Relative to the project folder. */
  tasksFile: z.string(),
  taskId: z.string(),
  completedTasks: ids,
  pendingTasks: ids,
  failedTasks: ids,
  skippedTasks: ids,
  current: currentSchema.nullable(),
});

export type AttemptProblem = z.infer<typeof findingSchema>;
export type Current = z.infer<typeof currentSchema>;
/** One pass down a task list. It may take several runs, and its checkpoint goes when it ends. */
export type Progress = z.infer<typeof progressSchema>;

export function newProgress(tasksFile: string): Progress {
  const lists = { completedTasks: [], pendingTasks: [], failedTasks: [], skippedTasks: [] };
  return { version: VERSION, tasksFile, taskId: '', ...lists, current: null };
}

/** A checkpoint that cannot be read is left as it is. */
export function readProgress(projectDir: string): Progress | undefined {
  const file = checkpointFile(projectDir);
  if (!statIfPresent(file)) return undefined;
  const saved = readJsonIfValid(file) as { version?: unknown } | null | undefined;
  const { data } = progressSchema.safeParse(saved);
  if (data) return data;
  if (typeof saved?.version === 'number' && saved.version > VERSION)
    throw new UserError(`${file} was written by a newer cabinet-verify. Upgrade, then try again.`);
  throw new UserError(
    `${file} is damaged, so the last run cannot be resumed. Nothing was changed: your files and ticked boxes are as they were, and \`git for-each-ref ${SNAPSHOT_REFS}\` lists the snapshots. Move that file away to start at the first open task.`,
  );
}

export function writeProgress(projectDir: string, progress: Progress): void {
  const { current, completedTasks, failedTasks, skippedTasks } = progress;
  const settled = new Set([...completedTasks, ...failedTasks, ...skippedTasks]);
  const pendingTasks = progress.pendingTasks.filter((id) => !settled.has(id));
  const taskId = current?.taskId ?? pendingTasks[0] ?? progress.taskId;
  writeJson(checkpointFile(projectDir), Object.assign(progress, { taskId, pendingTasks }), {
    durable: true,
  });
}

export function clearProgress(projectDir: string): void {
  remove(checkpointFile(projectDir));
}

/**
 * Keeps the checkpoint's time current, which after a crash tells the task's edits from later ones.
 * Returns its end.
 */
export function startHeartbeat(projectDir: string): () => void {
  const beat = () => fs.utimes(checkpointFile(projectDir), new Date(), new Date(), () => {});
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

export function lastHeartbeat(projectDir: string): number {
  return statIfPresent(checkpointFile(projectDir))?.mtimeMs ?? 0;
}

export class CheckpointManager {
  private readonly projectDir: string;

  constructor(projectRoot: string) {
    this.projectDir = findProjectDir(projectRoot);
  }

  /** Null when no pass down a task list is unfinished. */
  async loadCheckpoint(): Promise<Checkpoint | null> {
    const progress = readProgress(this.projectDir);
    if (!progress) return null;
    const { taskId, completedTasks, pendingTasks } = progress;
    return { taskId, completedTasks, pendingTasks };
  }

  /** The next run starts at the first open task. Files, boxes and snapshots stay as they are. */
  async clearCheckpoint(): Promise<void> {
    clearProgress(this.projectDir);
  }
}
