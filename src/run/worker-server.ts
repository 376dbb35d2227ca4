import type {
  Judgement,
  Place,
  QuestionRequest,
  Result,
  RunMethods,
  UncaughtError,
  WorkerMethods,
  WorkerSetup,
} from '../browser/protocol.js';
import { isHumanPass, isRealVerdict, OUTSIDE_SCENARIO, type Row } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import { viewsOf } from '../core/evidence.js';
import { type Choice, isAnswer } from '../core/question.js';
import { asTypedSecret } from '../core/redact.js';
import { type Scenario, titleOf } from '../core/scenario.js';
import type { Peer } from '../system/channel.js';
import { within } from '../system/waiting.js';
import { anchorOf } from '../verdicts/anchor.js';
import { verdictsOn } from '../verdicts/check-verdicts.js';
import { orElse } from '../verdicts/comparer.js';
import { assess, judge, recordReported } from '../verdicts/judge.js';
import { newQuestion } from '../verdicts/questions/port.js';
import type { VerdictRequest } from '../verdicts/request.js';
import { Attempt } from './attempt.js';
import { OUTSIDE_FAILURE } from './outside-failure.js';
import type { Run } from './run.js';
import { SharedSignIns } from './shared-sign-ins.js';
import { countRows, summarizeRun } from './summarize.js';

const WORKER_STOP_MS = 10_000;

const PAUSE_CHOICES: Choice[] = [
  { value: 'continue', key: 'C', words: [], label: 'continue', meaning: 'go on with the next scenario' },
  { value: 'abort', key: 'A', words: [], label: 'abort', meaning: 'stop the run here' },
];

export interface WorkerServerOptions {
  /** The scenarios of a Gherkin file, by the path that Cucumber gives it. */
  scenariosAt(path: string): readonly Scenario[];
  executablePath?: string;
  /** For a run that has yet to begin: workers and their browsers start meanwhile. */
  begun?: Promise<void>;
  /** Something to tell the person who watches, about a scenario: a step that begins, or a browser error. */
  onRemark?(remark: { scenario: string; kind: 'step' | 'note'; text: string }): void;
}

/** The server that workers talk to. It turns what they report into ledger lines and questions. */
export class WorkerServer {
  private readonly open = new Map<number, Attempt>();
  /** The scenario key of every attempt, also of those that have ended. */
  private readonly keys = new Map<number, string>();
  private readonly latest = new Map<string, Attempt>();
  private readonly workers = new Set<Peer>();
  private signIns = new SharedSignIns();
  private nextId = 1;

  constructor(
    private readonly run: Run,
    private readonly options: WorkerServerOptions,
  ) {
    run.onPeer((peer) => peer.serve(this.methodsFor(peer)));
    run.teardown.add(async () => {
      await run.questionsOver();
      for (const id of this.open.keys()) this.end(id, -1);
    });
    run.teardown.add(() => this.stopWorkers());
  }

  /** With no peer, for a plain script in this process. */
  methodsFor(peer?: Peer): RunMethods {
    const { run, options } = this;
    const remark = (place: Place, kind: 'step' | 'note', text: string) => {
      const scenario = this.attemptAt(place)?.scenario.key;
      if (scenario) options.onRemark?.({ scenario, kind, text: run.redact(text) });
    };
    // What fails once the run is stopping fails because of that, so a worker is simply left waiting. A ledger that cannot
    // be written stops the run: it must not pass for a failed step.
    const whileRunning =
      <A, R>(method: (argument: A) => R | Promise<R>) =>
      async (argument: A): Promise<R> => {
        try {
          if (!peer || !run.stopped.aborted) return await method(argument);
        } catch (error) {
          if (!peer) throw error;
          run.fail(error);
        }
        return new Promise<R>(() => {});
      };
    return {
      join: () => {
        if (peer) this.workers.add(peer);
        return { settings: run.settings, executablePath: options.executablePath };
      },
      setup: whileRunning<void, WorkerSetup>(async () => {
        await options.begun;
        return { settings: run.settings, runId: run.ledger.runId };
      }),
      begin: whileRunning((pickle) => this.begin(pickle, peer)),
      narrate: (place) => remark(place, 'step', this.rowAt(place)?.description ?? ''),
      tell: ({ place, text }) => remark(place, 'note', text),
      record: whileRunning(({ place, result }) => this.record(place, result)),
      recordUncaught: whileRunning((error) => this.recordUncaught(error)),
      passedScreens: ({ place, checkId }) => this.passedScreens(place, checkId),
      judge: whileRunning(({ place, query }) => this.judge(place, query)),
      pause: whileRunning(({ place, evidence }) => this.pause(place, evidence)),
      end: whileRunning(({ attempt, stepsRun }) => this.end(attempt, stepsRun)),
      claimSignIn: ({ attempt, role }) =>
        this.signIns.claim(role, this.open.get(attempt)?.ended ?? AbortSignal.abort()),
      shareSignIn: ({ role, signIn }) => this.signIns.share(role, signIn),
      keepSecret: (secret) => this.keepSecret(secret),
      abort: (stop) => run.stop(stop),
      summary: () => countRows(summarizeRun(run.ledger.entries, {}), run.ledger.path),
    };
  }

