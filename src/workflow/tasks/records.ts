import * as z from 'zod';
import { type Row, verdictOf } from '../../core/entries.js';
import { type Answer, isAnswer, type Question } from '../../core/question.js';
import type { DataOf } from '../../core/topics.js';
import type { History } from '../../ledger/history/history.js';
import type { Run } from '../../run/run.js';
import { recordAnswer, recordNoAnswer } from '../../verdicts/judge.js';
import { newQuestion } from '../../verdicts/questions/port.js';
import type { Current } from './checkpoint.js';

const TOPIC = 'task' as const;

const attempt = { snapshot: z.string(), attempt: z.number(), startedAt: z.string() };
const eventSchema = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('checked'),
    ...attempt,
    errors: z.array(z.object({ source: z.string(), message: z.string() })),
  }),
  z.object({
    event: z.literal('decided'),
    ...attempt,
    action: z.string().nullable(),
    override: z.boolean().optional(),
  }),
]);

/** A row of the task loop. Its `checkId` is the task's id, and its `scenarioFile` the task list. */
export type TaskEvent = z.infer<typeof eventSchema> & { row: Row };

export function taskEvents(history: History): TaskEvent[] {
  return history.rowsOf(TOPIC).flatMap((row) => {
    const { data } = eventSchema.safeParse(row.data);
    return data ? { ...data, row } : [];
  });
}

const VERDICTS: Record<string, string> = { continue: 'P', revise: 'I', rollback: 'I' };

/** Writes one task's rows. */
export class TaskRecords {
  constructor(
    private readonly run: Run,
    private readonly listName: string,
    private readonly current: Current,
  ) {}

  checked(succeeded: boolean): void {
    const { findings, durationMs } = this.current;
    const errors = findings.flatMap(({ source, message, severity }) =>
      severity === 'error' ? { source, message } : [],
    );
    this.run.ledger.record({
      ...this.row({ event: 'checked', errors }, 'ran'),
      ...(succeeded || errors.length > 0
        ? {
            verdict: succeeded ? 'auto:pass' : 'auto:fail',
            by: 'auto',
            notes: errors.map(({ message }) => message).join('\n'),
          }
        : { verdict: 'human:S', by: 'unanswered', notes: 'Not everything was checked.' }),
      durationMs,
    });
  }

  continuedUnreviewed(): void {
    const row = this.row({ event: 'decided', action: 'continue' }, 'review');
    this.run.ledger.record({
      ...row,
      verdict: 'auto:pass',
      by: 'auto',
      notes: 'Continued without review: the mode is disabled.',
    });
  }

  /**
   * `onAnswer` runs before the judge is told that the answer was taken. Gives why there was none,
   * if so.
   */
  ask(
    question: Pick<Question, 'description' | 'choices' | 'facts' | 'files'>,
    { succeeded, onAnswer }: { succeeded: boolean; onAnswer(answer: Answer): void },
  ): Promise<Answer | string> {
    const { run, listName } = this;
    const checkId = this.current.taskId;
    const held =
      run.history.verdicts.on({ scenarioFile: listName, checkId })?.issues.values() ?? [];
    const issues = [...held].filter((row) => !run.history.verdicts.isReplaced(row.id));
    const askedAt = performance.now();
    return run.ask(
      newQuestion({ kind: 'task', checkId, ...question, earlier: issues.map(verdictOf) }),
      (reply) => {
        const action = isAnswer(reply) ? reply.choice : null;
        const override = action === 'continue' && !succeeded;
        const row = {
          ...this.row(
            { event: 'decided', action, ...(override && { override }) },
            override ? 'override' : (action ?? 'review'),
          ),
          durationMs: Math.round(performance.now() - askedAt),
        };
        if (!isAnswer(reply)) {
          recordNoAnswer(run.ledger, row, reply);
          return reply.reason === 'smoke' ? 'A smoke run answers no questions.' : reply.why;
        }
        recordAnswer(
          run.ledger,
          row,
          { ...reply, choice: override ? 'N' : (VERDICTS[reply.choice] ?? 'S') },
          issues,
        );
        onAnswer(reply);
        return reply;
      },
    );
  }

  private row(
    data: Pick<DataOf<'task'>, 'event' | 'errors' | 'action' | 'override'>,
    step: string,
  ) {
    const { taskId, title, snapshot, attempt, startedAt } = this.current;
    return {
      topic: TOPIC,
      scenarioFile: this.listName,
      scenarioTitle: `${taskId}: ${title}`,
      checkId: taskId,
      description: `${title} (${step})`,
      attempt,
      data: { ...data, snapshot, attempt, startedAt },
    };
  }
}
