// Which processes listen on a TCP port. Each operating system has its own way to tell.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { orUndefined } from '../core/errors.js';

export interface Listener {
  pid: number;
  /** Windows does not tell another process's working folder. */
  cwd?: string;
  /** Its working folder has been deleted. */
  isOrphaned?: boolean;
  program: string;
  args: string[];
  /** In milliseconds since 1970. */
  startedAt?: number;
}

const TCP_LISTEN = '0A';
const LOOKUP_TIMEOUT_MS = 20_000;

function linesFrom(program: string, ...args: string[]): string[] {
  const { stdout } = spawnSync(program, args, {
    encoding: 'utf8',
    timeout: LOOKUP_TIMEOUT_MS,
    windowsHide: true,
  });
  return (stdout ?? '').split(/\r?\n/).filter(Boolean);
}

/**
 * The 22nd field counts hundredths of a second since boot. The second is a name in brackets, and
 * may have spaces.
 */
function startOnLinux(pid: string): number {
  const ticks = fs
    .readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ')[19];
  return Date.now() - os.uptime() * 1000 + Number(ticks) * 10;
}

/** A process can end at any moment, and another user's cannot be read. */
function onLinux(port: number): Listener[] {
  const sockets = ['tcp', 'tcp6']
    .flatMap(
      (table) => orUndefined(() => fs.readFileSync(`/proc/net/${table}`, 'utf8').split('\n')) ?? [],
    )
    .map((line) => line.trim().split(/\s+/))
    .filter(
      ([, local = '', , state]) =>
        state === TCP_LISTEN && Number.parseInt(local.slice(-4), 16) === port,
    )
    .map((fields) => `socket:[${fields[9]}]`);
  const holdsOne = (pid: string) =>
    orUndefined(() => fs.readdirSync(`/proc/${pid}/fd`))?.some((fd) =>
      sockets.includes(orUndefined(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ''),
    );
  return (sockets.length > 0 ? fs.readdirSync('/proc') : [])
    .filter((name) => /^\d+$/.test(name) && holdsOne(name))
    .map((pid) => {
      const cwd = orUndefined(() => fs.readlinkSync(`/proc/${pid}/cwd`));
      const [program = '', ...args] =
        orUndefined(() =>
          fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1),
        ) ?? [];
      const startedAt = orUndefined(() => startOnLinux(pid));
      return {
        pid: Number(pid),
        cwd,
        isOrphaned: cwd?.endsWith(' (deleted)'),
        program,
        args,
        startedAt,
      };
    });
}

function withLsof(port: number): Listener[] {
  return linesFrom('lsof', '-nP', '-t', `-iTCP:${port}`, '-sTCP:LISTEN').map((pid) => {
    const fields = linesFrom('lsof', '-a', '-p', pid, '-d', 'cwd', '-Fn');
    const cwd = fields.find((line) => line.startsWith('n'))?.slice(1);
    const [elapsed = '', program = '', ...args] = linesFrom(
      'ps',
      '-ww',
      '-o',
      'etime=',
      '-o',
      'args=',
      '-p',
      pid,
    )
      .join(' ')
      .trim()
      .split(/ +/);
    // As [[days-]hours:]minutes:seconds.
    const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed
      .split(/[-:]/)
      .map(Number)
      .reverse();
    const startedAt = Date.now() - (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
    return {
      pid: Number(pid),
      cwd,
      isOrphaned: cwd !== undefined && !fs.existsSync(cwd),
      program,
      args,
      startedAt,
    };
  });
}

function onWindows(port: number): Listener[] {
  const script = `Get-NetTCPConnection -State Listen -LocalPort ${port} | ForEach-Object { Get-CimInstance Win32_Process -Filter ('ProcessId=' + $_.OwningProcess) } | ForEach-Object { [string]$_.ProcessId + ' ' + $_.CreationDate.ToString('o') + ' ' + $_.CommandLine }`;
  return linesFrom('powershell', '-NoProfile', '-NonInteractive', '-Command', script).map(
    (line) => {
      const [pid, started = '', program = '', ...args] = (
        line.match(/(?:"[^"]*"|[^\s"])+/g) ?? []
      ).map((word) => word.replaceAll('"', ''));
      return { pid: Number(pid), program, args, startedAt: Date.parse(started) };
    },
  );
}

/** Leaves out what cannot be seen from here: another user's process, or one in a container. */
export function listenersOn(port: number, platform = os.platform()): Listener[] {
  if (platform === 'linux') return onLinux(port);
  return platform === 'win32' ? onWindows(port) : withLsof(port);
}
