import type { PendingGroup } from '../run/groups.js';
import { isSharedBy, type SharedContext } from '../run/pending-list.js';
import type { Terminal } from '../system/terminal.js';
import type { PendingQuestion } from '../verdicts/questions/port.js';
import { labelledLines, showFacts, showQuestion } from '../verdicts/questions/question-view.js';
import { showGroup } from './group-view.js';

interface Listing {
  questions: PendingQuestion[];
  shared: SharedContext[];
  groups: PendingGroup[];
}

const HEADINGS = {
  agent: 'For the agent, with --agent or `done --answers`',
  person: 'For the person',
};

function showContext(terminal: Terminal, { kind, taskId, facts, files }: SharedContext): void {
  terminal.text(`With each ${kind} question${taskId ? ` of ${taskId}` : ''}:`, { lead: '  ' });
  showFacts(terminal, facts);
  for (const { name, path } of files) labelledLines(terminal).link('Open', path, name);
}

function howToAnswer(
  { id, questions }: PendingGroup,
  { choices, firstHand }: PendingQuestion,
): string {
  const line = `cabinet-verify answer ${id} <${choices.join('|')}> [notes]${questions.length > 1 ? ' [--except <ids>]' : ''}`;
  return firstHand
    ? `${line}\nNo agent can relay a pass. Give it in your own terminal, or in \`cabinet-verify review\`.`
    : line;
}

/** Writes the open questions under whom they are for, each with the command that answers it. */
export function showPending(terminal: Terminal, { questions, shared, groups }: Listing): void {
  const byId = new Map(questions.map((question) => [question.id, question]));
  const unshown = new Set(shared);
  for (const [who, heading] of Object.entries(HEADINGS)) {
    const theirs = groups.filter((group) => byId.get(group.questions[0] ?? '')?.for === who);
    if (theirs.length > 0) terminal.line(terminal.c.bold(heading));
    for (const group of theirs) {
      const members = group.questions.flatMap((id) => byId.get(id) ?? []);
      const first = members[0] as PendingQuestion;
      const context = shared.find((one) => isSharedBy(first, one));
      if (context && unshown.delete(context)) showContext(terminal, context);
      if (members.length > 1) showGroup(terminal, group, members);
      else showQuestion(terminal, first);
      terminal.text(`${howToAnswer(group, first)}\n`, { lead: '    ', paint: terminal.c.dim });
    }
  }
}
