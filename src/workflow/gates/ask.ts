import {
  isHumanPass,
  isUnjudged,
  OUTSIDE_SCENARIO,
  type Row,
  verdictOf,
} from '../../core/entries.js';
import { labelledFact, textFacts } from '../../core/fact.js';
import { cameThroughAgent } from '../../core/origin.js';
import { describeVerdict, VERDICT_CHOICES } from '../../core/question.js';
import { plural } from '../../core/text.js';
import { assess } from '../../verdicts/assess.js';
import { type CheckVerdicts, verdictsOn } from '../../verdicts/check-verdicts.js';
import { isSameCode } from '../../verdicts/decide.js';
import { judge } from '../../verdicts/judge.js';
import type { VerdictRequest } from '../../verdicts/request.js';
import { writeDiff } from '../critique/diff.js';
import { type Check, fail, type GateResult, type Referral } from './check.js';
import { type GateContext, refusesRelayed, rowOf } from './context.js';

const MOST_FILES_SHOWN = 12;

async function evidenceOfChange({
  run,
  workspace,
}: GateContext): Promise<Pick<VerdictRequest['question'], 'facts' | 'files'>> {
  const { changes } = workspace;
  if (changes.files.length === 0) return { facts: textFacts('No file has changed.') };
  const { diffPath } = await writeDiff(run, changes, 'gates');
  const shown = changes.files
    .slice(0, MOST_FILES_SHOWN)
    .flatMap(({ type, path }) => labelledFact(type, [path]));
  const more = changes.files.length - shown.length;
  return {
    facts: [...shown, ...textFacts(more > 0 && `and ${plural(more, 'more file')}`)],
    files: [{ name: 'The diff', path: diffPath }],
  };
}

/** Why an answer other than I does not settle a check, if it does not. */
function objectionTo(context: GateContext, check: Check, row: Row): string | undefined {
  if (check.required && row.by === 'agent' && row.verdict === 'human:S')
    return 'An agent skipped it, and only a person can say that a required check does not apply.';
  return cameThroughAgent(row) && refusesRelayed(context, check.name)
    ? 'The answer came through an agent, and workflow.refuseRelayed wants it first hand.'
    : undefined;
}

function findingOf(
  context: GateContext,
  check: Check,
  row: Row,
  { issues, latest }: CheckVerdicts,
): GateResult {
  const { run } = context;
  const isOpen = isUnjudged(row);
  // An I on other code is no verdict on this code, but it stands until a pass replaces it.
  const issue = issues.findLast((issue) => !isOpen || isSameCode(issue, run.ledger.code));
  if (issue)
    return fail(
      describeVerdict(verdictOf(issue)) +
        (issue.id === row.id ? '' : ' (no pass has replaced this I)'),
    );
  if (row.by === 'smoke') return { status: 'unanswered', detail: 'Smoke run: nobody was asked.' };
  if (isOpen)
    return {
      status: 'unanswered',
      detail: row.open ? 'The question is left open.' : (row.notes ?? ''),
    };
  const given = row.by === 'reuse' && latest ? latest : row;
  const objection = objectionTo(context, check, given);
  if (objection) return { status: 'unanswered', detail: objection };
  const detail =
    describeVerdict(verdictOf(given)) + (given === row ? '' : ' (same code, so not asked again)');
  return {
    status: isHumanPass(given) ? 'pass' : 'skipped',
    detail,
    byAgent: given.by === 'agent' || undefined,
    relayed: given.relayed,
  };
}

/** Puts a check's question through the port, unless it has been answered for this very code. */
export async function askAbout(
  context: GateContext,
  check: Check,
  referral: Referral,
): Promise<GateResult> {
  const { run, task } = context;
  const row = {
    ...OUTSIDE_SCENARIO,
    pathHash: '',
    ...rowOf(context, { ...check, data: referral.data }),
    description: referral.question,
  };
  const { latest } = verdictsOn(run.history, row);
  // What was asked about is in the row's data, which reuse does not compare.
  const mayStand = !referral.data && !(latest && objectionTo(context, check, latest));
  const rules = refusesRelayed(context, check.name)
    ? { ...referral.rules, firstHand: true }
    : referral.rules;
  const request: VerdictRequest = {
    row,
    question: { kind: 'gate', rules },
    reuse: mayStand ? 'on' : 'off',
    deferredAnswers: true,
  };
  const assessment = await assess(run, request);
  if (assessment.asks) {
    const { facts = [], files = [] } = await evidenceOfChange(context);
    request.question = {
      kind: 'gate',
      taskId: task?.id,
      files,
      views: referral.views,
      choices: VERDICT_CHOICES.filter(({ value }) => !referral.rules?.barred?.[value]),
      rules,
      facts: [
        ...textFacts(task && `Task ${row.scenarioTitle}`, referral.detail, referral.output),
        ...(referral.evidence ? textFacts(...referral.evidence) : referral.output ? [] : facts),
      ],
    };
  }
  const recorded = await judge(run, request, { assessment });
  const result = findingOf(context, check, recorded, verdictsOn(run.history, row));
  const wasShown = recorded.by === 'person' && result.status === 'pass';
  return wasShown ? result : { ...result, output: referral.output };
}
