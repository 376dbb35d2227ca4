// The open questions in the form that `pending` prints, with nothing said twice.
import type { Fact } from '../core/fact.js';
import type { LinkedFile } from '../core/question.js';
import type { PendingQuestion } from '../verdicts/questions/port.js';

/** The facts and files that every listed question of one kind and task has. */
export interface SharedContext {
  kind: PendingQuestion['kind'];
  taskId?: string;
  facts: Fact[];
  files: LinkedFile[];
}

const taskOf = (question: PendingQuestion) => ('taskId' in question ? question.taskId : undefined);
const isAmong = <T>(items: readonly T[], item: T) =>
  items.some((one) => JSON.stringify(one) === JSON.stringify(item));

export function isSharedBy(question: PendingQuestion, { kind, taskId }: SharedContext): boolean {
  return question.kind === kind && taskOf(question) === taskId;
}

function contextOf(first: PendingQuestion, questions: readonly PendingQuestion[]): SharedContext[] {
  const context = {
    kind: first.kind,
    taskId: taskOf(first),
    facts: first.facts,
    files: first.files,
  };
  const members = questions.filter((question) => isSharedBy(question, context));
  if (members[0] !== first || members.length === 1) return [];
  const facts = first.facts.filter((fact) =>
    members.every((member) => isAmong(member.facts, fact)),
  );
  const files = first.files.filter((file) =>
    members.every((member) => isAmong(member.files, file)),
  );
  return facts.length + files.length > 0 ? [{ ...context, facts, files }] : [];
}

function withoutContext(
  question: PendingQuestion,
  { facts, files }: SharedContext,
): PendingQuestion {
  return {
    ...question,
    facts: question.facts.filter((fact) => !isAmong(facts, fact)),
    files: question.files.filter((file) => !isAmong(files, file)),
  };
}

/** Takes what the questions of the given kinds have in common out of each of them. */
export function shareContext(
  questions: readonly PendingQuestion[],
  kinds: readonly PendingQuestion['kind'][],
) {
  const shared = questions.flatMap((question) =>
    kinds.includes(question.kind) ? contextOf(question, questions) : [],
  );
  return {
    shared,
    questions: questions.map((question) => {
      const context = shared.find((one) => isSharedBy(question, one));
      return context ? withoutContext(question, context) : question;
    }),
  };
}

/** The rules are for our own use, and a refusal explains the one that was broken. */
export function fullForm({ rules, ...question }: PendingQuestion) {
  return question;
}

/** Without the fields that repeat others, that only the ledger needs, or that are empty. */
export function shortForm(question: PendingQuestion) {
  const { screenshotPath, pathHash, reason, mayJoinGroup, meanings, ...rest } = fullForm(question);
  const isVerdict = question.choices.every((choice) => 'PISN'.includes(choice));
  const fields = Object.entries({ ...rest, meanings: isVerdict ? null : meanings });
  return Object.fromEntries(
    fields.filter(([, value]) => value !== null && !(Array.isArray(value) && !value.length)),
  );
}
