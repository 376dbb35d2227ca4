import path from 'node:path';
import { Option } from 'commander';
import { EXIT } from '../../core/exit-codes.js';
import { OUTPUTS } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import { type Damage, describeDamage } from '../../ledger/reader.js';
import { showBanner } from '../../report/banner.js';
import { htmlReport } from '../../report/html/report.js';
import { runAsJson, showRun } from '../../report/last.js';
import { statusAsMarkdown } from '../../report/markdown.js';
import { mergeFolders } from '../../report/merge.js';
import { projectStatus, showStatus, statusAsJson } from '../../report/status.js';
import { findRun } from '../../report/stored-run.js';
import { type Catalog, readCatalog } from '../../scenarios/catalog.js';
import { rewrite } from '../../system/files.js';
import { registerOwnFile } from '../../system/own-files.js';
import { loadCurrentHistory } from '../../verdicts/moves.js';
import { describeSkip, skippedCritiques } from '../../workflow/critique/skips.js';
import type { Context, DefineCommand } from '../context.js';
import { reportToGitHub } from '../github.js';
import { clearReport, writeJunit } from '../junit-file.js';
import { htmlFile, junitFormat } from '../options.js';

function warnOfDamage(context: Context, damage: readonly Damage[]): void {
  for (const line of damage) context.stderr.warn(describeDamage(line));
}

/** The ledger, and the skipped critiques that every report names. */
async function readLedger(context: Context, catalog?: Catalog) {
  const settings = await context.settings();
  const history = loadCurrentHistory(settings.paths.root, catalog);
  const skips = skippedCritiques(history);
  return { settings, history, skips, notices: skips.map(describeSkip) };
}

async function writeHtml(
  context: Context,
  runId: string | undefined,
  output: string | undefined,
): Promise<void> {
  const { settings, history, notices } = await readLedger(context);
  const { root, reports } = settings.paths;
  const run = findRun(settings, runId, history, notices);
  warnOfDamage(context, run.damage);
  const file = output ? path.resolve(context.host.cwd, output) : path.join(reports, 'report.html');
  rewrite(file, htmlReport(settings, run, history));
  registerOwnFile(root, file);
  context.stdout.line(context.stdout.link(file));
}

async function merge(
  context: Context,
  folders: string[],
  flags: { format?: string; json?: boolean },
): Promise<void> {
  const { host, stdout, stderr } = context;
  const settings = await context.settings();
  const junitFile = flags.format && path.resolve(host.cwd, flags.format);
  if (junitFile) clearReport(settings, junitFile);
  const { run, added, warnings } = mergeFolders(settings, host.cwd, folders);
  warnOfDamage(context, run.damage);
  for (const warning of warnings) stderr.warn(warning);
  if (junitFile) writeJunit(junitFile, run.results);
  if (!flags.json) await reportToGitHub(context, run);
  context.exitCode = run.results.exitCode;
  if (flags.json)
    return context.json({ ...runAsJson(run), merged: run.results.start.merged, added });
  const runs = plural(run.results.start.merged?.files.length ?? 0, 'run');
  stdout.line(
    `Merged ${runs}. New here: ${plural(added.ledgers, 'ledger file')} and ${plural(added.pictures, 'picture')}.`,
  );
  showBanner(stdout, run.results, run.file);
}

export const define: DefineCommand = (command, context) => {
  command
    .command('last')
    .description('the latest run, or a named one: failures first')
    .argument('[runId]')
    .option('--json', 'print JSON')
    .action(async (runId: string | undefined, flags: { json?: boolean }) => {
      const { settings, history, skips, notices } = await readLedger(context);
      const run = findRun(settings, runId, history, notices);
      warnOfDamage(context, run.damage);
      if (flags.json) context.json({ ...runAsJson(run), skippedCritiques: skips });
      else showRun(context.stdout, run);
    });
  command
    .command('status')
    .description('where each scenario stands, across all runs')
    .option('--check', 'exit 1 unless every scenario is clean')
    .addOption(
      new Option('--format <name>', 'markdown suits a pull request')
        .choices(['text', 'markdown'])
        .conflicts('json'),
    )
    .option('--json', 'print JSON')
    .action(async (flags: { check?: boolean; format?: string; json?: boolean }) => {
      const catalog = readCatalog((await context.settings()).paths.root);
      const { settings, history, skips, notices } = await readLedger(context, catalog);
      warnOfDamage(context, history.damage);
      const status = projectStatus(settings, history, notices, catalog);
      if (flags.json) context.json({ ...statusAsJson(status), skippedCritiques: skips });
      else if (flags.format === 'markdown') context.host.stdout.write(statusAsMarkdown(status));
      else showStatus(context.stdout, status);
      if (flags.check && !status.clean) context.exitCode = EXIT.failed;
    });
  command
    .command('html')
    .description('write the latest run, or a named one, as one self-contained HTML file')
    .argument('[runId]')
    .option('-o, --output <file>', `default: ${OUTPUTS.reports}/report.html`, htmlFile)
    .action((runId: string | undefined, flags: { output?: string }) =>
      writeHtml(context, runId, flags.output),
    );
  command
    .command('merge')
    .description(
      "bring in other folders' ledgers, pictures and open questions, and give one outcome",
    )
    .argument('<folders...>', "each shard's project folder, or one folder that holds them")
    .option('--format <junit:FILE>', 'also write a JUnit report', junitFormat)
    .option('--json', 'print JSON')
    .action((folders: string[], flags: { format?: string; json?: boolean }) =>
      merge(context, folders, flags),
    );
};