  private begin({ path, line, steps }: Parameters<RunMethods['begin']>[0], peer: Peer | undefined) {
    const siblings = this.options.scenariosAt(path);
    const atLine = siblings.filter(({ gherkin }) => gherkin.line === line);
    // A Cucumber that we did not start reads the user's own file, and so runs only the first variant.
    const scenario = atLine.find(({ gherkin }) => gherkin.path === path) ?? atLine[0];
    if (!scenario || scenario.steps.map((step) => step.text).join('\n') !== steps.join('\n')) {
      throw new UserError(`${scenario?.file ?? path} was changed during the run. Run it again.`);
    }
    const previous = this.latest.get(scenario.key);
    if (previous?.barsRetry) return null;
    const attempt = new Attempt(this.run, scenario, siblings, (previous?.number ?? 0) + 1);
    const id = this.nextId++;
    this.open.set(id, attempt);
    this.keys.set(id, scenario.key);
    this.latest.set(scenario.key, attempt);
    peer?.closed.addEventListener('abort', () => void this.loseWorker(id), { signal: attempt.ended });
    return { attempt: id, scenario };
  }

  private async loseWorker(id: number): Promise<void> {
    try {
      if (this.run.stopped.aborted) return;
      const notes = 'The process that ran this scenario ended before the scenario did.';
      this.record(
        { attempt: id, step: -1 },
        { verdict: 'auto:fail', by: 'auto', checkId: 'worker', description: 'a worker was lost', notes },
      );
      this.end(id, -1);
    } catch (error) {
      this.run.fail(error);
    }
  }

  private end(id: number, stepsRun: number): void {
    this.open.get(id)?.end(stepsRun);
    this.open.delete(id);
  }

  private keepSecret(secret: string | undefined): void {
    const { secrets } = this.run.settings;
    if (secret && !secrets.includes(secret)) secrets.push(secret);
  }

  /** A password that could not be typed never reached its field, but Playwright's call log quotes it. */
  private keepSecretsOfCallLog(error: string): void {
    if (!/passw|pwd/i.test(error)) return;
    for (const [, typed = ''] of error.matchAll(/\b(?:fill|type)\("(.*)"\)$/gm))
      this.keepSecret(asTypedSecret(typed, this.run.host.env));
  }

  private attemptAt(place: Place): Attempt | undefined {
    return 'attempt' in place ? this.open.get(place.attempt) : undefined;
  }

  /** Undefined for an attempt that is over: a step that timed out may still be running. */
  private rowAt(place: Place): VerdictRequest['row'] | undefined {
    if ('attempt' in place) return this.attemptAt(place)?.rowAt(place.step);
    const unplaced = { ...OUTSIDE_SCENARIO, checkId: '', description: '', pathHash: '' };
    return { ...unplaced, scenarioFile: place.file, scenarioTitle: place.title, role: place.role };
  }

  private pictureOf(evidence: Evidence | null | undefined): string | null {
    return evidence?.pictures[0] ? this.run.store.pathOf(evidence.pictures[0]) : null;
  }

  private record(place: Place, result: Result): void {
    const at = this.rowAt(place);
    if (!at) return;
    if (result.verdict === 'auto:fail') this.keepSecretsOfCallLog(result.notes ?? '');
    const given = Object.fromEntries(Object.entries(result).filter(([, value]) => value !== undefined)) as Result;
    const draft = { ...at, screenshotPath: this.pictureOf(result.evidence), ...given };
    const attempt = this.attemptAt(place);
    const row = recordReported(this.run, draft, attempt?.siblings);
    attempt?.rows.push(row);
  }

