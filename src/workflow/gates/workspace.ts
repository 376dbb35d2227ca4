import path from 'node:path';
import { type GateConfig, readGateConfig } from '../../config/gate-config.js';
import { workTreeRoot } from '../../config/project-dir.js';
import type { Settings } from '../../config/settings.js';
import { EXIT } from '../../core/exit-codes.js';
import type { Env } from '../../core/host.js';
import { redactor } from '../../core/redact.js';
import type { History } from '../../ledger/history/history.js';
import { withLiveRun } from '../../run/live-run.js';
import type { Run } from '../../run/run.js';
import { Changes } from '../../system/changes.js';
import { readCodeState } from '../../system/fingerprint.js';
import { type Command, type CommandResult, execute, nameOf, type Shell } from './command.js';

/**
 * Holds the project folder while a gate's command runs, so that `done` cannot start itself without
 * end.
 */
export const IN_GATE_VARIABLE = 'CABINET_VERIFY_GATE_OF';

interface Options {
  env: Env;
  signal: AbortSignal;
  run?: Run;
  /** What the work is compared with. Default: `gates.base`. */
  base?: string;
}

const resultsByRun = new WeakMap<Run, Map<string, CommandResult>>();

/**
 * The work tree under check: its settings, what changed in it, and the commands that have run on
 * it.
 */
export class Workspace {
  readonly projectDir: string;
  /** The repository root. */
  readonly root: string;
  readonly config: GateConfig;
  readonly shell: Shell;
  /** Told of each command that really starts. */
  onCommand?: (name: string) => void;
  private readonly results: Map<string, CommandResult>;
  private readonly spent = new Set<string>();
  private changed: { fingerprint: string; changes: Changes } | undefined;

  constructor(
    readonly settings: Settings,
    private readonly options: Options,
  ) {
    const { env, signal, run } = options;
    this.projectDir = settings.paths.root;
    this.root = workTreeRoot(this.projectDir);
    this.config = readGateConfig(this.projectDir);
    this.shell = {
      root: this.root,
      env: { ...env, [IN_GATE_VARIABLE]: this.projectDir },
      timeoutMs: this.config.gates.timeoutMs,
      redact: redactor(settings.secrets),
      signal,
      isAsking:
        run && (async () => Boolean(await withLiveRun(settings, (call) => call('question')))),
    };
    this.results = (run && resultsByRun.get(run)) ?? new Map();
    if (run) resultsByRun.set(run, this.results);
  }

  static of(run: Run, base?: string): Workspace {
    return new Workspace(run.settings, { env: run.childEnv, signal: run.stopped, run, base });
  }

  /** Where a file that a user names may be: the repository root, then the project folder. */
  get homes(): string[] {
    return [...new Set([this.root, this.projectDir])];
  }

  /** Undefined outside a run. */
  get activeRun(): Run | undefined {
    return this.options.run;
  }

  get history(): History | undefined {
    return this.activeRun?.history;
  }

  get fingerprint(): string {
    return (this.options.run?.ledger.code ?? readCodeState(this.projectDir)).fingerprint;
  }

  get changes(): Changes {
    const { fingerprint } = this;
    if (this.changed?.fingerprint !== fingerprint) {
      const base = this.options.base ?? this.config.gates.base;
      this.changed = { fingerprint, changes: new Changes(this.projectDir, { base }) };
    }
    return this.changed.changes;
  }

  /** A command runs once for each code fingerprint in a run. */
  async run(command: Command): Promise<CommandResult> {
    const key = JSON.stringify([
      this.fingerprint,
      command.line,
      path.resolve(command.cwd ?? this.root),
      command.env,
    ]);
    const known = this.results.get(key);
    if (known) return { ...known, durationMs: undefined };
    const name = this.shell.redact(nameOf(command));
    this.onCommand?.(name);
    const { run } = this.options;
    const startedAfter = run?.history.latestOrder ?? 0;
    const finding = await execute(command, this.shell);
    run?.refresh();
    // From a walkthrough that the command started, this exit code means a missing answer, and no
    // failure.
    const walked = [...(run?.history.runs.values() ?? [])].some(
      ({ start }) => start.command === 'run' && start.order > startedAfter,
    );
    if (walked && finding.exitCode === EXIT.incomplete)
      return { ...finding, status: 'unanswered', detail: `\`${name}\` is incomplete` };
    this.results.set(key, finding);
    return finding;
  }

  /**
   * Runs what is meant to mend things, and says how it went. Undefined if the fix of this name has
   * had its one try.
   */
  async fix(
    name: string,
    how: Command | (() => Promise<string>),
  ): Promise<{ detail: string; changedCode: boolean } | undefined> {
    if (this.spent.has(name)) return undefined;
    this.spent.add(name);
    const before = this.fingerprint;
    const detail = typeof how === 'function' ? await how() : (await this.run(how)).detail;
    this.options.run?.refresh();
    return { detail, changedCode: this.fingerprint !== before };
  }

  /** For when something outside the fingerprint, such as an installed package, may have changed. */
  forgetFailures(): void {
    for (const [key, finding] of this.results)
      if (finding.status === 'fail') this.results.delete(key);
  }
}
