import type { Place, RunMethods, WorkerMethods, WorkerSetup } from '../browser/protocol.js';
import type { Row } from '../core/entries.js';
import { asTypedSecret } from '../core/redact.js';
import type { Scenario } from '../core/scenario.js';
import type { Peer } from '../system/peer.js';
import { within } from '../system/waiting.js';
import { Attempts } from './attempts.js';
import type { Run } from './run.js';
import { SharedSignIns } from './shared-sign-ins.js';
import { countRows, summarizeRun } from './summarize.js';
import { WorkerQuestions } from './worker-questions.js';

const WORKER_STOP_MS = 10_000;

export interface WorkerServerOptions {
  /**
   * All the scenarios of a file, where the runner knows them. They tell which one owns an issue
   * when two share a check id.
   */
  scenariosIn?(file: string): readonly Scenario[] | undefined;
  executablePath?: string;
  /** For a run that has yet to begin: workers and their browsers start meanwhile. */
  begun?: Promise<void>;
  /**
   * Something to tell the person who watches, about a scenario: a step that begins, or a browser
   * error.
   */
  onRemark?(remark: { scenario: string; kind: 'step' | 'note'; text: string }): void;
}

/** The server through which any number of processes, of any runner, record into one run. */
export class WorkerServer {
  private readonly attempts: Attempts;
  private readonly questions: WorkerQuestions;
  private readonly workers = new Set<Peer>();
  private signIns = new SharedSignIns();

  constructor(
    private readonly run: Run,
    private readonly options: WorkerServerOptions = {},
  ) {
    this.attempts = new Attempts(run);
    this.questions = new WorkerQuestions(run, this.attempts);
    run.folder.onPeer((peer) => peer.serve(this.methodsFor(peer)));
    run.teardown.add(async () => {
      await run.questionsOver();
      this.attempts.endAll();
    });
    run.teardown.add(() => this.stopWorkers());
  }

  /** With no peer, for a plain script in this process. */
  methodsFor(peer?: Peer): RunMethods {
    const { run, options, attempts, questions } = this;
    const remark = (place: Place, kind: 'step' | 'note', text: string) => {
      const scenario = attempts.at(place)?.scenario.key;
      if (scenario) options.onRemark?.({ scenario, kind, text: run.redact(text) });
    };
    const guarded = <A, R>(method: (argument: A) => R | Promise<R>) =>
      peer ? whileRunning(run, method) : async (argument: A) => method(argument);
    return {
      join: () => {
        if (peer) this.workers.add(peer);
        return { settings: run.settings, executablePath: options.executablePath };
      },
      setup: guarded<void, WorkerSetup>(async () => {
        await options.begun;
        return { settings: run.settings, runId: run.ledger.runId };
      }),
      begin: guarded((scenario) =>
        attempts.begin(scenario, options.scenariosIn?.(scenario.file) ?? [scenario], peer?.closed),
      ),
      narrate: (place) => remark(place, 'step', attempts.rowAt(place)?.description ?? ''),
      tell: ({ place, text }) => remark(place, 'note', text),
      record: guarded(({ place, result }) => {
        if (result.verdict === 'auto:fail') this.keepSecretsOfCallLog(result.notes ?? '');
        attempts.record(place, result);
      }),
      recordUncaught: guarded((error) => {
        this.keepSecretsOfCallLog(error.notes);
        attempts.recordUncaught(error);
      }),
      reusableScreens: ({ place, checkId }) => questions.reusableScreens(place, checkId),
      judge: guarded(({ place, query }) => questions.judge(place, query)),
      pause: guarded(({ place, evidence }) => questions.pause(place, evidence)),
      end: guarded(({ attempt, stepsRun }) => attempts.end(attempt, stepsRun)),
      claimSignIn: ({ attempt, role }) =>
        this.signIns.claim(role, attempts.at({ attempt })?.ended ?? AbortSignal.abort()),
      shareSignIn: ({ role, signIn }) => this.signIns.share(role, signIn),
      keepSecret: (secret) => this.keepSecret(secret),
      abort: (stop) => run.stop(stop),
      summary: () => countRows(summarizeRun(run.ledger.entries, {}), run.ledger.path),
    };
  }

  /** The rows of an attempt that has not ended. */
  rowsOf(attempt: number): readonly Row[] {
    return this.attempts.at({ attempt })?.rows ?? [];
  }

  /** Has each role sign in again, as after the app was restarted. */
  forgetSignIns(): void {
    this.signIns = new SharedSignIns();
  }

  private keepSecret(secret: string | undefined): void {
    const { secrets } = this.run.settings;
    if (secret && !secrets.includes(secret)) secrets.push(secret);
  }

  /**
   * A password that could not be typed never reached its field, but Playwright's call log quotes
   * it.
   */
  private keepSecretsOfCallLog(error: string): void {
    if (!/passw|pwd/i.test(error)) return;
    for (const [, typed = ''] of error.matchAll(/\b(?:fill|type)\("(.*)"\)$/gm))
      this.keepSecret(asTypedSecret(typed, this.run.host.env));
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

/**
 * A worker's call gets no reply during shutdown. An error, such as a ledger that cannot be written,
 * stops the run, so that it is not taken for a failed step.
 */
export function whileRunning<A, R>(
  run: Run,
  method: (argument: A) => R | Promise<R>,
): (argument: A) => Promise<R> {
  return async (argument) => {
    try {
      if (!run.stopped.aborted) return await method(argument);
    } catch (error) {
      run.fail(error);
    }
    return new Promise<R>(() => {});
  };
}
