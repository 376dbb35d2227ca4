import { readConfig } from '../../config/settings.js';
import { loadHistory } from '../../ledger/load.js';
import type { Terminal } from '../../system/terminal.js';
import { bypassesIn } from './bypasses.js';
import { allConversations } from './conversation.js';
import { installedEvents } from './install/claude-settings.js';
import { hasPreCommit } from './install/pre-commit.js';
import type { Place } from './locate.js';
import { interventionsIn } from './record.js';

const MOST_CONVERSATIONS = 5;
const MOST_EVENTS = 8;

const MEANINGS = {
  hard: 'blocks unverified work',
  soft: 'reminds, and blocks nothing',
  off: 'the hooks do nothing',
};

export function workflowStatus(place: Place) {
  const conversations = allConversations(place).map(
    ({ sessionId, mode, trigger, score, promptedAt, work }) => ({
      sessionId,
      mode,
      trigger,
      score,
      promptedAt: new Date(promptedAt).toISOString(),
      taskId: work?.taskId ?? null,
    }),
  );
  const history = loadHistory(place.projectDir);
  const events = [...interventionsIn(history), ...bypassesIn(history)].sort((a, b) =>
    a.at.localeCompare(b.at),
  );
  const count = (effect: string) => events.filter((event) => event.effect === effect).length;
  return {
    enforcement: readConfig(place.projectDir).workflow.enforcement,
    hooks: { ...installedEvents(place), preCommit: hasPreCommit(place) },
    mode: conversations[0]?.mode ?? null,
    conversations,
    enforced: count('enforced'),
    bypassed: count('bypassed'),
    paused: count('paused'),
    events,
  };
}

type Status = ReturnType<typeof workflowStatus>;

function describeHooks({ installed, missing }: Status['hooks']): string {
  if (missing.length === 0) return 'installed';
  return `${installed.length > 0 ? `missing for ${missing.join(', ')}` : 'not installed'}; run \`cabinet-verify hooks install\``;
}

const minuteOf = (time: string) => `${time.slice(0, 16).replace('T', ' ')}Z`;

export function showWorkflowStatus(terminal: Terminal, status: Status): void {
  const { c } = terminal;
  const { enforcement, hooks, conversations, events } = status;
  const field = (name: string, value: string) =>
    terminal.text(value, { lead: name.padEnd(13), paintLead: c.bold });
  field('Enforcement', `${enforcement}: ${MEANINGS[enforcement]}`);
  field('Agent hooks', describeHooks(hooks));
  field('Pre-commit', hooks.preCommit ? 'installed' : 'not installed');
  field('Mode', status.mode ?? 'none: no prompt has been seen yet');

  if (conversations.length > 0) terminal.line(`\n${c.bold('Conversations')}`);
  for (const { promptedAt, sessionId, mode, trigger, score, taskId } of conversations.slice(
    0,
    MOST_CONVERSATIONS,
  )) {
    const facts = [
      mode,
      trigger && `"${trigger}"`,
      `complexity ${score}`,
      taskId,
      sessionId.slice(0, 8),
    ];
    terminal.text(facts.filter(Boolean).join(' · '), {
      lead: `  ${minuteOf(promptedAt)}  `,
      paintLead: c.dim,
    });
  }
  for (const [effect, heading] of [
    ['bypassed', 'Bypassed'],
    ['enforced', 'Enforced'],
    ['paused', 'Stopped to ask you'],
  ] as const) {
    if (effect === 'paused' && status.paused === 0) continue;
    terminal.line(
      `\n${c.bold(heading)}: ${status[effect]}${status[effect] > MOST_EVENTS ? `, the latest ${MOST_EVENTS} shown` : ''}`,
    );
    const latest = events
      .filter((event) => event.effect === effect)
      .slice(-MOST_EVENTS)
      .reverse();
    for (const { at, rule, action, summary } of latest) {
      const paint = effect === 'bypassed' ? c.yellow : String;
      terminal.text(`${rule} ${action}: ${summary}`, {
        lead: `  ${minuteOf(at)}  `,
        paint,
        paintLead: c.dim,
      });
    }
  }
}
