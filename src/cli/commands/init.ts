import { Option } from 'commander';
import { findProjectDir } from '../../config/project-dir.js';
import { EXIT } from '../../core/exit-codes.js';
import { portablePath } from '../../core/project-paths.js';
import { redactor, secretsIn } from '../../core/redact.js';
import { printable } from '../../core/text.js';
import { apply } from '../../setup/changes.js';
import type { Ask } from '../../setup/interview.js';
import { askAt, Cancelled, checkedUrl, interview, takeDefaults } from '../../setup/interview.js';
import { choosePin } from '../../setup/pin.js';
import { kindOf, planInit } from '../../setup/plan.js';
import { showChanges } from '../../setup/plan-view.js';
import { surveySite } from '../../setup/site.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';

interface Flags {
  yes?: boolean;
  url?: string;
  dryRun?: boolean;
  ci?: 'smoke' | 'signoff';
  shards?: number;
  skill?: boolean;
}

async function init(flags: Flags, ask: Ask, { host, stdout, stderr }: Context): Promise<void> {
  const { shards = 1, skill } = flags;
  const url = flags.url === undefined ? undefined : checkedUrl(flags.url);
  const ci = flags.ci || flags.shards ? { kind: flags.ci ?? 'smoke', shards } : undefined;

  const site = surveySite(findProjectDir(host.cwd));
  const pin = choosePin(site);
  const kind = kindOf(site);
  const { changes, warnings, notes, next } = planInit(
    site,
    pin,
    await interview(site, kind, { url, ci, skill }, ask),
  );
  const redact = redactor(secretsIn({ ...host.env, spec: pin.spec }));
  const hasWork = changes.some((change) => change.action !== 'keep');

  if (kind === 'written-for-0.2' && hasWork)
    stdout.text(
      'This project was written for 0.2. Its features, steps, support files and ledgers stay as they are.',
    );
  showChanges(stdout, changes, host.cwd, redact);
  for (const warning of warnings) stderr.warn(redact(warning));
  for (const note of notes) stdout.line(printable(redact(note)));
  if (!hasWork && notes.length > 0) return;
  if (!hasWork)
    return stdout.text(
      `Nothing to change: ${portablePath(host.cwd, site.dir) || 'this project'} is set up.`,
    );
  if (flags.dryRun) return stdout.line('Dry run: nothing was written.');
  if (!(await ask({ type: 'confirm', message: 'Make these changes?', initial: true }, true)))
    return stdout.line('Nothing was written.');
  for (const change of changes) apply(change);
  stdout.line(`\n${stdout.c.bold('Next')}`);
  for (const step of next) stdout.text(step, { lead: '  ' });
}

export const define: DefineCommand = (command, context) => {
  command
    .option('-y, --yes', 'ask nothing, and take the defaults')
    .option('--url <url>', "the app's URL; default: a guess from the dev script")
    .option('--dry-run', 'only show what would change')
    .addOption(
      new Option(
        '--ci [kind]',
        'write a GitHub Actions workflow: a smoke run, or the sign-off gate',
      )
        .choices(['smoke', 'signoff'])
        .preset('smoke'),
    )
    .option(
      '--shards <N>',
      'split the workflow over N machines, and merge their results',
      wholeNumber(1),
    )
    .option('--skill', 'write the /verify skill for Claude Code')
    .action(async (flags: Flags) => {
      const { host, stderr } = context;
      try {
        await init(
          flags,
          !flags.yes && host.stdin.isTTY ? askAt(stderr, host.stdin) : takeDefaults,
          context,
        );
      } catch (error) {
        if (!(error instanceof Cancelled)) throw error;
        stderr.line('Cancelled: nothing was written.');
        context.exitCode = EXIT.sigint;
      }
    });
};
