import { displayOf } from '../config/settings.js';
import type { Row } from '../core/entries.js';
import { type Scenario, type Step, splitCheckId } from '../core/scenario.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { identityOf } from '../verdicts/identity.js';
import type { VerdictRequest } from '../verdicts/request.js';
import type { Run } from './run.js';
import { resultOf } from './summarize.js';

/** One attempt at a scenario, from its `scenario-start` line to its `scenario-end` line. */
export class Attempt {
  readonly rows: Row[] = [];
  private readonly began = performance.now();
  private readonly planned: Step[];
  private hasFinalFailure = false;
  private readonly ending = new AbortController();

  constructor(
    private readonly run: Run,
    readonly scenario: Scenario,
    readonly siblings: readonly Scenario[],
    readonly number: number,
  ) {
    this.planned = plannedChecks(run.settings.paths.root, scenario);
    const { stepsHash, isCoded, line, role, variant } = scenario;
    run.ledger.mark({
      kind: 'scenario-start',
      ...this.names(),
      stepsHash,
      code: run.ledger.code.fingerprint,
      display: displayOf(run.settings),
      coded: isCoded && { line, role, variant },
    });
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  /** Another attempt could hide a reported issue, or an error that came after an attempt's end. */
  get barsRetry(): boolean {
    return this.hasFinalFailure || this.rows.some((row) => row.verdict === 'human:I');
  }

  /**
   * Records an error of work that a step started and did not await. It takes back the pass of that
   * step's last check.
   */
  failAt(index: number, notes: string, { onlyIfPassed = false, isFinal = false }): void {
    const at = this.rowAt(index);
    const last = this.rows.findLast((row) => row.line === at.line && row.pathHash === at.pathHash);
    const pass = last?.verdict === 'auto:pass' ? last : undefined;
    this.hasFinalFailure ||= isFinal;
    if ((onlyIfPassed && !pass) || last?.verdict === 'auto:fail') return;
    const check = pass && {
      checkId: pass.checkId,
      description: pass.description,
      corrects: pass.id,
    };
    this.rows.push(
      this.run.ledger.record({ ...at, ...check, verdict: 'auto:fail', by: 'auto', notes }),
    );
  }

  /** The fields that place a row at a step, or in a hook. */
  rowAt(index: number): VerdictRequest['row'] {
    const { scenario } = this;
    const hook = {
      keyword: '',
      text: 'a Before or After hook',
      line: scenario.line,
      checkId: 'hook',
      pathHash: '',
      background: '',
    };
    const step: Step = scenario.steps[index] ?? hook;
    return {
      ...this.names(),
      ...identityOf(scenario, step, displayOf(this.run.settings)),
      description: `${step.keyword} ${step.text}`.trim(),
      role: scenario.role,
      line: step.line,
    };
  }

  /** `stepsRun` counts the steps that passed; it is -1 when the worker never said. */
  end(stepsRun: number): void {
    this.ending.abort('Its scenario has ended.');
    const { run, rows, scenario } = this;
    this.recordOwnChecks(stepsRun);
    const recorded = new Set(rows.map((row) => `${row.line} ${row.checkId}`));
    const notReached = this.planned.filter(
      (check) => !recorded.has(`${check.line} ${check.checkId}`),
    );
    const ranToEnd = stepsRun === scenario.steps.length && stepsRun > 0 && notReached.length === 0;
    const { smokePasses = false } = run.ledger.plan;
    // A scenario that skips itself before doing anything is taken out of the run, as by a tag.
    const isSkipped = stepsRun === 0 && rows.length === 0 && !run.stopReason;
    run.ledger.mark({
      kind: 'scenario-end',
      ...this.names(),
      result: isSkipped ? 'skipped' : resultOf(rows, { ranToEnd, smokePasses }),
      ranToEnd,
      notReached: notReached.map((check) => check.checkId),
      durationMs: Math.round(performance.now() - this.began),
    });
  }

  /**
   * A project may define a step that reads like one of our checks. It passes by returning, but that
   * answers no question.
   */
  private recordOwnChecks(stepsRun: number): void {
    for (const [index, step] of this.scenario.steps.slice(0, Math.max(stepsRun, 0)).entries()) {
      const { check, line, checkId } = step;
      if (
        !check ||
        check.kind === 'checklist' ||
        this.rows.some((row) => row.line === line && row.checkId === checkId)
      )
        continue;
      const row = { ...this.rowAt(index), description: splitCheckId(check.argument).description };
      const notes =
        "Not asked: the project's own definition of this step returned without calling askHumanVerdict.";
      this.rows.push(
        this.run.ledger.record(
          check.kind === 'auto'
            ? { ...row, verdict: 'auto:pass', by: 'auto' }
            : { ...row, verdict: 'human:S', by: 'unanswered', notes },
        ),
      );
    }
  }

  private names() {
    const { key, file, name } = this.scenario;
    return { scenario: key, attempt: this.number, scenarioFile: file, scenarioTitle: name };
  }
}
