import type { BrowserContext } from 'playwright';
import type { Settings } from '../config/settings.js';
import type { Row } from '../core/entries.js';
import type { Evidence } from '../core/evidence.js';
import type { Fact } from '../core/fact.js';
import type { LinkedFile } from '../core/question.js';
import type { RunSummary } from '../core/run-summary.js';
import type { Scenario } from '../core/scenario.js';

export interface BrowserSetup {
  settings: Settings;
  /** Undefined for Playwright's own build, or a remote one. */
  executablePath: string | undefined;
}

export interface WorkerSetup {
  settings: Settings;
  runId: string;
}

/**
 * Where a check is made: at a step of an attempt (-1 in a hook), or wherever a plain script says.
 */
export type Place =
  { attempt: number; step: number } | { file: string; title: string; role: string };

/** `checkId` and `description` default to the step's own. */
export type Result = Pick<Row, 'verdict' | 'by'> &
  Partial<
    Pick<
      Row,
      | 'checkId'
      | 'description'
      | 'stepText'
      | 'notes'
      | 'durationMs'
      | 'screenshotPath'
      | 'pathHash'
      | 'acItemId'
      | 'costUsd'
      | 'evidence'
      | 'pageProblems'
    >
  >;

/** The picture that another tool has committed for a screen. */
export interface Snapshot {
  /** From the project folder. */
  file: string;
  shows: 'screen' | 'page' | 'element';
  /** Its hash in the evidence store. Without one, `problem` ends a sentence about the file. */
  picture?: string;
  problem?: string;
  /** Today's screen, shot in the same way, gives the same picture. */
  matches?: boolean;
}

export interface QuestionRequest {
  kind: 'check' | 'checklist';
  checkId: string;
  description: string;
  stepText?: string;
  /** In place of the step's own. */
  pathHash?: string;
  acItemId?: string | null;
  evidence?: Evidence;
  facts?: Fact[];
  files?: LinkedFile[];
  snapshot?: Snapshot;
  /** What the caller can still do before anyone is asked. */
  offers?: Need['needs'][];
}

/** What the run wants of a worker before it asks a question. */
export type Need =
  /** These differ from today's screen, perhaps only because another machine drew them. */
  | { needs: 'redraw'; baselines: Evidence[] }
  /** The page may only be slow. */
  | { needs: 'second-capture' }
  | { needs: 'copy' };

/** A failure of code that nobody awaited. */
export interface UncaughtError {
  /** The step that started the code, if that is known. Its scenario may have ended. */
  place?: { attempt: number; step: number };
  notes: string;
  /** The scenario fails anyway, so this needs a row only to take back a pass of that step. */
  onlyIfPassed?: boolean;
}

export interface Judgement {
  verdict: 'P' | 'I' | 'S' | 'N';
  notes: string;
}

export interface SignIn {
  state: Awaited<ReturnType<BrowserContext['storageState']>>;
  /** That of the page where the sign-in landed. */
  sessionStorage: [string, string][];
  landedOn: string;
}

/** What a worker, or a plain script, can ask of the run. */
export interface RunMethods {
  join(): BrowserSetup;
  /** Waits until the app is up and the run has begun. */
  setup(): Promise<WorkerSetup>;
  /** Promises the attempt's number in the run, or null when the scenario must not run. */
  begin(scenario: Scenario): Promise<number | null>;
  narrate(place: Place): void;
  record(request: { place: Place; result: Result }): Promise<void>;
  recordUncaught(error: UncaughtError): Promise<void>;
  /** The screens that would need no question, because a pass of each could be reused. */
  reusableScreens(request: { place: Place; checkId: string }): Evidence[];
  judge(request: { place: Place; query: QuestionRequest }): Promise<Judgement | Need>;
  pause(request: { place: Place; evidence?: Evidence }): Promise<void>;
  tell(request: { place: Place; text: string }): void;
  end(request: { attempt: number; stepsRun: number }): Promise<void>;
  /**
   * The role's shared sign-in. Undefined means that this attempt must sign in; the others wait for
   * it.
   */
  claimSignIn(request: { attempt: number; role: string }): Promise<SignIn | undefined>;
  /** With no `signIn`, each scenario of the role signs in by itself. */
  shareSignIn(request: { role: string; signIn?: SignIn }): void;
  abort(request: { message: string; cause: 'could-not-run' | 'aborted' }): void;
  /** A variable's value was typed into a password field. */
  keepSecret(secret: string): void;
  summary(): RunSummary;
}

/** What the run can ask of a worker. */
export interface WorkerMethods {
  stop(): Promise<void>;
}

export type CallRun = <K extends keyof RunMethods>(
  method: K,
  argument?: Parameters<RunMethods[K]>[0],
) => Promise<Awaited<ReturnType<RunMethods[K]>>>;

/** A process's line to its run. */
export interface RunLink extends WorkerSetup {
  call: CallRun;
}
