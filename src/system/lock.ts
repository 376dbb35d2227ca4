import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, UserError } from '../core/errors.js';
import { readJsonIfValid, remove, statIfPresent } from './files.js';
import { isRunning } from './is-running.js';
import { packageVersion } from './package-info.js';

export interface LockHolder {
  token: string;
  pid: number;
  /**
   * Tells the holder from a later process with the same id, where the system says when a process
   * began.
   */
  began: string | null;
  hostname: string;
  /** Where the holder's channel listens. */
  address: string;
  /** Of cabinet-verify. Two versions may not understand each other on the channel. */
  version: string;
}

/** Taking a lock is a few system calls; a step that has been under way for longer was abandoned. */
const ABANDONED_AFTER_MS = 2000;

function linuxProcess(pid: number): { state: string; began: string } | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { state: fields[0] ?? '', began: fields[19] ?? '' };
  } catch {
    return undefined;
  }
}

function isAlive(holder: LockHolder): boolean {
  // A lock from another machine arrived with a copy of the folder. The name alone does not tell: a
  // Mac's follows its network.
  if (holder.hostname !== os.hostname() && !fs.existsSync(holder.address)) return false;
  if (!isRunning(holder.pid)) return false;
  const found = linuxProcess(holder.pid);
  return !found || (found.state !== 'Z' && found.began === holder.began);
}

function readHolder(file: string): LockHolder | undefined {
  const holder = readJsonIfValid(file) as Partial<LockHolder> | null | undefined;
  return typeof holder?.pid === 'number' && holder.pid > 0 ? (holder as LockHolder) : undefined;
}

export function liveHolder(file: string): LockHolder | undefined {
  const holder = readHolder(file);
  return holder && isAlive(holder) ? holder : undefined;
}

function createExclusive(file: string, content: string): boolean {
  try {
    fs.writeFileSync(file, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    remove(file);
    throw Object.assign(error as Error, { path: file });
  }
}

function isAbandoned(file: string): boolean {
  const stats = statIfPresent(file);
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_AFTER_MS;
}

/** Removes a dead holder's lock. The claim file keeps two newcomers from removing each other's. */
function clearDeadLock(file: string): LockHolder | undefined {
  const claim = `${file}.takeover`;
  if (isAbandoned(claim)) remove(claim);
  if (!createExclusive(claim, '')) return undefined;
  try {
    const holder = readHolder(file);
    if (holder ? isAlive(holder) : !isAbandoned(file)) return undefined;
    remove(file);
    return holder;
  } finally {
    remove(claim);
  }
}

export interface Lock {
  /** The dead holder that it was taken over from. */
  takenFrom?: LockHolder;
  release(): void;
}

export async function acquireLock(file: string, address: string): Promise<Lock> {
  const { pid } = process;
  const began = linuxProcess(pid)?.began ?? null;
  const mine: LockHolder = {
    token: randomUUID(),
    pid,
    began,
    hostname: os.hostname(),
    address,
    version: packageVersion(),
  };
  fs.mkdirSync(path.dirname(file), { recursive: true });
  let takenFrom: LockHolder | undefined;
  while (!createExclusive(file, JSON.stringify(mine))) {
    const holder = liveHolder(file);
    if (holder) {
      throw new UserError(
        `This folder is in use by another run (process ${holder.pid}). Wait for it or stop it; \`cabinet-verify pending\` shows what it is waiting for.`,
      );
    }
    const dead = clearDeadLock(file);
    if (dead) takenFrom = dead;
    else await sleep(25);
  }
  return {
    takenFrom,
    release() {
      if (readHolder(file)?.token === mine.token) remove(file);
    },
  };
}
