import type { RunStart } from '../core/entries.js';

export interface FoundRun {
  file: string;
  start: RunStart;
}

/** A folder that was named for a merge, with its runs, newest first. */
export interface Source {
  name: string;
  runs: FoundRun[];
  /** The runs that could not start there: a shard's number, or undefined for a whole run. */
  unstarted?: (number | undefined)[];
}

function newestFirst(a: FoundRun, b: FoundRun): number {
  return b.start.order - a.start.order || (a.file < b.file ? 1 : -1);
}

/** Why a run cannot be part of the same whole as the newest one. */
function mismatch(run: RunStart, newest: RunStart): string | undefined {
  if (run.gitSha !== newest.gitSha)
    return `is of commit ${run.gitSha.slice(0, 8)}, not ${newest.gitSha.slice(0, 8)}`;
  if (run.shard?.total !== newest.shard?.total) return 'was split another way';
  return run.shard?.of === newest.shard?.of ? undefined : 'chose from other scenarios';
}

interface Chosen {
  runs: FoundRun[];
  /** Whatever keeps the whole from being complete. */
  gaps: string[];
}

/** Each folder's latest run, or for a sharded run the latest of each shard. */
function chooseAmong(sources: readonly Source[]): Chosen {
  const latest = sources.flatMap((source) => source.runs.slice(0, 1)).sort(newestFirst);
  const [newest] = latest;
  if (!newest) return { runs: [], gaps: [] };
  const fits = (run: FoundRun) => !mismatch(run.start, newest.start);
  const gaps = sources.flatMap(({ name, runs: [run] }) => {
    return !run || fits(run)
      ? []
      : `The latest run in ${name} ${mismatch(run.start, newest.start)}, and was left out.`;
  });
  const total = newest.start.shard?.total;
  if (!total)
    return { runs: [...new Map(latest.filter(fits).map((run) => [run.file, run])).values()], gaps };

  const shards = new Map<number | undefined, FoundRun>();
  for (const run of sources
    .flatMap((source) => source.runs)
    .filter(fits)
    .sort(newestFirst)
    .reverse())
    shards.set(run.start.shard?.index, run);
  const indexes = Array.from({ length: total }, (_, at) => at + 1);
  const missing = indexes.filter((index) => !shards.has(index));
  if (missing.length === 1) gaps.unshift(`Shard ${missing[0]} of ${total} is missing.`);
  if (missing.length > 1)
    gaps.unshift(
      `Shards ${new Intl.ListFormat('en').format(missing.map(String))} of ${total} are missing.`,
    );
  return { runs: indexes.flatMap((index) => shards.get(index) ?? []), gaps };
}

/** The runs that make up one whole. Each runner, and each Playwright config, has its own. */
export function chooseRuns(sources: readonly Source[]): Chosen {
  const suiteOf = ({ start }: FoundRun) => start.playwright?.config;
  const suites = [...new Set(sources.flatMap(({ runs }) => runs.map(suiteOf)))];
  const parts = suites.map((suite) => {
    const { runs, gaps } = chooseAmong(
      sources.map(({ name, runs }) => ({
        name,
        runs: runs.filter((run) => suiteOf(run) === suite),
      })),
    );
    const label = suites.length > 1 ? `${suite ?? 'Walkthroughs'}: ` : '';
    return { runs, gaps: gaps.map((gap) => label + gap) };
  });
  const runs = parts.flatMap((part) => part.runs);
  if (runs.length === 0) return { runs, gaps: [] };
  const mostShards = Math.max(...runs.map(({ start }) => start.shard?.total ?? Infinity));
  const ofFolders = sources.flatMap(({ name, runs, unstarted = [] }) => [
    ...(runs.length === 0 ? [`${name} holds no run.`] : []),
    ...unstarted
      .filter((shard) => !shard || shard <= mostShards)
      .map(
        (shard) =>
          `The latest run ${shard ? `of shard ${shard} ` : ''}in ${name} could not start. Run it again there.`,
      ),
  ]);
  const ofCommits =
    new Set(runs.map(({ start }) => start.gitSha)).size > 1
      ? ['The walkthroughs and the Playwright tests last ran on different commits.']
      : [];
  return { runs, gaps: [...parts.flatMap((part) => part.gaps), ...ofFolders, ...ofCommits] };
}
