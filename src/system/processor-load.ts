import os from 'node:os';

function processorTimes(): { idle: number; all: number } {
  const times = os.cpus().map((core) => core.times);
  return {
    idle: times.reduce((sum, { idle }) => sum + idle, 0),
    all: times.flatMap(Object.values).reduce((sum, ms) => sum + ms, 0),
  };
}

/**
 * The returned function gives the share of the machine's processor time that went unused since it
 * was last called.
 */
export function idleShareMeter(): () => number {
  let last = processorTimes();
  return () => {
    const [before, now] = [last, processorTimes()];
    last = now;
    return (now.idle - before.idle) / Math.max(1, now.all - before.all);
  };
}
