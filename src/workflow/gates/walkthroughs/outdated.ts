// The code fingerprint leaves out what git ignores, yet an app reads its env files and may serve
// its build.
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { type Entry, isRow, type Row } from '../../../core/entries.js';
import { isInside, OUTPUTS } from '../../../core/project-paths.js';
import { readLedgerFile } from '../../../ledger/reader.js';
import { foldersUpFrom, wordsBehind } from '../../../run/app-env.js';
import type { Run } from '../../../run/run.js';
import { portOf } from '../../../run/server-owner.js';
import { statIfPresent } from '../../../system/files.js';
import { gitRecords } from '../../../system/git.js';
import { listenersOn } from '../../../system/listeners.js';
import type { Workspace } from '../workspace.js';

const ENV_FILE = /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|\.dev\.vars)$/;
const PACKAGES = /(?:^|\/)(?:node_modules|\.?venv|vendor)\/$/;
/** These compile the source as they serve it, unless they are told to serve a build. */
const DEV_SERVER =
  /\b(?:vite|parcel|webpack-dev-server|(?:next|nux[it]|astro|react-router) dev|(?:ng|webpack) serve)\b/;
const SERVES_A_BUILD = /\b(?:preview|start|dist)\b/;
const MOST_RUNS_READ = 20;

const isBuild = (entry: Entry): entry is Row =>
  isRow(entry) && entry.topic === 'gate' && entry.checkId === 'build';

/** Tells the results on today's code that are about another app all the same. */
export class Outdated {
  /** What has run since then ran on the app as it now is. */
  private readonly since: number;
  private readonly builtOn = new Map<number, string | undefined>();
  private listed: string[] | undefined;
  private servedBuild: boolean | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly run: Run,
  ) {
    this.since = run.history.latestOrder;
  }

  /** `start` is that of the run which gave the result. */
  has(start: { order: number; ts: string }): boolean {
    if (start.order > this.since) return false;
    const envFiles = this.ignored.filter((file) => ENV_FILE.test(file));
    return (
      envFiles.some((file) => this.isWrittenSince(file, start.ts)) ||
      this.sawOlderBuild(start.order)
    );
  }

  /** Relative to the repository root. A folder ends in a slash. */
  private get ignored(): string[] {
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    this.listed ??= gitRecords(this.workspace.root, args);
    return this.listed;
  }

  private isWrittenSince(file: string, time: string): boolean {
    return (statIfPresent(path.join(this.workspace.root, file))?.mtimeMs ?? 0) > Date.parse(time);
  }

  private sawOlderBuild(order: number): boolean {
    const { ledger } = this.run;
    if (
      !ledger.entries.some(isBuild) ||
      this.codeLastBuiltBefore(order) === ledger.code.fingerprint
    )
      return false;
    this.servedBuild ??= !this.isDevServer() && this.hasBuildOutput();
    return this.servedBuild;
  }

  private codeLastBuiltBefore(order: number): string | undefined {
    if (this.builtOn.has(order)) return this.builtOn.get(order);
    const starts = [...this.run.history.runs.values()]
      .map(({ start }) => start)
      .filter((start) => ['done', 'tasks'].includes(start.command) && start.order < order)
      .sort((a, b) => b.order - a.order);
    let build: Row | undefined;
    for (const { runId } of starts.slice(0, MOST_RUNS_READ))
      build ??= readLedgerFile(this.workspace.projectDir, `${OUTPUTS.reports}/${runId}.jsonl`)
        .entries.filter(isBuild)
        .findLast((row) => row.order < order);
    this.builtOn.set(order, build?.verdict === 'auto:pass' ? build.code : undefined);
    return this.builtOn.get(order);
  }

  private isDevServer(): boolean {
    const { baseUrl, config, paths } = this.run.settings;
    if (!config.webServer || !baseUrl) return false;
    const command = wordsBehind(foldersUpFrom(paths.root), config.webServer.command).join(' ');
    const running = listenersOn(portOf(baseUrl)).map(({ args }) => args.join(' '));
    const isOne = (line: string) => DEV_SERVER.test(line) && !SERVES_A_BUILD.test(line);
    return [command, ...running].every(isOne);
  }

  /** A build that only checks, as `tsc --noEmit` does, leaves nothing to serve. */
  private hasBuildOutput(): boolean {
    const { root, projectDir } = this.workspace;
    const ours = Object.values(OUTPUTS).map((name) => path.join(projectDir, name));
    const isOurs = (file: string) => ours.some((place) => isInside(place, path.join(root, file)));
    const filesIn = (folder: string) =>
      globSync('**', { cwd: path.join(root, folder), dot: true, ignore: '**/node_modules/**' }).map(
        (file) => folder + file,
      );
    // A first build makes folders that were not there when the list was read.
    this.listed = undefined;
    return this.ignored
      .filter((entry) => !PACKAGES.test(entry) && !entry.endsWith('.log') && !isOurs(entry))
      .some((entry) =>
        (entry.endsWith('/') ? filesIn(entry) : [entry]).some((file) =>
          this.isWrittenSince(file, this.run.ledger.runStartedAt),
        ),
      );
  }
}
