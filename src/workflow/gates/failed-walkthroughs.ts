import { isUserError } from '../../core/errors.js';
import { type Scenario, titleOf } from '../../core/scenario.js';
import { oneLine, plural } from '../../core/text.js';
import { allStandingIssues } from '../../verdicts/check-verdicts.js';
import { type Check, fail } from './check.js';
import type { Job } from './job.js';
import { runLine } from './nested.js';

/** The scenarios of every walkthrough that can be read. A run reports the faults of the others. */
export async function readableScenarios(projectDir: string, files?: readonly string[]): Promise<Scenario[]> {
  const [{ readCatalog }, { walkthroughFiles }] = await Promise.all([
    import('../../scenarios/catalog.js'),
    import('../../scenarios/sources.js'),
  ]);
  return (files ?? walkthroughFiles(projectDir)).flatMap((file) => {
    try {
      return readCatalog(projectDir, [file]).scenarios;
    } catch (error) {
      if (isUserError(error)) return [];
      throw error;
    }
  });
}

/** `since` is where this `done` began. What it ran itself is reported by the gate that ran it, which may be optional. */
async function failuresOnThisCode({ run, workspace }: Job, since: number) {
  const { history } = run;
  const isEarlier = (entry: { code: string; order: number }) =>
    entry.code === workspace.fingerprint && entry.order <= since;
  const hasRun = [...history.runs.values()].some(({ start }) => start.command === 'run');
  const failed = (hasRun ? await readableScenarios(workspace.projectDir) : []).flatMap((scenario) => {
    const { start, rows = [], end } = history.latestAttempt(scenario) ?? {};
    const step = rows.find((row) => row.verdict === 'auto:fail');
    const failedUnjudged = end?.result === 'failed' && !rows.some((row) => row.verdict === 'human:I');
    if (!start || !isEarlier(start) || !(step || failedUnjudged)) return [];
    const what = step ? `${step.checkId} failed: ${oneLine(step.notes?.split('\n')[0] ?? '')}` : 'it failed';
    return { file: scenario.file, text: `${titleOf(scenario)}: ${what}` };
  });
  const issues = allStandingIssues(history)
    .filter((row) => row.topic === 'walkthrough' && isEarlier(row))
    .map((row) => ({
      file: row.scenarioFile,
      text: `${row.scenarioTitle}: ${row.checkId} has an I: ${oneLine(row.notes ?? row.description)}`,
    }));
  return [...failed, ...issues];
}

/** A walkthrough that failed on this very code fails `done`, whatever gates are set. With none it gives no result. */
export function failedWalkthroughsCheck(job: Job): Check {
  const since = job.run.history.latestOrder;
  const run = async () => {
    const failures = await failuresOnThisCode(job, since);
    const files = [...new Set(failures.map(({ file }) => file))];
    if (files.length === 0) return undefined;
    const lines = [
      ...failures.map(({ file, text }) => `${file} · ${text}`),
      `Mend the app, or run again: ${runLine(files)}`,
    ];
    return fail(`${plural(files.length, 'walkthrough')} failed on this code: ${files.join(', ')}`, lines.join('\n'));
  };
  return { stage: 'browser', name: 'failedWalkthroughs', required: true, run };
}
