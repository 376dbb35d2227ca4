import { readGateConfig } from '../../config/gate-config.js';
import type { Run } from '../../run/run.js';
import { Changes } from '../../system/changes.js';
import { writeJson } from '../../system/files.js';
import { readCodeState } from '../../system/fingerprint.js';
import { tryGit } from '../../system/git.js';
import type { ChangeUnderReview } from './change-under-review.js';
import { PHASES, type Phase, type Subject } from './phases.js';
import { carriedTo, type Hashes, readHashes } from './reach.js';
import { recordFile, recordOf } from './records.js';
import { rowOf, rowsOfTask } from './rows.js';
import { type CritiqueRow, isCritiqueRow } from './skips.js';
import { type CritiqueStatus, critiqueStatus } from './status.js';

interface CritiqueOptions {
  /** Runs the project's tests. Undefined when they did not run to their end. */
  runTests(): Promise<{ passed: boolean; output: string } | undefined>;
  /** What the work is compared with. Default: `gates.base`. */
  base?: string;
}

/** One task's critique within a run that has begun. */
export class Critique {
  private hashed: { code: string; hashes: Hashes } | undefined;
  private gathered: { code: string; evidence: ChangeUnderReview | undefined } | undefined;

  constructor(
    readonly run: Run,
    readonly subject: Subject,
    private readonly options: CritiqueOptions,
  ) {}

  get code(): string {
    return this.run.ledger.code.fingerprint;
  }

  get rows(): CritiqueRow[] {
    return carriedTo(this.code, () => this.hashes, rowsOfTask(this.run.history, this.subject));
  }

  get hashes(): Hashes {
    if (this.hashed?.code !== this.code)
      this.hashed = { code: this.code, hashes: readHashes(this.run.settings.paths.root) };
    return this.hashed.hashes;
  }

  get standing(): CritiqueStatus {
    return critiqueStatus(this.run.history, this.subject, this.code, () => this.hashes);
  }

  /** Looks at the work tree again, and tells whether the code has changed. */
  followCode(): boolean {
    const before = this.code;
    this.run.ledger.code = readCodeState(this.run.settings.paths.root);
    return this.code !== before;
  }

  /** Undefined when there is no change to review. */
  async evidence(): Promise<ChangeUnderReview | undefined> {
    if (this.gathered?.code !== this.code) {
      const { gatherChange } = await import('./change-under-review.js');
      const changes = this.findChanges();
      this.gathered = {
        code: this.code,
        evidence: changes && (await gatherChange(this.run, changes, this.hashes)),
      };
    }
    return this.gathered.evidence;
  }

  /** Runs the tests and records what they came to. */
  async test(): Promise<void> {
    const result = await this.options.runTests();
    this.followCode();
    if (!result) return;
    this.run.ledger.record({
      ...rowOf(this.subject, 'post-test', 'tests'),
      description: 'The tests pass on this code',
      verdict: result.passed ? 'auto:pass' : 'auto:fail',
      by: 'auto',
      notes: result.output,
    });
  }

  /**
   * Notes in the ledger each phase that has newly passed, and writes the record files from the
   * ledger.
   */
  save(): void {
    const { run, subject, standing, code, rows } = this;
    for (const phase of PHASES) {
      const own = rows.filter((row) => row.data.phase === phase);
      if (own.length === 0) continue;
      const last = own.findLast((row) => !isCritiqueRow(row, 'tests'));
      if (standing[phase].status === 'passed' && !(last && isCritiqueRow(last, 'passed')))
        this.recordPass(phase);
      writeJson(
        recordFile(run.settings.paths.reports, subject.taskId, phase),
        recordOf(subject, standing[phase], code),
      );
    }
  }

  private recordPass(phase: Phase): void {
    this.run.ledger.record({
      ...rowOf(this.subject, phase, 'passed'),
      description: `Every item of ${phase} is answered, with no issue`,
      verdict: 'auto:pass',
      by: 'auto',
    });
  }

  /**
   * Work that is committed on the main branch is compared with where its critique began, else with
   * the commit before.
   */
  private findChanges(): Changes | undefined {
    const { root } = this.run.settings.paths;
    const base = this.options.base ?? readGateConfig(root).gates.base;
    const changes = new Changes(root, { base });
    if (changes.files.length > 0) return changes;
    const earlier = [
      this.rows.findLast((row) => row.data.at)?.data.at,
      base ? undefined : 'HEAD~1',
    ];
    for (const candidate of earlier) {
      if (
        typeof candidate !== 'string' ||
        !tryGit(root, ['rev-parse', '--verify', '--quiet', `${candidate}^{tree}`])
      )
        continue;
      const committed = new Changes(root, { base: candidate });
      if (committed.files.length > 0) return committed;
    }
    return undefined;
  }
}
