import path from 'node:path';
import type { Page } from 'playwright';
import type { Settings } from '../config/settings.js';
import { explain, isDiskFull, isUserError, messageOf } from '../core/errors.js';
import type { Evidence } from '../core/evidence.js';
import { type Fact, textFacts } from '../core/fact.js';
import type { LinkedFile } from '../core/question.js';
import { normalCheckId, type Scenario, splitCheckId } from '../core/scenario.js';
import { uncoloured } from '../core/text.js';
import { itemHash, readChecklist } from '../scenarios/checklist.js';
import { idleUntil } from '../system/idling.js';
import { within } from '../system/waiting.js';
import { askAboutScreen } from './ask-about-screen.js';
import type { Taken } from './capture/capture.js';
import { rejectOnCloseOrTimeout } from './close-or-timeout.js';
import { type AskOptions, EvidenceTaker, type TakeOptions } from './evidence-taker.js';
import { unreported } from './playwright-internals.js';
import type {
  CallRun,
  Judgement,
  Place,
  QuestionRequest,
  Result,
  RunLink,
  Snapshot,
} from './protocol.js';
import type { RecentProblems } from './recent-problems.js';
import { offTheClock, runningSteps } from './step-clock.js';
import { masksOfSteps } from './step-masks.js';

const FAILURE_PICTURE_MS = 5000;
const CAPTURING = { what: 'taking the picture', event: 'close', limitMs: 300_000 } as const;

/** Where a client's checks are made: in a scenario, or wherever a plain script says. */
export interface CheckSource {
  readonly place: Place;
  readonly scenario?: Scenario;
  /** When something was last done to the page, by `performance.now()`. */
  readonly actedAt?: number;
  readonly problems?: RecentProblems;
  downloads?(): Promise<LinkedFile[]>;
}

/** What a runner may add to a question. */
export interface RunnerExtras {
  facts?: Fact[];
  /** Called after the capture, and only for a screen that has no pass to reuse. */
  snapshot?(): Promise<Snapshot>;
}

/**
 * Makes checks and asks questions, and reports them to the run. Each scenario has its own, and so
 * has a plain script.
 */
export class CheckClient {
  /** Errors that already have their row. */
  readonly recordedErrors = new Set<unknown>();
  /** Checks and questions that have begun and have no result yet. */
  readonly unfinished = new Set<{ name: string }>();
  readonly evidence: EvidenceTaker;
  private readonly call: CallRun;
  private readonly settings: Settings;

  constructor(
    { call, settings }: RunLink,
    private readonly source: CheckSource,
  ) {
    this.call = call;
    this.settings = settings;
    this.evidence = new EvidenceTaker(settings, masksOfSteps(source.scenario));
  }

  /** A step's code keeps its own place, even if it runs on after the step has ended. */
  get place(): Place {
    return runningSteps.getStore()?.place ?? this.source.place;
  }

  async record(result: Result): Promise<void> {
    if (!runningSteps.getStore()?.timedOut)
      await this.call('record', { place: this.place, result });
  }

  /** Hides a value from now on, in this scenario's evidence and in all that the run writes. */
  async keepSecret(secret: string): Promise<void> {
    if (this.settings.secrets.includes(secret)) return;
    this.settings.secrets.push(secret);
    await this.call('keepSecret', secret);
  }

  /**
   * Records a failure with a picture, if the page can still give one, and pauses there when asked
   * to.
   */
  async recordFailure(
    page: Page | undefined,
    error: unknown,
    result: Partial<Result>,
  ): Promise<void> {
    if (runningSteps.getStore()?.timedOut) return;
    this.recordedErrors.add(error);
    await offTheClock(async () => {
      const shown = this.settings.screenshotOnFailure ? page : undefined;
      const evidence =
        shown &&
        (await within(
          FAILURE_PICTURE_MS,
          this.evidence.quickly(shown).catch(() => undefined),
        ));
      const { clean } = this.evidence.texts;
      const pageProblems = this.source.problems?.lines(clean);
      const notes = clean(uncoloured(messageOf(error)));
      await this.record({
        ...result,
        verdict: 'auto:fail',
        by: 'auto',
        notes,
        evidence,
        pageProblems,
      });
      if (this.settings.pauseOnFail && this.source.scenario)
        await this.call('pause', { place: this.place, evidence });
    });
  }

