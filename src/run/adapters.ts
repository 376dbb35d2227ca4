import type { Settings } from '../config/settings.js';
import type { Stop } from '../core/entries.js';
import type { Host } from '../core/host.js';
import { originIn } from '../core/origin.js';
import type { Question } from '../core/question.js';
import { INTERRUPTED, TERMINAL_CLOSED } from '../core/stops.js';
import { reviewerName } from '../system/git.js';
import type { Terminal } from '../system/terminal.js';
import { HandshakeAdapter } from '../verdicts/questions/handshake.js';
import type { Adapter } from '../verdicts/questions/port.js';
import { TerminalAdapter } from '../verdicts/questions/terminal-prompt.js';
import { deferAdapter, smokeAdapter } from '../verdicts/questions/unattended.js';

interface Asker {
  settings: Settings;
  host: Host;
  terminal: Terminal;
  defers: boolean;
  stop(reason: Stop): void;
}

interface Ways {
  /** Leads to the outer run, for a nested one. */
  relay: Adapter | undefined;
  /** A question is open again, because its answer was refused. */
  onRefusal(question: Question): void;
}

/** How a run reaches its judge. */
export function chooseAdapter(run: Asker, { relay, onRefusal }: Ways): Adapter {
  const { settings, host, terminal } = run;
  if (run.defers) return deferAdapter;
  if (settings.smoke) return smokeAdapter;
  if (relay) return relay;
  if (!host.stdin.isTTY)
    return new HandshakeAdapter({
      paths: settings.paths,
      timeoutMs: settings.verdictTimeoutMs,
      terminal,
      onRefusal,
      origin: originIn(host, 'handshake'),
    });
  return new TerminalAdapter({
    stdin: host.stdin,
    terminal,
    autoOpenScreenshots: settings.autoOpenScreenshots,
    reviewer: reviewerName(settings.paths.root),
    origin: originIn(host, 'terminal'),
    onLeave: (how) => run.stop(how === 'interrupt' ? INTERRUPTED : TERMINAL_CLOSED),
  });
}
