import { execFileSync } from 'node:child_process';
import { until } from './command.js';

function living() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/.exec(line))
    .filter((match) => match && !match[3].startsWith('Z'))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

/** Everything that a process has started, directly or not. */
export function descendantsOf(pid, all = living()) {
  return all
    .filter((child) => child.parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export const isBrowser = ({ command }) =>
  command.includes('--remote-debugging-pipe') && !command.includes('--type=');
export const isWorker = ({ command }) => command.includes('run_worker');

export function allGone(processes) {
  const left = () =>
    living().filter(({ pid, command }) =>
      processes.some((known) => known.pid === pid && known.command === command),
    );
  return until(
    () => left().length === 0,
    () => `these to end: ${JSON.stringify(left())}`,
  );
}
