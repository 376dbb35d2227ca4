import type { Question } from '../core/question.js';
import { oneLine } from '../core/text.js';
import type { PendingGroup } from '../run/groups.js';
import type { Terminal } from '../system/terminal.js';
import { labelledLines } from '../verdicts/questions/question-view.js';

/** Writes a group for its judge: one screen whole, every distinct change, and each question. */
export function showGroup(
  terminal: Terminal,
  group: PendingGroup,
  members: readonly Omit<Question, 'choices'>[],
): void {
  const { c } = terminal;
  const { fact, link } = labelledLines(terminal);
  const views = members[0]?.views ?? [];
  terminal.text(`${members.length} screens: ${oneLine(group.summary)}`, {
    lead: '  ? ',
    paint: c.bold,
    paintLead: c.cyan,
  });
  for (const view of views) link('Picture', view.path, views.length > 1 ? view.label : '');
  for (const { summary, seen, before, after, lines = [] } of group.changes) {
    fact(
      'Changed',
      [summary + (seen ? ' (passed already)' : ''), ...lines].map(oneLine).join('\n'),
    );
    if (before) link('Before', before.path);
    if (after) link('Now', after.path);
  }
  for (const { id, checkId, description, scenario } of members)
    fact(
      'Asks',
      oneLine(`${id} ${checkId} ${description}${scenario ? ` · ${scenario.name}` : ''}`),
    );
}
