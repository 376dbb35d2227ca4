import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Stop } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { listSome, plural } from '../../core/text.js';
import type { State } from '../../review/protocol.js';
import { serveReview } from '../../review/server.js';
import { ReviewSession } from '../../review/session.js';
import { reviewerName } from '../../system/git.js';
import { registerOwnFile } from '../../system/own-files.js';
import { openInViewer } from '../../system/subprocess.js';
import { whenAborted } from '../../system/waiting.js';
import type { Context, DefineCommand } from '../context.js';
import { htmlFile } from '../options.js';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a port number, up to 65535.');
}

function countOpen({ items }: State): string {
  const open = items.filter((item) => item.isOpen).length;
  return open > 0
    ? `${plural(open, 'question is', 'questions are')} open.`
    : 'No question is open.';
}

async function writeFile(context: Context, name: string): Promise<void> {
  const { host, stdout, stderr } = context;
  const settings = await context.settings();
  const file = path.resolve(host.cwd, name);
  const { exportReview } = await import('../../review/export/write-file.js');
  const { questions, bytes, incomplete, remark } = await exportReview(settings, file);
  registerOwnFile(settings.paths.root, file);
  stdout.line(stdout.link(file));
  stderr.text(
    questions === 0
      ? 'No deferred question is open, so the file has nothing to review. `cabinet-verify run --defer` leaves questions open.'
      : `It holds ${plural(questions, 'question')}, in ${(bytes / 1e6).toFixed(1)} MB. Record its reviewer's answers with \`cabinet-verify answer --from <file>\`.`,
  );
  if (remark) stderr.warn(remark);
  if (incomplete.length > 0)
    stderr.warn(`A picture is missing or damaged, so nobody can pass: ${listSome(incomplete)}.`);
}

export const define: DefineCommand = (command, context) => {
  command
    .option('--port <N>', 'default: a free one', parsePort)
    .option('--reviewer <name>', "who is judging; default: git's user.name")
    .option('--no-open', 'only print the address, even at a terminal')
    .addOption(
      new Option(
        '--export <file>',
        'write the page as one HTML file, for a reviewer with no checkout',
      )
        .argParser(htmlFile)
        .conflicts(['port', 'reviewer']),
    )
    .action(async (flags: { port?: number; reviewer?: string; open: boolean; export?: string }) => {
      if (flags.export) return writeFile(context, flags.export);
      const { stdout, stderr, host } = context;
      const settings = await context.settings();
      const interrupt = context.interrupt();
      const session = new ReviewSession(
        settings,
        flags.reviewer?.trim() || reviewerName(settings.paths.root),
      );
      const before = await session.state();
      const server = await serveReview(session, flags.port ?? 0);
      stderr.text(`${countOpen(before)} New ones appear as runs ask them. Review at:`);
      stdout.line(server.url);
      stderr.text('Each answer is saved at once. Press Ctrl-C when you are done.', {
        paint: stderr.c.dim,
      });
      if (flags.open && host.stdout.isTTY && !settings.headless) openInViewer(server.url);

      await whenAborted(interrupt);
      server.close();
      const after = await session.state();
      await session.close();
      const stop: Stop = interrupt.reason;
      if (stop.cause === 'fault') throw new UserError(stop.message);
      const answered = session.answeredHere.size;
      const next = answered > 0 ? ' `cabinet-verify signoff` makes the verdicts count in CI.' : '';
      stderr.text(`\n${plural(answered, 'question')} answered. ${countOpen(after)}${next}`);
    });
};
