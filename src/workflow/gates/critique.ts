import {
  askPhase,
  isResult,
  leaveHaltOpen,
  NO_CHANGE,
  type PhaseResult,
  prepare,
} from '../critique/ask-phase.js';
import { answersFor, submitAnswers } from '../critique/batch.js';
import { Critique } from '../critique/critique.js';
import { PHASES, type Phase } from '../critique/phases.js';
import { briefOf } from '../critique/questions.js';
import { skipCritique, skipWarning } from '../critique/skip.js';
import { subjectOf } from '../critique/subject.js';
import { hasFailed, openIssues } from '../critique/view.js';
import { type Check, fail, type GateResult, pass, skip } from './check.js';
import type { GateContext, GateTask } from './context.js';
import { runScript } from './scripts.js';

const SKIPPED = skip('Skipped with --skip-critique.');

function findingOf(result: PhaseResult): GateResult {
  const { status, detail } = result;
  if (status === 'passed') return pass(detail);
  return hasFailed(result)
    ? fail(detail, openIssues(result).join('\n') || undefined)
    : { status: 'unanswered', detail };
}

function critiqueOf({ run, workspace, base }: GateContext, task: GateTask): Critique {
  const runTests = async () => {
    const { status, detail } = await runScript(workspace, 'tests');
    return run.stopped.aborted ? undefined : { passed: status === 'pass', output: detail };
  };
  return new Critique(run, subjectOf(run.settings, run.history, task), { runTests, base });
}

/** Records the answers that came with the command, if the phase can take answers now. */
async function takeAnswers(
  critique: Critique,
  phase: Phase,
  { file, name }: NonNullable<GateContext['answers']>,
): Promise<void> {
  const own = answersFor(critique, phase, file);
  if (own.answers.length === 0) return;
  const ready = await prepare(critique, phase, { ahead: true });
  if (isResult(ready)) return;
  submitAnswers(critique, phase, ready, own, name);
  if (critique.standing[phase].status === 'halted')
    leaveHaltOpen(critique, critique.standing[phase]);
}

async function checkPhase(critique: Critique, phase: Phase): Promise<GateResult> {
  const { run, subject, standing, code } = critique;
  const { status, skips } = standing[phase];
  if (status === 'skipped' && skips.some((row) => row.code === code && row.data?.lasting)) {
    const isFirstSkipped = phase === 'post-code' || standing['post-code'].status !== 'skipped';
    return { ...SKIPPED, warnings: isFirstSkipped ? [skipWarning(subject.taskId)] : undefined };
  }
  const isOpen = !['passed', 'failed', 'halted'].includes(status);
  if (isOpen && !(await critique.evidence())) return skip(NO_CHANGE);
  const result = await askPhase(critique, phase, { ahead: run.defers });
  const evidence =
    run.defers && result.status === 'incomplete' ? await critique.evidence() : undefined;
  const toAnswer = evidence && result.open.flatMap((item) => briefOf(item, evidence));
  return { ...findingOf(result), toAnswer };
}

/** The `critique` gate: post-code ahead of the tests, and post-test after them. */
export function critiqueGate(context: GateContext): Pick<Check, 'run' | 'when' | 'label'>[] {
  if (!context.task)
    return [{ run: () => skip('A critique belongs to a task. Give `done` a task id.') }];
  const critique = critiqueOf(context, context.task);
  if (context.skipCritique) {
    const run = () =>
      skipCritique(critique, { lasting: false }).length > 0
        ? SKIPPED
        : pass('Both phases have passed on this code.');
    return [{ run }];
  }
  // Should the checks start again on other code, the answers are not for that.
  const unanswered = new Set(PHASES);
  return PHASES.map((phase) => ({
    label: `critique, ${phase}`,
    when: phase === 'post-code' ? 'first' : 'last',
    async run() {
      if (context.answers && unanswered.delete(phase))
        await takeAnswers(critique, phase, context.answers);
      return checkPhase(critique, phase);
    },
  }));
}