  async check(page: () => Page | undefined, name: string, assertion: () => unknown): Promise<void> {
    const began = performance.now();
    const result = () => ({
      ...splitCheckId(name),
      durationMs: Math.round(performance.now() - began),
    });
    try {
      // `() => page.isVisible(...)` looks like an assertion, and would otherwise pass whatever it
      // found.
      if ((await this.tracked(name, assertion)) === false)
        throw new Error('The check returned false.');
    } catch (error) {
      // The row waits for a picture, and the scenario must not end green meanwhile.
      await this.tracked(name, () => this.recordFailure(page(), error, result()));
      throw error;
    }
    const passed = result();
    await this.record({
      ...passed,
      verdict: 'auto:pass',
      by: 'auto',
      evidence: await this.pictureIfWanted(page(), name),
    });
  }

  /**
   * `done` shows the screen of an automatic check beside a criterion. The check has passed, with or
   * without it.
   */
  private async pictureIfWanted(
    page: Page | undefined,
    name: string,
  ): Promise<Evidence | undefined> {
    const { place, source } = this;
    const step = 'step' in place ? source.scenario?.steps[place.step] : undefined;
    if (!page || !step || !this.settings.picturedChecks.includes(step.pathHash)) return undefined;
    return this.asking(name, () =>
      this.captureOrStop(page, { actedAt: source.actedAt }, async () => []),
    ).then(
      ({ evidence }) => evidence,
      () => undefined,
    );
  }

  ask(
    page: Page | null | undefined,
    checkId: string,
    description: string,
    options: AskOptions = {},
    extras: RunnerExtras = {},
  ): Promise<Judgement> {
    const { place } = this;
    return this.asking(checkId, async () => {
      const given = options.downloads?.map((link) => ({
        name: link.name,
        path: path.resolve(link.path),
      }));
      const downloads = async () => given ?? (await this.source.downloads?.()) ?? [];
      const query = {
        kind: 'check',
        checkId: normalCheckId(checkId),
        description,
        acItemId: options.acItemId,
        facts: extras.facts,
      } as const;
      const passed = page
        ? await this.call('reusableScreens', { place, checkId: query.checkId })
        : [];
      let files: LinkedFile[] = [];
      const judge = async (more: Pick<QuestionRequest, 'evidence' | 'offers'>) => {
        files = await downloads();
        const snapshot =
          passed.length === 0 && !this.settings.smoke ? await extras.snapshot?.() : undefined;
        const whole = { ...query, files, snapshot, ...more };
        return idleUntil('judge', this.call('judge', { place, query: whole }));
      };
      if (!page) return (await judge({})) as Judgement;
      return unreported(page, async () => {
        const judgement = await askAboutScreen(page, {
          settings: this.settings,
          passed,
          actedAt: this.source.actedAt,
          take: (taking) => this.captureOrStop(page, { ...options, ...taking }, downloads),
          judge,
        });
        await this.evidence.questionAsked(page, files);
        return judgement;
      });
    });
  }

  walkChecklist(file: string, givenRole?: string): Promise<void> {
    const { place } = this;
    const role =
      givenRole ?? ('role' in place ? place.role : (this.source.scenario?.role ?? 'unknown'));
    const stepHash =
      'step' in place ? (this.source.scenario?.steps[place.step]?.pathHash ?? '') : '';
    return this.asking(file, async () => {
      for (const item of readChecklist(this.settings.paths.root, file)) {
        const query = {
          kind: 'checklist' as const,
          checkId: item.id,
          description: item.title,
          stepText: `manual-checklist [${role}]: ${item.title}`,
          pathHash: itemHash(stepHash, item),
          facts: textFacts(
            item.doLine ? `Do: ${item.doLine}` : undefined,
            item.expectLine ? `Expect: ${item.expectLine}` : undefined,
            ...item.extra,
          ),
        };
        const at = 'file' in place && !place.file ? { file, title: file, role } : place;
        await idleUntil('judge', this.call('judge', { place: at, query }));
      }
    });
  }

  /**
   * A disk that cannot take the picture is no fault of the app's, so it ends the run and fails no
   * check. So does a mistake in the question, except in a test, which fails at its own line.
   */
  private async captureOrStop(
    page: Page,
    options: TakeOptions,
    downloads: () => Promise<LinkedFile[]>,
  ): Promise<Taken> {
    try {
      return await rejectOnCloseOrTimeout(this.evidence.take(page, options, downloads), {
        ...CAPTURING,
        source: page,
      });
    } catch (error) {
      const message = explain(error);
      const failsAlone = this.source.scenario?.isCoded && isUserError(error) && !isDiskFull(error);
      if (message && !failsAlone) await this.call('abort', { cause: 'could-not-run', message });
      throw error;
    }
  }

  private async tracked<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const entry = { name };
    this.unfinished.add(entry);
    try {
      return await work();
    } finally {
      this.unfinished.delete(entry);
    }
  }

  private asking<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.tracked(name, () => offTheClock(work));
  }
}
