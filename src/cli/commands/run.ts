import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { findProjectDir } from '../../config/project-dir.js';
import type { Settings } from '../../config/settings.js';
import { projectPaths, runFile } from '../../core/project-paths.js';
import { redactor } from '../../core/redact.js';
import { showBanner } from '../../report/banner.js';
import { LiveView } from '../../report/live.js';
import { markUnstarted } from '../../run/unstarted.js';
import type { Format } from '../../runner/formats/formats.js';
import { runWalkthroughs } from '../../runner/run-walkthroughs.js';
import type { Context, DefineCommand } from '../context.js';
import { reportToGitHub } from '../github.js';
import { clearReport, writeJunit } from '../junit-file.js';
import { wholeNumber } from '../options.js';
import type { RunFlags } from '../run-flags.js';
import { addSelectionFlags } from '../selection-flags.js';
import { withRun } from '../with-run.js';

function parseShard(text: string): RunFlags['shard'] {
  const [index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError('It must be I/N with I from 1 to N, as in 2/3.');
}

/**
 * `name` or `name:file`. Either may be in double quotes, as Cucumber asks for one that holds a
 * colon.
 */
function addFormat(text: string, earlier: Format[] = []): Format[] {
  const [, name = '', file] =
    /^("[^"]+"|(?:file:\/+)?(?:[a-z]:(?=[\\/]))?[^:]+)(?::(.+))?$/i.exec(text) ?? [];
  if (!name || (!file && (name === 'junit' || earlier.some((format) => !format.file))))
    throw new InvalidArgumentError(
      'It must be junit:FILE, html:FILE or the like. Only one formatter can do without a file.',
    );
  const format = { name: name.replaceAll('"', ''), file: file?.replace(/^"(.*)"$/, '$1') };
  if (earlier.some((other) => other.file === format.file && other.name !== format.name))
    throw new InvalidArgumentError('Another formatter writes to that file. Give each its own.');
  return [...earlier, format];
}

function subtitleOf({ config, baseUrl, smoke, secrets }: Settings): string {
  return redactor(secrets)(
    [config.browser.name, baseUrl, smoke && 'smoke run'].filter(Boolean).join(' · '),
  );
}

async function runScenarios(paths: string[], flags: RunFlags, context: Context): Promise<void> {
  const { host } = context;
  if (flags.demo) host.env.CABINET_VERIFY_DEMO = '1';
  if (flags.trace) host.env.CABINET_VERIFY_TRACE = '1';
  if (flags.watch) return (await import('../watch-command.js')).watchCommand(paths, flags, context);
  const settings = await context.settings().catch(async (error) => {
    markUnstarted(projectPaths(findProjectDir(host.cwd)), flags.shard);
    throw error;
  });
  const given = (flags.format ?? []).map(({ name, file }) => ({
    name,
    file: file && path.resolve(host.cwd, file),
  }));
  const junitFile = given.findLast(({ name }) => name === 'junit')?.file;
  const formats = given.filter(({ name }) => name !== 'junit');
  let nested = false;
  // Cucumber cannot be told to stop, so a stopped run does not wait for it.
  const { results, stop } = await withRun(
    context,
    { defer: flags.defer, graceMs: 0 },
    async (run) => {
      nested = run.nested;
      for (const { file } of given) if (file) clearReport(settings, file);
      const view = new LiveView(run.terminal, () => subtitleOf(run.settings));
      run.onEntry((entry) => view.entry(entry));
      // Steps read their fixtures by relative paths, whichever subfolder the command was typed in.
      process.chdir(settings.paths.root);
      return runWalkthroughs(run, {
        ...flags,
        paths,
        formats,
        names: flags.name,
        onRemark: (remark) => view.remark(remark),
      });
    },
  );
  if (!nested) await reportToGitHub(context, { results, stop });
  if (!results) return;
  showBanner(
    context.stderr,
    results,
    path.relative(host.cwd, runFile(settings.paths, results.start.runId)),
  );
  if (junitFile) writeJunit(junitFile, results);
}

export const define: DefineCommand = (command, context) => {
  addSelectionFlags(command)
    .option('--failed', 'only scenarios whose latest result is a failure or an I')
    .option('--shard <I/N>', 'only the Ith of N parts', parseShard)
    .option('--workers <N|auto>', 'scenarios to run at a time', (text) =>
      text === 'auto' ? text : wholeNumber(1)(text),
    )
    .option(
      '--retry <N>',
      'try a failed scenario again, up to N times; never after an I',
      wholeNumber(0),
      0,
    )
    .option('--defer', 'never wait: leave questions open, to answer later')
    .option('--demo', 'headed and slow, with narration, traces and a pause on failure')
    .option('--trace', 'save a Playwright trace of each scenario')
    .option('--watch', 'keep the app running, and run each flow or feature that is saved')
    .option('--format <junit:FILE>', 'also write a JUnit report', addFormat)
    .addHelpText(
      'after',
      '\n--format also takes html:FILE, json:FILE, message:FILE and other Cucumber formatters.',
    )
    .addOption(
      new Option('--loader <name>', 'what loads TypeScript steps')
        .choices(['tsx', 'ts-node'])
        .default('tsx'),
    )
    .action((paths: string[], flags: RunFlags) => runScenarios(paths, flags, context));
};
