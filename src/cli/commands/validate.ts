import fs from 'node:fs';
import path from 'node:path';
import { Argument } from 'commander';
import { readGateConfig } from '../../config/gate-config.js';
import { UserError } from '../../core/errors.js';
import { redactor } from '../../core/redact.js';
import { decideOutcome } from '../../run/outcome.js';
import { type Moment, sectionFor, validate } from '../../workflow/gates/validation.js';
import { showResult } from '../../workflow/gates/view.js';
import type { Context, DefineCommand } from '../context.js';

const SECTIONS = {
  'after-edit': 'afterFileEdit',
  'after-task': 'afterTaskComplete',
  'before-commit': 'beforeCommit',
};

function momentOf(when: Moment['when'], file: string | undefined, cwd: string): Moment {
  if (when !== 'after-edit') {
    if (file !== undefined)
      throw new UserError(`\`validate ${when}\` takes no file. Leave it out.`);
    return { when };
  }
  if (file === undefined)
    throw new UserError('Name the edited file: cabinet-verify validate after-edit FILE');
  const absolute = path.resolve(cwd, file);
  if (!fs.existsSync(absolute)) throw new UserError(`${file}: no such file. Check the path.`);
  return {
    when,
    file: path.join(fs.realpathSync.native(path.dirname(absolute)), path.basename(absolute)),
  };
}

async function runValidation(moment: Moment, context: Context): Promise<void> {
  const { host, stderr } = context;
  const { paths, secrets } = await context.settings();
  const config = readGateConfig(paths.root);
  const signal = context.interrupt();
  const { findings, blocks } = await validate(
    moment,
    { projectDir: paths.root, config, env: host.env, redact: redactor(secrets), signal },
    (finding) => showResult(stderr, finding),
  );
  const section = `validation.${SECTIONS[moment.when]}`;
  if (findings.length === 0) {
    const why = sectionFor(config, moment).enabled
      ? `has no command${'file' in moment ? ' for this file' : ''}`
      : 'is not enabled';
    stderr.text(`Nothing was run: ${section} ${why}.`);
  } else if (!blocks && findings.some(({ status }) => status === 'fail'))
    stderr.warn(`This does not block, because ${section}.fixErrorsBeforeContinuing is off.`);
  // With nothing set to run there is nothing to hold up an edit or a commit.
  context.exitCode = decideOutcome(
    { failures: Number(blocks), unfinished: 0, finished: 1 },
    signal.reason,
  ).exitCode;
}

export const define: DefineCommand = (command, context) => {
  command
    .addArgument(new Argument('<when>', 'which commands').choices(Object.keys(SECTIONS)))
    .argument('[file]', 'the edited file, for after-edit')
    .action((when: Moment['when'], file: string | undefined) =>
      runValidation(momentOf(when, file, context.host.cwd), context),
    );
};
