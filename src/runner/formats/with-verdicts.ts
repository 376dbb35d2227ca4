// Cucumber sees an I or an unanswered question as a step that passed. Here its messages are made to
// say what the ledger says.
import fs from 'node:fs';
import type { Attachment, Envelope, TestStepFinished, TestStepResult } from '@cucumber/messages';
import { isFailure, isRealVerdict, isRow, type Row, type ScenarioEnd } from '../../core/entries.js';
import { viewsOf } from '../../core/evidence.js';
import { judgeOf } from '../../core/question.js';
import { redactValues } from '../../core/redact.js';
import type { WrittenScenario } from '../../core/scenario.js';
import { uncoloured } from '../../core/text.js';
import type { Run } from '../../run/run.js';
import { resultOf, summarizeRun } from '../../run/summarize.js';
import { withoutFlowMark } from '../flow-mark.js';
import { redactedContent } from './attachments.js';
import type { MessageLog, TestCaseRun } from './message-log.js';

/** Keys whose values a formatter's logic depends on. */
const NOT_TEXT = new Set([
  'status',
  'type',
  'keyword',
  'keywordType',
  'mediaType',
  'contentEncoding',
  'body',
]);

interface LedgerAttempt {
  rows: Row[];
  end?: ScenarioEnd;
}

function describeRow(row: Row): string {
  const verdict = isRealVerdict(row)
    ? `${row.verdict} by ${judgeOf(row)}`
    : row.by === 'auto'
      ? row.verdict
      : `not asked (${row.by})`;
  return [`${row.checkId} ${row.description}: ${verdict}`, row.notes].filter(Boolean).join('\n');
}

/** A row that is at no step, such as a hook's, goes with the last hook. */
function testStepOf(row: Row, { scenario, testSteps }: TestCaseRun): string | undefined {
  const exact = scenario.steps.findIndex(
    ({ line, pathHash }) => line === row.line && pathHash === row.pathHash,
  );
  const index =
    exact >= 0 ? exact : scenario.steps.findIndex(({ line, check }) => line === row.line && check);
  return (testSteps.find((step) => step.index === index) ?? testSteps.at(-1))?.id;
}

function correctedResult(
  result: TestStepResult,
  rows: Row[],
  isIncomplete: boolean,
): TestStepResult {
  if (String(result.status) === 'FAILED') return result;
  const message = rows.filter(isFailure).map(describeRow).join('\n');
  if (message)
    return { ...result, status: 'FAILED' as never, message, exception: { type: 'Error', message } };
  return isIncomplete ? { ...result, status: 'PENDING' as never } : result;
}

class Rewriter {
  private readonly attempts = new Map<string, LedgerAttempt>();
  private readonly scenarioIn: Map<string, WrittenScenario>;

  constructor(
    private readonly log: MessageLog,
    private readonly run: Run,
  ) {
    for (const entry of run.ledger.entries) {
      if (!isRow(entry) && entry.kind !== 'scenario-end') continue;
      const key = `${entry.scenario} ${entry.attempt}`;
      const attempt = this.attempts.get(key) ?? { rows: [] };
      this.attempts.set(key, attempt);
      if (isRow(entry)) attempt.rows.push(entry);
      else attempt.end = entry;
    }
    this.scenarioIn = new Map(
      [...log.testCaseRuns.values()].map(({ scenario }) => [scenario.gherkin.path, scenario]),
    );
  }

  rewrite(envelope: Envelope): Envelope[] {
    const { testCaseStarted, testStepStarted, testStepFinished, testCaseFinished, attachment } =
      envelope;
    const id =
      testCaseStarted?.id ??
      (testStepStarted ?? testStepFinished ?? testCaseFinished ?? attachment)?.testCaseStartedId;
    const testCase = this.log.testCaseRuns.get(id ?? '');
    // Cucumber may retry a scenario that we refuse to run again, after an I.
    if (testCase && testCase.attempt > 1 && !this.attemptOf(testCase)) return [];
    if (attachment)
      return [this.attached(attachment, redactedContent(attachment, this.run.redact))];
    if (testCase && testStepFinished) return this.finishStep(testStepFinished, testCase);
    if (testCase && testCaseFinished) {
      const willBeRetried =
        this.attemptOf({ ...testCase, attempt: testCase.attempt + 1 }) !== undefined;
      return [{ testCaseFinished: { ...testCaseFinished, willBeRetried } }];
    }
    return [this.renamed(envelope)];
  }