  /** An error of an attempt that has ended goes to its scenario's latest attempt, which is the one that counts. */
  private recordUncaught({ place, notes, onlyIfPassed }: UncaughtError): void {
    this.keepSecretsOfCallLog(notes);
    const attempt = place && this.latest.get(this.keys.get(place.attempt) ?? '');
    if (attempt) attempt.failAt(place.step, notes, { onlyIfPassed, isFinal: !this.open.has(place.attempt) });
    else this.run.record({ ...OUTSIDE_FAILURE, notes });
  }

  /** Has each role sign in again, as after the app was restarted. */
  forgetSignIns(): void {
    this.signIns = new SharedSignIns();
  }

  private reuseIn(attempt: Attempt | undefined): VerdictRequest['reuse'] {
    if (attempt?.scenario.tags.some((tag) => tag === '@always-ask' || tag === '@video')) return 'always-ask';
    return (this.run.settings.skipFreshPasses ?? this.run.defers) ? 'on' : 'off';
  }

  private passedScreens(place: Place, checkId: string): Evidence[] {
    const [at, attempt] = [this.rowAt(place), this.attemptAt(place)];
    if (!at || this.reuseIn(attempt) !== 'on') return [];
    const { history, ledger } = this.run;
    const { looks } = verdictsOn(history, { ...at, checkId }, attempt?.siblings, ledger.code.fingerprint);
    return looks.filter(isHumanPass).flatMap(({ evidence }) => (evidence && !evidence.flaw ? evidence : []));
  }

  private async judge(place: Place, query: QuestionRequest): Promise<Judgement | 'look-again'> {
    const at = this.rowAt(place);
    if (!at) return { verdict: 'S', notes: 'Not asked: the scenario has ended.' };
    const attempt = this.attemptAt(place);
    const { kind, facts = [], files = [], canLookAgain, pathHash = at.pathHash, ...fields } = query;
    const anchor = attempt && 'step' in place ? anchorOf(attempt.scenario, place.step) : undefined;
    const request: VerdictRequest = {
      row: { ...at, ...fields, pathHash, anchor, screenshotPath: this.pictureOf(query.evidence) },
      question: { kind, facts, files, scenario: this.scenarioAt(place) },
      reuse: this.reuseIn(attempt),
      siblings: attempt?.siblings,
    };
    const assessment = await assess(this.run, request);
    const isChanged = !assessment.freshness.fresh && assessment.freshness.reason === 'screen-changed';
    const [judged, seen] = [assessment.verdicts.last?.evidence, query.evidence];
    const mayLookAgain = isChanged && canLookAgain && request.reuse === 'on' && judged && seen;
    if (mayLookAgain && (await this.run.comparer('mayBeSlow', judged, seen).catch(orElse(false)))) return 'look-again';
    const row: Row = await judge(this.run, request, { assessment, signal: attempt?.ended });
    attempt?.rows.push(row);
    return {
      verdict: isRealVerdict(row) ? (row.verdict.slice(-1) as Judgement['verdict']) : 'S',
      notes: row.notes ?? '',
    };
  }

  private scenarioAt(place: Place) {
    if (!('attempt' in place)) return place.file ? { name: place.title, file: place.file, steps: [] } : undefined;
    const scenario = this.attemptAt(place)?.scenario;
    const steps = scenario?.steps.slice(0, place.step + 1) ?? [];
    return (
      scenario && {
        name: titleOf(scenario),
        ...(scenario.variant && { variant: scenario.variant }),
        file: scenario.file,
        line: steps.at(-1)?.line,
        steps: steps.map((step) => `${step.keyword} ${step.text}`),
      }
    );
  }

  private async pause(place: Place, evidence: Evidence | undefined): Promise<void> {
    const question = newQuestion({
      kind: 'pause',
      checkId: this.rowAt(place)?.checkId ?? '',
      description: 'This step failed, and the browser is still open on it. Continue or abort?',
      choices: PAUSE_CHOICES,
      views: viewsOf(evidence, (hash) => this.run.store.pathOf(hash)),
      scenario: this.scenarioAt(place),
    });
    const reply = await this.run.ask(question, (given) => given, this.attemptAt(place)?.ended);
    if (isAnswer(reply) && reply.choice === 'abort')
      this.run.stop({ cause: 'aborted', message: 'Aborted after a failure.' });
  }

  private async stopWorkers(): Promise<void> {
    const stopping = [...this.workers].map((peer) =>
      peer
        .remote<WorkerMethods>()('stop')
        .catch(() => {}),
    );
    await within(WORKER_STOP_MS, Promise.all(stopping));
  }
}
