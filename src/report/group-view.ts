import { causesIn } from '../core/causes.js';
import { contextFor, exhibitsOf } from '../core/exhibits.js';
import type { Question } from '../core/question.js';
import { oneLine } from '../core/text.js';
import type { PendingGroup } from '../run/groups.js';
import type { Terminal } from '../system/terminal.js';
import { labelledLines, showQuestion } from '../verdicts/questions/question-view.js';

/** Writes a group for its judge: its causes, then each question with the pictures that it adds. */
export function showGroup(
  terminal: Terminal,
  group: PendingGroup,
  members: readonly Omit<Question, 'choices'>[],
): void {
  const { c } = terminal;
  const { fact, link } = labelledLines(terminal);
  terminal.text(`${members.length} screens: ${oneLine(group.summary)}`, {
    lead: '  ? ',
    paint: c.bold,
    paintLead: c.cyan,
  });
  const causes = causesIn(group.changes);
  const fresh = causes.flatMap(({ words, seen }) => (seen ? [] : oneLine(words)));
  if (fresh.length > 0) fact('Changed', fresh.join('\n'));
  if (causes.length > fresh.length)
    fact('Seen', `${causes.length - fresh.length} more, passed on other screens`);
  const exhibits = exhibitsOf(members);
  const context = contextFor(exhibits);
  if (context) link('Picture', context.path);
  for (const { screen, views, cutOuts } of exhibits) {
    const { id, checkId, description, scenario } = screen;
    if (!screen.mayJoinGroup) {
      showQuestion(terminal, screen);
      fact('Its id', id);
      continue;
    }
    fact(
      'Asks',
      oneLine(`${id} ${checkId} ${description}${scenario ? ` · ${scenario.name}` : ''}`),
    );
    const pairs = [
      ...views.map(({ earlierPath, path, label }) => [earlierPath, path, label]),
      ...cutOuts.map(({ before, after }) => [before?.path, after?.path]),
    ];
    for (const [before, now, label] of pairs) {
      if (before) link('Before', before, label);
      if (now) link('Now', now, label);
    }
  }
}
