import { isHumanPass, OUTSIDE_SCENARIO, type Row, verdictOf } from '../../core/entries.js';
import { labelledFact, textFacts } from '../../core/fact.js';
import { describeVerdict } from '../../core/question.js';
import { plural } from '../../core/text.js';
import { type CheckVerdicts, verdictsOn } from '../../verdicts/check-verdicts.js';
import { isSameCode } from '../../verdicts/freshness.js';
import { assess, judge } from '../../verdicts/judge.js';
import type { VerdictRequest } from '../../verdicts/request.js';
import { type Check, fail, type GateResult, type Referral } from './check.js';
import { type Job, rowOf } from './job.js';

const MOST_FILES_SHOWN = 12;

async function evidenceOfChange({ run, workspace }: Job): Promise<Pick<VerdictRequest['question'], 'facts' | 'files'>> {
  const { changes } = workspace;
  if (changes.files.length === 0) return { facts: textFacts('No file has changed.') };
  const { writeDiff } = await import('../critique/diff.js');
  const { diffPath } = await writeDiff(run, changes, 'gates');
  const shown = changes.files.slice(0, MOST_FILES_SHOWN).flatMap(({ type, path }) => labelledFact(type, [path]));
  const more = changes.files.length - shown.length;
  return {
    facts: [...shown, ...textFacts(more > 0 && `and ${plural(more, 'more file')}`)],
    files: [{ name: 'The diff', path: diffPath }],
  };
}

/**
 * The answer to a deferred question is that question's answer, whoever gave it. Were an S or an agent's pass left to the
 * rules of reuse, `done --defer` would ask again for ever.
 */
function deferredAnswer({ run }: Job, { last, issues, doubt }: CheckVerdicts, question: string): Row | undefined {
  const isCurrent = last?.answers && last.description === run.redact(question) && isSameCode(last, run.ledger.code);
  return isCurrent && issues.length === 0 && !doubt ? last : undefined;
}

function findingOf({ run }: Job, row: Row, { issues, last }: CheckVerdicts): GateResult {
  const isOpen = row.by === 'smoke' || row.by === 'unanswered';
  // An I on other code is no verdict on this code, but it stands until a pass replaces it.
  const issue = issues.findLast((issue) => !isOpen || isSameCode(issue, run.ledger.code));
  if (issue)
    return fail(describeVerdict(verdictOf(issue)) + (issue.id === row.id ? '' : ' (no pass has replaced this I)'));
  if (row.by === 'smoke') return { status: 'unanswered', detail: 'Smoke run: nobody was asked.' };
  if (isOpen) return { status: 'unanswered', detail: row.open ? 'The question is left open.' : (row.notes ?? '') };
  const given = row.by === 'reuse' && last ? last : row;
  const detail = describeVerdict(verdictOf(given)) + (given === row ? '' : ' (same code, so not asked again)');
  return { status: isHumanPass(given) ? 'pass' : 'skipped', detail, byAgent: given.by === 'agent' || undefined };
}

/** Puts a check's question through the port, unless it has been answered for this very code. */
export async function askAbout(job: Job, check: Check, referral: Referral): Promise<GateResult> {
  const { run, task } = job;
  const row = { ...OUTSIDE_SCENARIO, pathHash: '', ...rowOf(job, check), description: referral.question };
  const request: VerdictRequest = { row, question: { kind: 'gate' }, reuse: 'on' };
  const assessment = await assess(run, request);
  const answered = deferredAnswer(job, assessment.verdicts, referral.question);
  if (answered) assessment.freshness = { fresh: true, row: answered };
  if (!assessment.freshness.fresh) {
    const { facts = [], files = [] } = await evidenceOfChange(job);
    request.question = {
      kind: 'gate',
      taskId: task?.id,
      files,
      facts: [
        ...textFacts(task && `Task ${row.scenarioTitle}`, referral.detail),
        ...(referral.evidence ? textFacts(...referral.evidence) : facts),
      ],
    };
  }
  const recorded = await judge(run, request, { assessment });
  return findingOf(job, recorded, verdictsOn(run.history, row));
}
