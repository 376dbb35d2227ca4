import { isHumanPass } from '../../../core/entries.js';
import { plural } from '../../../core/text.js';
import { type Check, pass } from '../check.js';
import { GATE_TOPIC, REDUCTIONS_ID } from '../done-status.js';
import { type Job, refusesRelayed, rowOf } from '../job.js';

/** The reductions that a person has passed, for whatever task and code: each is shown once. */
function passedKeys(job: Job): Set<string> {
  const rows = job.run.history.rowsOf(GATE_TOPIC).filter((row) => row.checkId === REDUCTIONS_ID);
  const corrected = new Set(rows.map((row) => row.corrects));
  const counts = (row: (typeof rows)[number]) =>
    row.by === 'person' &&
    isHumanPass(row) &&
    !corrected.has(row.id) &&
    !(row.relayed && refusesRelayed(job, REDUCTIONS_ID));
  return new Set(rows.filter(counts).flatMap((row) => row.data.reductions ?? []));
}

/** Once the reductions are undone, nobody should be left with a question about them. */
function withdrawQuestion(job: Job): void {
  const row = rowOf(job, { name: REDUCTIONS_ID });
  const isOpen = job.run.history
    .openQuestions()
    .some(({ scenarioFile, checkId }) => scenarioFile === row.scenarioFile && checkId === row.checkId);
  const policy = { withdraws: 'The weakened checks were put back.' };
  if (isOpen) job.run.record({ ...row, description: 'No check is weakened', verdict: 'auto:pass', by: 'auto', policy });
}

/** Compares with the base, whatever gates are set. With nothing weakened it gives no result. */
export function reductionsCheck(job: Job): Check {
  const run: Check['run'] = async () => {
    const found = await (await import('./find.js')).findReductions(job);
    const passed = passedKeys(job);
    const open = found.filter(({ key }) => !passed.has(key));
    if (open.length === 0) withdrawQuestion(job);
    if (found.length === 0) return undefined;
    if (open.length === 0) return pass(`A person has passed ${plural(found.length, 'reduction')}`);
    const output = open.flatMap(({ file, line, summary, diff }) => [
      `${file}${line ? `:${line}` : ''} ${summary}`,
      ...diff.map((text) => `  ${text}`),
    ]);
    return {
      status: 'ask',
      question: `This change checks less than before, in ${plural(open.length, 'place')}. Is that right?`,
      detail: 'Only a person can pass this. Otherwise, put back what was taken out.',
      output: output.join('\n'),
      rules: {
        personOnly: true,
        barred: { S: 'A weakened check cannot be skipped. Answer P to accept it, or I to refuse it.' },
      },
      data: { reductions: open.map(({ key }) => key) },
    };
  };
  return { stage: 'gates', name: REDUCTIONS_ID, required: true, run };
}
