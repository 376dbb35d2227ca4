import {
  type Entry,
  isRealVerdict,
  isRow,
  type Listing,
  type Row,
  type RowOf,
  type RunStart,
} from '../../core/entries.js';
import { systemOf } from '../../core/evidence.js';
import { OUTPUTS, SUPERSEDED_ENDING } from '../../core/project-paths.js';
import type { Topic } from '../../core/topics.js';
import { isFrom02 } from '../format-0.2.js';
import { byOrder } from '../order.js';
import type { Damage, LedgerFile } from '../reader.js';
import { AttemptIndex } from './attempts.js';
import { DeferredIndex } from './deferred.js';
import { type Sighting, sightingIn } from './sightings.js';
import { VerdictIndex } from './verdicts.js';

/** Gives a line the names that its scenario has today. */
export type Rename = <T extends Pick<Row, 'scenarioFile' | 'scenario'>>(entry: T) => T;

/**
 * The ledger, folded down to what decides anything today. Files can be added in any order. Its
 * fields and those of its three indexes are plain data, because the index file stores them as they
 * are.
 */
export class History {
  verdicts = new VerdictIndex();
  attempts = new AttemptIndex();
  deferred = new DeferredIndex();
  damage: Damage[] = [];
  latestOrder = 0;
  /** How every run began, less its list of scenarios. */
  readonly runs = new Map<string, { start: RunStart }>();
  /** By config file: the latest list of the tests that it has. */
  readonly listings = new Map<string, Listing>();
  /** The ids of the rows that signoffs/ holds, as it is checked out now. */
  readonly signedOff = new Set<string>();
  /** The keys of scenarios that no walkthrough has any more. Their questions are no longer open. */
  readonly goneScenarios = new Set<string>();
  /** The ids of the deferred rows that the latest merge brought in. */
  readonly mergedQuestions = new Set<string>();
  /** By run id: a failure that belongs to none of that run's scenarios, as of an AfterAll hook. */
  readonly failuresOutside = new Map<string, Row>();
  private readonly otherTopics = new Map<string, Row>();

  /** Gives its methods back to a history that was stored as data. */
  static restore(stored: History): History {
    const history = new History();
    return Object.assign(history, stored, {
      verdicts: Object.assign(history.verdicts, stored.verdicts),
      attempts: Object.assign(history.attempts, stored.attempts),
      deferred: Object.assign(history.deferred, stored.deferred),
    });
  }

  /** A file that has grown can be added again. */
  addFile(file: string, { entries, damage }: LedgerFile): void {
    this.damage = this.damage.filter((line) => line.file !== file);
    for (const entry of entries) this.add(entry);
    if (file.startsWith(`${OUTPUTS.signoffs}/`) && !file.endsWith(SUPERSEDED_ENDING))
      for (const row of entries.filter(isRow)) this.signedOff.add(row.id);
    for (const line of damage) {
      this.damage.push(line);
      this.latestOrder = Math.max(this.latestOrder, line.order);
    }
  }

  add(entry: Entry): void {
    this.latestOrder = Math.max(this.latestOrder, entry.order);
    if (isRow(entry)) this.addRow(entry);
    else if (entry.kind === 'run-start')
      this.runs.set(entry.runId, { start: { ...entry, scenarios: undefined } });
    else if (entry.kind === 'listing') this.addListing(entry);
    else if (entry.kind === 'scenario-start') this.attempts.addStart(entry);
    else if (entry.kind === 'scenario-end') this.attempts.addEnd(entry);
  }

  /** Deferred rows that no later run has overtaken or withdrawn, answered or not. Oldest first. */
  deferredQuestions(): Row[] {
    const withdrawals = [...this.otherTopics.values()].filter((row) => row.policy?.withdraws);
    const isWithdrawn = ({ order, scenarioFile, context }: Row) =>
      withdrawals.some(
        (later) =>
          later.order > order && later.scenarioFile === scenarioFile && later.context === context,
      );
    return this.deferred
      .current(this.attempts)
      .filter((row) => !isWithdrawn(row) && !this.goneScenarios.has(row.scenario))
      .sort(byOrder);
  }

  /** Those of them that nobody has answered. */
  openQuestions(): Row[] {
    return this.deferredQuestions().filter(({ id }) => !this.verdicts.isAnswered(id));
  }

  /** False if no question can be open, whatever has been renamed since it was asked. */
  mayHaveOpenQuestions(): boolean {
    // A merge can reopen a question that a later one has replaced.
    return this.hasMerged() || this.deferred.all().some(({ id }) => !this.verdicts.isAnswered(id));
  }

  /** Whether `report merge` has brought in another folder's runs. */
  hasMerged(): boolean {
    return [...this.runs.values()].some(({ start }) => start.merged);
  }

  /** Every row that holds a verdict or a deferred question. */
  judgedRows(): Row[] {
    return [...this.verdicts.all(), ...this.deferred.all()];
  }

  /** Every row of a topic other than `walkthrough`, oldest first. */
  rowsOf<T extends Topic>(topic: T): RowOf<T>[] {
    return [...this.otherTopics.values()]
      .filter((row): row is RowOf<T> => row.topic === topic)
      .sort(byOrder);
  }

  /**
   * Builds the indexes again under today's names, after scenarios have been renamed or moved. No
   * file changes.
   */
  rename(rename: Rename): void {
    const { verdicts, attempts, deferred } = this;
    this.verdicts = new VerdictIndex();
    this.attempts = new AttemptIndex();
    this.deferred = new DeferredIndex();
    const judged = verdicts.all();
    const ofAttempts = attempts
      .all()
      .flatMap(({ start, rows, end }) => [start ?? [], rows, end ?? []].flat());
    for (const entry of [...ofAttempts, ...deferred.all(), ...judged]) this.add(rename(entry));
    for (const { sightings } of verdicts.allChecks())
      for (const onCode of sightings.values())
        for (const seen of onCode.values()) this.addSighting(rename(seen));
    // A line that may have been an issue on a file casts the same doubt under that file's new name.
    for (const damage of this.damage) {
      const covered = judged.filter((row) => damage.covers?.includes(row.scenarioFile));
      damage.covers &&= [
        ...new Set([...damage.covers, ...covered.map((row) => rename(row).scenarioFile)]),
      ];
    }
  }

  private addRow(row: Row): void {
    if (row.topic !== 'walkthrough') this.otherTopics.set(row.id, row);
    else {
      this.attempts.addRow(row);
      if (!row.scenario && row.verdict === 'auto:fail' && !isFrom02(row))
        this.failuresOutside.set(row.runId, row);
    }
    if (row.open) this.deferred.add(row);
    const seen = sightingIn(row);
    if (seen) this.addSighting(seen);
    if (!isRealVerdict(row)) return;
    this.verdicts.add(row);
    if (!row.answers && !isFrom02(row)) this.deferred.settle(row, systemOf(row));
  }

  private addListing(listing: Listing): void {
    if ((this.listings.get(listing.config)?.order ?? 0) < listing.order)
      this.listings.set(listing.config, listing);
  }

  private addSighting(seen: Sighting): void {
    this.verdicts.addSighting(seen);
    if (!seen.evidence) this.deferred.settle(seen, seen.system);
  }
}
