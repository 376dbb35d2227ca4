import { type Fact, labelledFact, textFacts } from '../../core/fact.js';
import type { Choice } from '../../core/question.js';
import { duration, listSome, oneLine } from '../../core/text.js';
import type { CheckResult } from '../gates/check.js';
import { MARKS } from '../gates/view.js';
import type { ListedTask } from '../task-list/task.js';
import type { Current } from './checkpoint.js';
import { IGNORED_NOT_COVERED } from './rollback.js';
import type { FileChange } from './types.js';

const OUTPUT_LINES = 8;
const MOST_LINE_CHARS = 200;
const FAULT_LINES = 4;

const ABORT: Choice = {
  value: 'abort',
  key: 'A',
  words: [],
  label: 'Abort',
  meaning: 'stop; the next run resumes here',
};

export function reviewChoices(succeeded: boolean): Choice[] {
  const override = {
    meaning: 'accept it all the same; needs a note, and is recorded as an override',
    needsNote: 'Not every check passed. To continue all the same, add a note that says why',
  };
  const accept = succeeded ? { meaning: 'accept it, and tick its box' } : override;
  return [
    { value: 'continue', key: 'C', words: [], label: 'Continue', ...accept },
    {
      value: 'revise',
      key: 'R',
      words: [],
      label: 'Revise',
      meaning: 'run it again, with your note as instructions',
      needsNote: 'Revise needs instructions. Add a note that says what to change',
    },
    {
      value: 'rollback',
      key: 'B',
      words: ['back'],
      label: 'Back',
      meaning: 'undo its changes, and mark it failed',
    },
    {
      value: 'skip',
      key: 'S',
      words: [],
      label: 'Skip',
      meaning: 'leave it open; its changes stay',
    },
    ABORT,
  ];
}

export const DO_IT_CHOICES: Choice[] = [
  {
    value: 'done',
    key: 'D',
    words: ['continue'],
    label: 'Done',
    meaning: 'you have done it; check it now',
  },
  { value: 'skip', key: 'S', words: [], label: 'Skip', meaning: 'leave it open' },
  ABORT,
];

export const DID_NOTHING =
  'The command changed no file, and no criterion shows that the task is done.';

/** What a person needs to know to carry a task out. */
export function describeTask(
  { description, criteria }: ListedTask,
  { revisions }: Current,
): Fact[] {
  return [
    ...textFacts(description),
    ...labelledFact('Criteria', criteria.map(brief)),
    ...labelledFact('Revise', revisions.slice(-1)),
    ...textFacts('It has no "run:" line, and no --exec was given.'),
  ];
}

export const HALF_DONE_CHOICES: Choice[] = [
  {
    value: 'keep',
    key: 'K',
    words: [],
    label: 'Keep',
    meaning: 'run the task again, on top of these changes',
  },
  {
    value: 'undo',
    key: 'U',
    words: ['rollback', 'back'],
    label: 'Undo',
    meaning: 'undo them, then run the task again',
  },
  ABORT,
];

function brief(text: string): string {
  const line = oneLine(text.trim().split('\n')[0] ?? '');
  return line.length > MOST_LINE_CHARS ? `${line.slice(0, MOST_LINE_CHARS)}…` : line;
}

function lastLines(output: string, count: number): string[] {
  return output
    .split(/[\r\n]/)
    .filter((line) => line.trim())
    .slice(-count)
    .map(brief);
}

export function describeChanges(changes: readonly FileChange[], shared: readonly string[]): Fact[] {
  const named = (paths: readonly string[]) => (paths.length > 0 ? [oneLine(listSome(paths))] : []);
  const ofType = (type: FileChange['type']) =>
    named(changes.flatMap((change) => (change.type === type ? change.path : [])));
  return [
    ...labelledFact('Changes', changes.length === 0 ? ['none'] : []),
    ...labelledFact('Created', ofType('created')),
    ...labelledFact('Modified', ofType('modified')),
    ...labelledFact('Deleted', ofType('deleted')),
    ...labelledFact(
      'Yours',
      named(shared).map(
        (files) => `${files}: edited while the task was not running, so never undone`,
      ),
    ),
  ];
}

/** The command's side of an attempt. */
export function describeAttempt(
  { attempt, durationMs, findings, output }: Current,
  succeeded: boolean,
  changes: Fact[],
): Fact[] {
  const own = findings.filter(({ source }) => source === 'command' || source === 'setup');
  const messages = (severity: string) =>
    own.flatMap((found) => (found.severity === severity ? brief(found.message) : []));
  const hasFailed = findings.some(({ severity }) => severity === 'error');
  const status = succeeded
    ? 'succeeded'
    : hasFailed
      ? 'FAILED'
      : 'INCOMPLETE: not everything was checked';
  return [
    ...labelledFact('Status', [attempt > 1 ? `${status} (attempt ${attempt})` : status]),
    ...labelledFact('Duration', [duration(durationMs)]),
    ...changes,
    ...labelledFact('Errors', messages('error')),
    ...labelledFact('Warnings', messages('warning')),
    ...labelledFact('Output', messages('error').length > 0 ? lastLines(output, OUTPUT_LINES) : []),
  ];
}

export function describeChecks(results: readonly CheckResult[]): Fact[] {
  const lines = results.flatMap(
    ({ stage, name, label = name, status, detail, output = '', warnings = [] }) => {
      const title = brief(stage === 'regression' ? `regression of ${label}` : label);
      const more = [
        ...(status === 'fail' ? lastLines(output, FAULT_LINES) : []),
        ...warnings.slice(0, FAULT_LINES).map((line) => `! ${brief(line)}`),
      ];
      return [
        `${MARKS[status][0]} ${title}${status === 'pass' ? '' : ` · ${brief(detail)}`}`,
        ...more.map((line) => `  ${line}`),
      ];
    },
  );
  return labelledFact('Checks', lines.length > 0 ? lines : ['none was run']);
}

export function describeLimits(warnings: readonly string[]): Fact[] {
  return labelledFact('Note', [...warnings, IGNORED_NOT_COVERED]);
}
