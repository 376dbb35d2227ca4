import path from 'node:path';
import { statIfPresent } from '../../system/files.js';
import { readCodeState } from '../../system/fingerprint.js';
import { askAbout } from './ask.js';
import {
  type Check,
  type CheckResult,
  fail,
  fullText,
  type GateResult,
  type Referral,
} from './check.js';
import { type GateContext, rowOf } from './context.js';

export interface Listener {
  /** A check is about to run, or to ask. */
  begin(check: Check, asks: boolean): void;
  result(result: CheckResult): void;
  /** The code changed while this check ran, so all begin again. */
  restart(check: Check): void;
}

/** Each fix takes a round, and so does each edit that a judge makes while a question is open. */
const MOST_ROUNDS = 10;

type Round = { results: CheckResult[]; changedBy?: Check };

function resultOf({ stage, name, label, required }: Check, finding: GateResult): CheckResult {
  const { detail, output, warnings, durationMs, byAgent, relayed, toAnswer, waitsOn, verdicts } =
    finding;
  const status = finding.status === 'fail' && !required ? 'warn' : finding.status;
  const judged = { byAgent, relayed, verdicts, toAnswer, waitsOn };
  return { stage, name, label, required, status, detail, output, warnings, durationMs, ...judged };
}

function record(context: GateContext, check: Check, finding: GateResult): void {
  if (finding.status !== 'pass' && finding.status !== 'fail') return;
  context.run.ledger.record({
    ...rowOf(context, check),
    description: check.label ?? check.name,
    verdict: `auto:${finding.status}`,
    by: 'auto',
    notes: [fullText(finding), ...(finding.warnings ?? [])].join('\n'),
    durationMs: finding.durationMs ?? 0,
  });
}

/**
 * Programs go first, and judges are asked only if those find no fault: its fix would void their
 * answers.
 */
async function runRound(context: GateContext, checks: Check[], listener: Listener): Promise<Round> {
  const { run } = context;
  const { fingerprint } = run.ledger.code;
  const results: CheckResult[] = [];
  const hasChanged = () => {
    run.ledger.code = readCodeState(run.settings.paths.root);
    return run.ledger.code.fingerprint !== fingerprint;
  };
  const report = (result: CheckResult, afterOrder: number) => {
    if (result.status === 'unanswered')
      result.waitsOn ??= run.history
        .openQuestions()
        .flatMap((row) => (row.order > afterOrder ? row.id : []));
    results.push(result);
    listener.result(result);
  };

  const later: { check: Check; referral?: Referral }[] = [];
  const first = checks.filter(({ when }) => when === 'first');
  const mending = checks.filter(({ mends }) => mends && first.length > 0);
  const hasFailed = () => results.some(({ status }) => status === 'fail');
  for (const check of new Set([
    ...mending,
    ...first,
    ...checks.filter(({ isLate }) => !isLate),
    ...checks,
  ])) {
    if (check.when === 'last' || (check.when && hasFailed())) {
      later.push({ check });
      continue;
    }
    const { latestOrder } = run.history;
    listener.begin(check, false);
    const finding = await check.run({ hasFailed: hasFailed() });
    if (run.stopped.aborted) return { results };
    if (run.ledger.code.fingerprint !== fingerprint) return { results, changedBy: check };
    if (!finding) continue;
    if (finding.status === 'ask') later.push({ check, referral: finding });
    else {
      if (!check.when) record(context, check, finding);
      report(resultOf(check, finding), latestOrder);
    }
  }

  const round = { hasFailed: hasFailed() };
  later.sort((a, b) => checks.indexOf(a.check) - checks.indexOf(b.check));
  for (const { check, referral } of later) {
    const { latestOrder } = run.history;
    listener.begin(check, true);
    if (round.hasFailed) {
      const detail = 'Not asked until the failures are mended.';
      report(
        {
          ...resultOf(check, { status: 'unanswered', detail, output: referral?.output }),
          status: 'not-asked',
        },
        latestOrder,
      );
      continue;
    }
    const given = referral ?? (await check.run(round));
    if (!given) continue;
    const finding = given.status === 'ask' ? await askAbout(context, check, given) : given;
    if (run.stopped.aborted) return { results };
    if (hasChanged()) return { results, changedBy: check };
    report(resultOf(check, finding), latestOrder);
  }
  return { results, changedBy: hasChanged() ? checks.at(-1) : undefined };
}

function neverStill(context: GateContext, culprit: Check, since: number): CheckResult {
  const { changes } = context.workspace;
  const files = changes.present.filter(
    (file) => (statIfPresent(path.join(changes.root, file.path))?.mtimeMs ?? 0) >= since,
  );
  const check = { ...culprit, name: 'workTree', label: undefined, required: true };
  const finding = fail(
    `The code changes each time that "${culprit.label ?? culprit.name}" runs, so no result describes it. Have git ignore what is written.`,
    files.map((file) => file.path).join('\n'),
  );
  record(context, check, finding);
  return resultOf(check, finding);
}

/** Runs the checks until all their results describe the same code. */
export async function runChecks(
  context: GateContext,
  checks: Check[],
  listener: Listener,
): Promise<CheckResult[]> {
  let lastChangedBy: Check | undefined;
  let repeats = 0;
  for (let round = 1; ; round++) {
    const since = Date.now();
    const { results, changedBy } = await runRound(context, checks, listener);
    if (!changedBy) return results;
    repeats = changedBy === lastChangedBy ? repeats + 1 : 0;
    if (repeats === 2 || round === MOST_ROUNDS) {
      const result = neverStill(context, changedBy, since);
      listener.result(result);
      return [...results, result];
    }
    lastChangedBy = changedBy;
    listener.restart(changedBy);
  }
}
