import { InvalidArgumentError } from 'commander';
import type { Stop } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import type { State } from '../../review/protocol.js';
import { serveReview } from '../../review/server.js';
import { ReviewSession } from '../../review/session.js';
import { reviewerName } from '../../system/git.js';
import { openInViewer } from '../../system/subprocess.js';
import { whenAborted } from '../../system/waiting.js';
import type { DefineCommand } from '../context.js';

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

export const define: DefineCommand = (command, context) => {
  command
    .option('--port <N>', 'default: a free one', parsePort)
    .option('--reviewer <name>', "who is judging; default: git's user.name")
    .option('--no-open', 'only print the address, even at a terminal')
    .action(async (flags: { port?: number; reviewer?: string; open: boolean }) => {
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
