import { hasDisplay } from '../../config/settings.js';
import { variables } from '../../config/variables.js';
import { UserError } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import type { Env } from '../../core/host.js';
import { type Redact, redactor, secretsIn } from '../../core/redact.js';
import { plural, shellWord } from '../../core/text.js';
import { chooseFile, type RecordRequest } from '../../record/choose-file.js';
import type { EndDifference } from '../../record/end-state.js';
import { Recording } from '../../record/record-flow.js';
import { replay } from '../../record/replay.js';
import { showRow } from '../../report/row-view.js';
import { askAt, Cancelled } from '../../setup/interview.js';
import type { Terminal } from '../../system/terminal.js';
import type { Context, DefineCommand } from '../context.js';
import { withRun } from '../with-run.js';

type Flags = RecordRequest & { variant?: string };

async function mayReplace(file: string, { host, stderr }: Context): Promise<boolean> {
  if (!host.stdin.isTTY) return false;
  const question = {
    type: 'confirm',
    message: `${file} exists. Replace it?`,
    initial: false,
  } as const;
  return askAt(stderr, host.stdin)(question, false).catch((error) =>
    error instanceof Cancelled ? false : Promise.reject(error),
  );
}

const MOST_LINES = 8;

function showDifference(stderr: Terminal, difference: EndDifference, redact: Redact): void {
  stderr.text('Every step passed, but the replay ended on another screen than you did.', {
    paint: stderr.c.yellow,
  });
  for (const [title, lines] of [
    ['Only on yours:', difference.onlyRecorded],
    ["Only on the replay's:", difference.onlyReplayed],
  ] as const) {
    if (lines.length > 0) stderr.text(title, { lead: '  ' });
    for (const line of lines.slice(0, MOST_LINES))
      stderr.text(redact(line).slice(0, 300), { lead: '    ' });
    if (lines.length > MOST_LINES)
      stderr.text(`and ${lines.length - MOST_LINES} more`, { lead: '    ' });
  }
}

async function replayAndTell(
  recording: Recording,
  { variant }: Flags,
  where: { cwd: string; env: Env },
  context: Context,
) {
  const { stderr } = context;
  const { file } = recording.flow;
  stderr.text('Replaying it in a fresh browser.', { paint: stderr.c.dim });
  stderr.line();
  const env = { ...where.env, ...recording.newPasswords };
  const args = [file, ...(variant ? ['--variant', variant] : [])];
  const { exitCode, difference } = await replay(args, recording.end, { ...where, env });
  context.exitCode = exitCode ?? EXIT.couldNotRun;
  stderr.line();
  const run = `npx --no-install cabinet-verify run ${shellWord(file)}`;
  const differs = difference && difference.onlyRecorded.length + difference.onlyReplayed.length > 0;
  if (context.exitCode === EXIT.passed && differs) {
    context.exitCode = EXIT.incomplete;
    const { secrets } = await context.settings();
    showDifference(
      stderr,
      difference,
      redactor([
        ...secrets,
        ...secretsIn(env),
        ...Object.values(recording.newPasswords),
      ] as string[]),
    );
    stderr.text(
      `A time, a new id or data that the recording left behind does no harm. Otherwise a step is missing or wrong. To mend it: ${run} --watch`,
    );
  } else if (context.exitCode === EXIT.passed) {
    stderr.text('The flow holds.', { paint: stderr.c.green });
    if (!difference)
      stderr.warn(
        'Its last screen was not compared with yours, which was closed before it could be read.',
      );
    stderr.text(
      recording.steps.some(({ kind }) => kind === 'ask')
        ? `To judge its screens: ${run}`
        : `To run it: ${run}`,
    );
  } else if (context.exitCode === EXIT.failed) {
    stderr.text('The flow does not hold yet.', { paint: stderr.c.red });
    stderr.text(
      `Its steps may need data that the recording itself has changed. To mend it: ${run} --watch`,
    );
  }
}

async function recordCommand(flags: Flags, context: Context): Promise<void> {
  const { host, stderr } = context;
  // From before .env.local is added: a HEADLESS there is meant for runs.
  const env = { ...host.env };
  const headless = variables(env).flag('HEADLESS') ?? false;
  if (!headless && !hasDisplay(env))
    throw new UserError(
      'Recording opens a window, and there is no display here. Record on a machine that has one.',
    );
  const settings = {
    ...(await context.settings()),
    headless,
    smoke: true,
    skipFreshPasses: false,
    pauseOnFail: false,
  };
  const { root } = settings.paths;
  const flow = await chooseFile(flags, {
    root,
    cwd: host.cwd,
    mayReplace: (file) => mayReplace(file, context),
  });
  const recording = new Recording(flow);
  const own = { ...context, settings: async () => settings };
  const { results, stop, exitCode } = await withRun(own, { graceMs: 0 }, (run) => {
    run.onEntry(
      (entry) =>
        'verdict' in entry && entry.verdict === 'auto:fail' && showRow(run.terminal, entry),
    );
    // Steps read their fixtures by relative paths, whichever subfolder the command was typed in.
    process.chdir(root);
    return recording.make(run, flags.variant);
  });
  context.exitCode = exitCode;
  if (results && stop) stderr.text(stop.message, { paint: stderr.c.red });
  if (recording.steps.length === 0) {
    flow.restore();
    context.exitCode ||= EXIT.incomplete;
    if (results && !stop && !recording.hasBegun)
      stderr.text('The steps before the recording did not pass.');
    if (results) stderr.text('Nothing was recorded, and no flow was changed.');
    return;
  }
  stderr.text(`Saved ${plural(recording.steps.length, 'step')} in ${flow.file}.`, {
    paint: stderr.c.bold,
  });
  if (!stop) await replayAndTell(recording, flags, { cwd: root, env }, context);
  for (const name of Object.keys(recording.newPasswords))
    stderr.warn(
      `The password that you typed is not written down. Before you run the flow, set ${name} in .env.local.`,
    );
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[name]', 'the flow, saved as flows/<name>.yaml (default: recording)')
    .argument('[route]', 'where to start (default: /)')
    .option('--role <role>', 'sign in first, as this role')
    .option('--append', 'replay the flow, and go on from its end')
    .option('--variant <name>', 'in this variant of the config file (default: the first)')
    .action(async (name, route, flags) => recordCommand({ name, route, ...flags }, context));
};
