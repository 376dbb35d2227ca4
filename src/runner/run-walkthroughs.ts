import path from 'node:path';
import { checkContexts } from '../browser/context-options.js';
import { findBrowser } from '../browser/find-browser.js';
import { isFailure } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import type { WrittenScenario } from '../core/scenario.js';
import { uncoloured } from '../core/text.js';
import { ensureFlowApps } from '../run/app-server.js';
import { type Choosing, chooseScenarios } from '../run/choose-scenarios.js';
import type { Tally } from '../run/outcome.js';
import { OUTSIDE_FAILURE } from '../run/outside-failure.js';
import { restartableApp } from '../run/restartable-app.js';
import type { Run } from '../run/run.js';
import { schedule } from '../run/schedule.js';
import { say } from '../run/start-app.js';
import { summarizeRun } from '../run/summarize.js';
import { noteUnstarted } from '../run/unstarted.js';
import { WorkerServer, type WorkerServerOptions } from '../run/worker-server.js';
import { byFile, type Catalog, namesakesIn } from '../scenarios/catalog.js';
import { writeAtomic } from '../system/files.js';
import { installationProblem } from '../system/installation.js';
import { comparerInThread } from '../verdicts/comparer.js';
import type { CucumberResult } from './cucumber.js';
import { type Format, unreadConfigNotice } from './formats/formats.js';
import { Reporting } from './formats/reporting.js';
import { servePickles } from './pickles.js';
import { stepFiles } from './step-files.js';
import type { Loader } from './worker-launch.js';

export interface WalkthroughOptions extends Choosing, Pick<WorkerServerOptions, 'onRemark'> {
  workers?: number | 'auto';
  retry: number;
  loader: Loader;
  formats?: Format[];
  /**
   * For another command that runs walkthroughs: its name in the ledger, and how often it runs each,
   * on a restarted app.
   */
  command?: string;
  rounds?: number;
}

function writeGenerated(projectDir: string, { sources }: Catalog): void {
  for (const source of sources)
    if (source.path !== source.file) writeAtomic(path.join(projectDir, source.path), source.text);
}

async function prepare(run: Run, scenarios: WrittenScenario[], loader: Loader) {
  const problem = installationProblem();
  if (problem) throw new UserError(problem);
  const [{ Cucumber }, { validateSteps }] = await Promise.all([
    import('./cucumber.js'),
    import('./validate.js'),
  ]);
  const cucumber = await Cucumber.load(run, loader);
  validateSteps(scenarios, cucumber.steps, run.settings, run.host.env);
  return { cucumber, executablePath: findBrowser(run.settings, run.host.env) };
}

/** The outcome comes from the ledger, so a failure that only Cucumber saw must get a row. */
function recordUnreported(run: Run, { success, errors }: CucumberResult): void {
  const hasFailure = summarizeRun(run.ledger.entries, {}).rows.some(isFailure);
  if (errors.length === 0 && (success || hasFailure)) return;
  run.ledger.record({
    ...OUTSIDE_FAILURE,
    notes:
      uncoloured([...new Set(errors)].join('\n')) ||
      'Cucumber reported that the run failed, and gave no reason.',
  });
}

/**
 * The work of `cabinet-verify run`. No ledger file is made until everything is known to be in
 * place.
 */
export async function runWalkthroughs(
  run: Run,
  options: WalkthroughOptions,
): Promise<Tally | undefined> {
  const { settings } = run;
  const { command = 'run', rounds = 1 } = options;
  if (!run.nested && command === 'run') noteUnstarted(run, options.shard);
  const { catalog, scenarios, shard } = chooseScenarios(run, options);
  const namesakes = namesakesIn(catalog);
  const planned = scenarios.map(({ key, file, line, name, example, variant }) => ({
    key,
    file,
    line,
    name,
    example,
    variant,
    namesake: namesakes.get(key),
  }));
  const plan = { command, smokePasses: !run.nested, scenarios: planned, shard };
  if (scenarios.length === 0) {
    // More shards than scenarios: the others hold them all, and the merge gives the outcome.
    run.begin(plan);
    return { failures: 0, unfinished: 0, finished: 1 };
  }

  const variants = [...new Set(scenarios.flatMap(({ variant }) => variant ?? []))];
  checkContexts(settings, variants, run.host.env);
  const reporting = new Reporting(run, scenarios, options.formats ?? []);
  const notice = unreadConfigNotice(settings.paths.root);
  if (notice) run.terminal.text(notice, { paint: run.terminal.c.dim });
  // Steps may keep state in their modules, which scenarios in one process would share.
  const sharesProcess = settings.config.shareProcess ?? stepFiles(settings.paths.root).length === 0;
  const wanted = options.workers ?? settings.config.workers;
  // This reads the ledger. With no index that makes much garbage, which is best made before the
  // heap holds Playwright.
  const batches = schedule(scenarios, { wanted, sharesProcess }, settings, run.history);
  if (batches[0]?.limits) run.comparer = comparerInThread(settings.paths);
  // The app starts while steps load and browsers start. A fault in the project's files is reported
  // before one in its app.
  const startApp = restartableApp(run, variants);
  const app = startApp();
  app.catch(() => {});
  const { cucumber, executablePath } = await prepare(run, scenarios, options.loader);
  // An app that has failed already is worth no browser.
  await Promise.race([app, undefined]);

  const begin = async () => {
    for (const text of await app) say(run, text);
    await ensureFlowApps(run, scenarios);
    run.stopped.throwIfAborted();
    run.begin(plan);
  };
  const walk = async () => {
    for (const batch of batches) {
      if (run.stopped.aborted) return;
      const result = await cucumber.run(batch, {
        retry: options.retry,
        onEnvelope: (envelope) => reporting.add(envelope),
      });
      await begun;
      if (!run.stopped.aborted) recordUnreported(run, result);
    }
  };
  const files = byFile(catalog.scenarios);
  const scenariosAt = (gherkinPath: string) =>
    files.get(catalog.sources.find((source) => source.path === gherkinPath)?.file ?? '') ?? [];
  writeGenerated(settings.paths.root, catalog);
  const begun = begin();
  servePickles(run, scenariosAt);
  const server = new WorkerServer(run, {
    scenariosIn: (file) => files.get(file),
    executablePath,
    begun,
    onRemark: options.onRemark,
  });
  await Promise.all([begun, walk()]);
  for (let round = 2; round <= rounds && !run.stopped.aborted; round++) {
    await startApp();
    server.forgetSignIns();
    await walk();
  }
  if (!run.stopped.aborted) await reporting.write(cucumber);
  return undefined;
}
