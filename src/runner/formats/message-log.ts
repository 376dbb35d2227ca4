import type { Envelope, GherkinDocument, Pickle } from '@cucumber/messages';
import { redactValues } from '../../core/redact.js';
import type { WrittenScenario } from '../../core/scenario.js';
import { pickleLine } from '../pickle-line.js';

const SAME_IN_EACH_BATCH = ['meta', 'stepDefinition', 'hook', 'parameterType'] as const;

/** One try at a scenario, as Cucumber tells it. */
export interface TestCaseRun {
  scenario: WrittenScenario;
  /** From 1, as in the ledger. */
  attempt: number;
  /** Its hooks and steps in order, each step with its index in the scenario. */
  testSteps: { id: string; index: number | undefined }[];
}

function idsIn(node: unknown): string[] {
  if (node === null || typeof node !== 'object') return [];
  return Object.entries(node).flatMap(([key, value]) => (key === 'id' ? value : idsIn(value)));
}

/**
 * Cucumber's messages of a run. A run may start Cucumber several times, as for `@serial` scenarios;
 * here that reads as once.
 */
export class MessageLog {
  readonly envelopes: Envelope[] = [];
  /** By the id of each `testCaseStarted`. */
  readonly testCaseRuns = new Map<string, TestCaseRun>();
  private readonly documents = new Map<string, GherkinDocument>();
  private readonly pickles = new Map<string, Pickle>();
  private readonly testCases = new Map<string, Omit<TestCaseRun, 'attempt'>>();
  private readonly scenarioAt: Map<string, WrittenScenario>;
  /** A later batch's ids for what the first has named already. */
  private readonly firstIds = new Map<string, string>();
  private runId: string | undefined;

  /** Without `keep`, it only follows which scenario each message is about. */
  constructor(
    scenarios: readonly WrittenScenario[],
    private readonly keep: boolean,
  ) {
    this.scenarioAt = new Map(
      scenarios.map((scenario) => [`${scenario.gherkin.path}:${scenario.gherkin.line}`, scenario]),
    );
  }

  add(given: Envelope): void {
    const envelope =
      this.firstIds.size > 0
        ? redactValues(given, (text) => this.firstIds.get(text) ?? text)
        : given;
    if (this.isRepeat(envelope)) return;
    const { gherkinDocument, pickle, testRunStarted, testCase, testCaseStarted } = envelope;
    if (gherkinDocument) this.documents.set(gherkinDocument.uri ?? '', gherkinDocument);
    if (pickle) this.pickles.set(pickle.id, pickle);
    if (testRunStarted) this.runId = testRunStarted.id ?? '';
    if (testCase) this.place(testCase);
    const placed = testCaseStarted && this.testCases.get(testCaseStarted.testCaseId);
    if (placed)
      this.testCaseRuns.set(testCaseStarted.id, {
        ...placed,
        attempt: testCaseStarted.attempt + 1,
      });
    if (this.keep) this.envelopes.push(envelope);
  }

  private isRepeat(envelope: Envelope): boolean {
    if (this.runId === undefined) return false;
    const { source, gherkinDocument, testRunStarted } = envelope;
    const first = this.documents.get((source ?? gherkinDocument)?.uri ?? '');
    if (first && gherkinDocument) {
      const ids = idsIn(first);
      for (const [at, id] of idsIn(gherkinDocument).entries()) this.firstIds.set(id, ids[at] ?? id);
    }
    if (testRunStarted?.id) this.firstIds.set(testRunStarted.id, this.runId);
    return Boolean(first ?? testRunStarted) || SAME_IN_EACH_BATCH.some((kind) => envelope[kind]);
  }

  private place({ id, pickleId, testSteps }: NonNullable<Envelope['testCase']>): void {
    const pickle = this.pickles.get(pickleId);
    const document = pickle && this.documents.get(pickle.uri);
    const scenario =
      document &&
      this.scenarioAt.get(`${pickle.uri.replaceAll('\\', '/')}:${pickleLine(document, pickle)}`);
    if (!scenario) return;
    const indexes = new Map(pickle.steps.map((step, index) => [step.id, index]));
    this.testCases.set(id, {
      scenario,
      testSteps: testSteps.map((step) => ({
        id: step.id,
        index: indexes.get(step.pickleStepId ?? ''),
      })),
    });
  }
}
