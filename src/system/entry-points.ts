// The source files that something loads by path. scripts/bundle.ts builds each to the same path
// under dist/.

/** For Node: the package's exports, and what processes, threads and Cucumber load. */
export const NODE_ENTRIES = [
  'index',
  'register',
  'api/tasks/index',
  'cli/main',
  'cli/replay',
  'cli/standby',
  'cli/compare-side',
  'runner/support-entry',
  'runner/pickle-plugin',
  'runner/silent-formatter',
  'runner/formats/replay-formatter',
  'runner/ts-node-hooks',
  'runner/watchdog-thread',
  'verdicts/comparer-thread',
] as const;

/** Scripts that go into a page as text: the app's pages, and an exported review file. */
export const PAGE_ENTRIES = [
  'browser/capture/in-page/main',
  'browser/naming/in-page/main',
  'record/in-page/main',
  'review/export/page/main',
] as const;

export const REVIEW_PAGE_ENTRY = 'review/page/main';

export type Entry =
  (typeof NODE_ENTRIES)[number] | (typeof PAGE_ENTRIES)[number] | typeof REVIEW_PAGE_ENTRY;