  private attemptOf({ scenario, attempt }: TestCaseRun): LedgerAttempt | undefined {
    return this.attempts.get(`${scenario.key} ${attempt}`);
  }

  private attached(
    about: Omit<Attachment, 'body' | 'contentEncoding'>,
    content: string | Buffer,
  ): Envelope {
    // Formatters expect any picture in base64, also one that is text.
    const isPlain = typeof content === 'string' && !about.mediaType.startsWith('image/');
    const body = isPlain ? content : Buffer.from(content).toString('base64');
    return {
      attachment: { ...about, body, contentEncoding: (isPlain ? 'IDENTITY' : 'BASE64') as never },
    };
  }

  private finishStep(finished: TestStepFinished, testCase: TestCaseRun): Envelope[] {
    const { testCaseStartedId, testStepId, timestamp } = finished;
    const { rows: all = [], end } = this.attemptOf(testCase) ?? {};
    const rows = all.filter((row) => testStepOf(row, testCase) === testStepId);
    const at = { testCaseStartedId, testStepId, timestamp };
    const attachments = rows.flatMap((row) => [
      this.attached(
        { ...at, mediaType: 'text/x.cucumber.log+plain' },
        this.run.redact(describeRow(row)),
      ),
      ...viewsOf(row.evidence, (hash) => this.run.store.pathOf(hash))
        .filter(({ path }) => fs.existsSync(path))
        .map(({ label, path }) =>
          this.attached(
            { ...at, mediaType: 'image/png', fileName: `${row.checkId} ${label}.png` },
            fs.readFileSync(path),
          ),
        ),
    ]);
    const { smokePasses = false } = this.run.ledger.plan;
    const ranToEnd =
      testStepId !== testCase.testSteps.at(-1)?.id || end?.result !== 'incomplete' || end.ranToEnd;
    const isIncomplete = resultOf(rows, { ranToEnd, smokePasses }) === 'incomplete';
    const testStepResult = correctedResult(finished.testStepResult, rows, isIncomplete);
    return [...attachments, { testStepFinished: { ...finished, testStepResult } }];
  }

  /** Gherkin that we generated goes by the user's own file, and by its variant. */
  private renamed(envelope: Envelope): Envelope {
    const { source, gherkinDocument, pickle } = envelope;
    const scenario = this.scenarioIn.get(
      (source ?? gherkinDocument ?? pickle)?.uri?.replaceAll('\\', '/') ?? '',
    );
    if (!scenario) return envelope;
    const suffix = scenario.variant ? ` (variant: ${scenario.variant})` : '';
    const uri = scenario.file + suffix;
    if (source) return { source: { ...source, uri } };
    if (pickle) return { pickle: { ...pickle, uri, name: pickle.name + suffix } };
    const feature = gherkinDocument?.feature && {
      ...gherkinDocument.feature,
      name: gherkinDocument.feature.name + suffix,
    };
    return { gherkinDocument: { comments: [], ...gherkinDocument, uri, feature } };
  }
}

/** The run's messages with our checks, verdicts and pictures, our outcome, and no secret. */
export function withVerdicts(log: MessageLog, run: Run): Envelope[] {
  const rewriter = new Rewriter(log, run);
  const finished = log.envelopes.findLast((envelope) => envelope.testRunFinished)?.testRunFinished;
  const success = summarizeRun(run.ledger.entries, {}).exitCode === 0;
  const clean = (text: string) => run.redact(uncoloured(withoutFlowMark(text)));
  return log.envelopes
    .flatMap((envelope) => (envelope.testRunFinished ? [] : rewriter.rewrite(envelope)))
    .concat(finished ? { testRunFinished: { ...finished, success } } : [])
    .map((envelope) => redactValues(envelope, clean, NOT_TEXT));
}
