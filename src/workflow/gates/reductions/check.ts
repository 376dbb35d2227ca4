import { isHumanPass } from '../../../core/entries.js';
import { judgeOf } from '../../../core/question.js';
import { plural } from '../../../core/text.js';
import { type Check, pass } from '../check.js';
import { type GateContext, refusesRelayed, rowOf } from '../context.js';
import { GATE_TOPIC, REDUCTIONS_ID } from '../done-status.js';

/**
 * The base's setting holds too, or an agent could switch this off and then relay the pass of that
 * very edit.
 */
async function needsFirstHand(context: GateContext): Promise<boolean> {
  const { workspace } = context;
  const base = (await import('./settings.js')).settingsAtBase(workspace, workspace.changes);
  return (
    refusesRelayed(context, REDUCTIONS_ID) ||
    Boolean(base?.config.workflow.refuseRelayed.includes(REDUCTIONS_ID))
  );
}

/** A person's passes of reductions, for whatever task and code: each reduction is shown once. */
function passesOf(context: GateContext, firstHand: boolean) {
  const rows = context.run.history
    .rowsOf(GATE_TOPIC)
    .filter((row) => row.checkId === REDUCTIONS_ID);
  const corrected = new Set(rows.map((row) => row.corrects));
  return rows.filter(
    (row) =>
      row.by === 'person' &&
      isHumanPass(row) &&
      !corrected.has(row.id) &&
      !(row.relayed && firstHand),
  );
}

/** Once the reductions are undone, nobody should be left with a question about them. */
function withdrawQuestion(context: GateContext): void {
  const row = rowOf(context, { name: REDUCTIONS_ID });
  const isOpen = context.run.history
    .openQuestions()
    .some(
      ({ scenarioFile, checkId }) => scenarioFile === row.scenarioFile && checkId === row.checkId,
    );
  const policy = { withdraws: 'The weakened checks were put back.' };
  if (isOpen)
    context.run.ledger.record({
      ...row,
      description: 'No check is weakened',
      verdict: 'auto:pass',
      by: 'auto',
      policy,
    });
}

/** Compares with the base, whatever gates are set. With nothing weakened it gives no result. */
export function reductionsCheck(context: GateContext): Check {
  const run: Check['run'] = async () => {
    const found = await (await import('./find.js')).findReductions(context);
    const firstHand = found.length > 0 && (await needsFirstHand(context));
    const passes = passesOf(context, firstHand);
    const passOf = ({ key }: { key: string }) =>
      passes.findLast((row) => row.data.reductions?.includes(key));
    const open = found.filter((reduction) => !passOf(reduction));
    if (open.length === 0) withdrawQuestion(context);
    if (found.length === 0) return undefined;
    if (open.length === 0) {
      const given = found.flatMap((reduction) => passOf(reduction) ?? []);
      const judges = [...new Set(given.map(judgeOf))].join(' and ');
      const relayed = given.find((row) => row.relayed)?.relayed;
      return { ...pass(`${plural(found.length, 'reduction')} passed by ${judges}`), relayed };
    }
    const output = open.flatMap(({ file, line, summary, diff }) => [
      `${file}${line ? `:${line}` : ''} ${summary}`,
      ...diff.map((text) => `  ${text}`),
    ]);
    return {
      status: 'ask',
      question: `This change checks less than before, in ${plural(open.length, 'place')}. Is that right?`,
      detail: `Only a person can pass this${firstHand ? ', and not through an agent' : ''}. Otherwise, put back what was taken out.`,
      output: output.join('\n'),
      rules: {
        personOnly: true,
        firstHand: firstHand || undefined,
        barred: {
          S: 'A weakened check cannot be skipped. Answer P to accept it, or I to refuse it.',
        },
      },
      data: { reductions: open.map(({ key }) => key) },
    };
  };
  return { stage: 'gates', name: REDUCTIONS_ID, required: true, run };
}
