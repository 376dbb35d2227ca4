import fs from 'node:fs';

const SAMPLE_EVERY_MS = 400;

function read(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    // The process has ended, or this is not Linux.
    return '';
  }
}

function treeOf(root: number): number[] {
  const all = fs.existsSync('/proc/self')
    ? fs.readdirSync('/proc').map(Number).filter(Boolean)
    : [];
  const parents = new Map(
    all.map((pid) => [pid, Number(/\) \S (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1])]),
  );
  const isBelow = (pid: number | undefined): boolean =>
    pid === root || (!!pid && isBelow(parents.get(pid)));
  return all.filter(isBelow);
}

/**
 * Samples the memory of a process and all below it, on Linux. Shared pages count once (PSS). `stop`
 * gives the peak in MiB.
 */
export function watchTreeMemory(): { follow(pid: number): void; stop(): number } {
  let [root, peakKib] = [0, 0];
  const sizeOf = (pid: number) =>
    Number(/^Pss: +(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0);
  const timer = setInterval(() => {
    peakKib = Math.max(
      peakKib,
      treeOf(root).reduce((sum, pid) => sum + sizeOf(pid), 0),
    );
  }, SAMPLE_EVERY_MS);
  return {
    follow(pid) {
      root = pid;
    },
    stop() {
      clearInterval(timer);
      return Math.round(peakKib / 1024);
    },
  };
}
