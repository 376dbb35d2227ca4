import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import type { Settings } from '../config/settings.js';
import type { CodeState } from '../core/code-state.js';
import type { RowFields, Verdict } from '../core/entries.js';
import {
  type Entry,
  isRealVerdict,
  isRow,
  LEDGER_VERSION,
  type Marker,
  OUTSIDE_SCENARIO,
  type Row,
  type RunStart,
} from '../core/entries.js';
import { LIMITS } from '../core/limits.js';
import { runFile } from '../core/project-paths.js';
import { type Redact, redactor, redactValues } from '../core/redact.js';
import { clipMiddle } from '../core/text.js';
import type { TopicFields } from '../core/topics.js';
import type { History } from './history/history.js';

type Stamped = 'v' | 'runId' | 'ts' | 'order';
type Unstamped<T> = T extends unknown ? Omit<T, Stamped> : never;

export type RunPlan = Omit<RunStart, Stamped | 'kind' | 'runStartedAt' | 'gitSha'>;

/**
 * A row before it has a verdict. The writer fills in what is left out; the default topic is
 * `walkthrough`.
 */
export type RowBase = Pick<
  RowFields,
  'scenarioFile' | 'scenarioTitle' | 'checkId' | 'description'
> &
  Partial<Omit<RowFields, Stamped | 'id' | 'runStartedAt' | 'source' | 'verdict' | 'by'>> &
  (TopicFields | { topic?: undefined; data?: undefined });

type Draft<By extends Row['by']> = RowBase & { verdict: Verdict; by: By };

/** A row that no judge stands behind: a program's result, or a note that nobody was asked. */
export type RowDraft = Draft<'auto' | 'smoke' | 'unanswered'>;

interface WriterOptions {
  settings: Settings;
  history: History;
  code: CodeState;
  /** Hears of each line after the first, once it is on disk. */
  onEntry?(entry: Entry): void;
}

/**
 * Fields that name or locate something. A short password that happens to occur in one must not
 * break it.
 */
export const NAME_FIELDS: ReadonlySet<string> = new Set(
  `kind command topic verdict by result outcome cause flaw choices value key words id runId runStartedAt checkId scenarioFile file role
   notReached replaces leavesOpen reuses answers corrects questionId pathHash exampleKey context code gitSha stepsHash display aria
   screenshotPath diffPath path at of renderer merged reusedVerdict reason route anchor sameAs differsFrom phase earlierPath picture plain plainAria content textFile tone event
   keys release changeId group elements`.split(/\s+/),
);

/** Cleans up after a failed write. An error here is ignored, so that the first one is reported. */
function quietly(tidy: () => void): void {
  try {
    tidy();
  } catch {
    // What is left is read as a torn line or an empty file.
  }
}

/** Appends to one new ledger file. A line is on disk when the call returns. */
export class LedgerWriter {
  readonly runStartedAt = new Date().toISOString();
  readonly runId =
    `run-${this.runStartedAt.replace(/[:.]/g, '-')}-${randomBytes(3).toString('hex')}`;
  readonly path: string;
  /** All that was written, as written. */
  readonly entries: Entry[] = [];
  private readonly descriptor: number;
  private readonly redact: Redact;
  private order: number;
  /** Where the last whole line ends. */
  private wholeBytes = 0;
  private readonly onEntry: WriterOptions['onEntry'];
  /** The code that new rows describe. Gates and tasks update it as the work tree changes. */
  code: CodeState;

  constructor(
    readonly plan: RunPlan,
    { settings, history, code, onEntry }: WriterOptions,
  ) {
    this.code = code;
    this.redact = redactor(settings.secrets);
    this.order = history.latestOrder;
    this.path = runFile(settings.paths, this.runId);
    fs.mkdirSync(settings.paths.reports, { recursive: true });
    this.descriptor = fs.openSync(this.path, 'ax');
    try {
      this.mark({
        kind: 'run-start',
        runStartedAt: this.runStartedAt,
        gitSha: this.code.gitSha,
        ...plan,
      });
    } catch (error) {
      this.close();
      quietly(() => fs.rmSync(this.path));
      throw error;
    }
    this.onEntry = onEntry;
  }

  mark(marker: Unstamped<Marker>): Marker {
    const { kind, ...fields } = this.redacted(marker);
    return this.append({ kind, ...this.stamp(), ...fields } as Marker);
  }

  record(draft: RowDraft): Row {
    return this.writeRow(draft);
  }

  /** A judge's verdict, or the reuse of one. Only verdicts/judge.ts calls this. */
  recordJudgement(draft: Draft<'person' | 'agent' | 'reuse'>): Row {
    return this.writeRow(draft);
  }

  private writeRow(draft: Draft<Row['by']>): Row {
    const given = Object.fromEntries(
      Object.entries(this.redacted(draft)).filter(([, value]) => value !== undefined),
    ) as typeof draft;
    return this.append({
      ...this.stamp(),
      id: `${this.runId}#${this.entries.length + 1}`,
      runStartedAt: this.runStartedAt,
      gitSha: this.code.gitSha,
      topic: 'walkthrough',
      stepText: given.description,
      pathHash: '',
      acItemId: null,
      source: draft.verdict.startsWith('auto:') ? 'auto' : 'human',
      screenshotPath: null,
      durationMs: 0,
      role: 'unknown',
      costUsd: null,
      reviewer: null,
      ...OUTSIDE_SCENARIO,
      code: this.code.fingerprint,
      evidence: null,
      ...given,
      notes: given.notes ? clipMiddle(given.notes, LIMITS.outputEdgeBytes) : null,
    } as Row);
  }

  /** Makes later lines sort after what another writer has added meanwhile. */
  catchUp(order: number): void {
    this.order = Math.max(this.order, order);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private redacted<T extends object>(fields: T): T {
    const key = 'scenario' in fields ? { scenario: fields.scenario } : {};
    return { ...redactValues(fields, this.redact, NAME_FIELDS), ...key };
  }

  private stamp() {
    this.order = Math.max(Date.now(), Math.floor(this.order) + 1);
    return {
      runId: this.runId,
      v: LEDGER_VERSION,
      ts: new Date().toISOString(),
      order: this.order,
    };
  }

  private append<T extends Entry>(entry: T): T {
    try {
      this.writeLine(entry);
      // A verdict costs a person's time, so it must also survive a power cut.
      if (isRow(entry) && isRealVerdict(entry)) fs.fdatasyncSync(this.descriptor);
    } catch (error) {
      throw Object.assign(error as Error, { path: this.path });
    }
    this.entries.push(entry);
    this.onEntry?.(entry);
    return entry;
  }

  /**
   * A full disk takes part of a line, and a torn line casts doubt on every earlier pass of the
   * run's files. So the part is taken back, unless the line is an I, which deserves that doubt.
   */
  private writeLine(entry: Entry): void {
    const { size } = fs.fstatSync(this.descriptor);
    // A line must not join a torn one.
    const line = `${size > this.wholeBytes ? '\n' : ''}${JSON.stringify(entry)}\n`;
    try {
      fs.appendFileSync(this.descriptor, line);
    } catch (error) {
      // By path, because Windows cannot shorten a file through a descriptor that appends.
      if (!isRow(entry) || entry.verdict !== 'human:I')
        quietly(() => fs.truncateSync(this.path, size));
      throw error;
    }
    this.wholeBytes = size + Buffer.byteLength(line);
  }
}
