import type {
  BrowserContext,
  Locator,
  Page,
  PlaywrightTestOptions,
  TestInfo,
} from '@playwright/test';
import { nameLocator } from '../../browser/capture/named-locators.js';
import { prepareForCapture } from '../../browser/capture/prepare.js';
import type { AskOptions } from '../../browser/evidence-taker.js';
import { unreported } from '../../browser/playwright-internals.js';
import type { CallRun, Result, RunLink, Snapshot } from '../../browser/protocol.js';
import { ScenarioSession } from '../../browser/scenario-session.js';
import { watchPasswordFields } from '../../browser/typed-passwords.js';
import type { ScenarioWorld } from '../../browser/world.js';
import { type ContextOptions, secretsOfContext } from '../../config/browser-context.js';
import { SMOKE_NOTE } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { textFacts } from '../../core/fact.js';
import { asTypedSecret, secretsIn } from '../../core/redact.js';
import type { Scenario } from '../../core/scenario.js';
import { uncoloured } from '../../core/text.js';
import { withoutLogin } from '../../core/urls.js';
import { TEST_CHECK_ID } from '../../scenarios/coded.js';
import { idDispenser } from '../../scenarios/flows/check-ids.js';
import type { Peer } from '../../system/peer.js';
import type { HostMethods, Unsettled } from './protocol.js';
import { reachHost } from './start-host.js';
import { refuseBlankPage, subjectOf } from './subject.js';
import { scenarioOfTest } from './test-names.js';
import { failWith } from './unsettled.js';

/** As long as a capture may take. */
const CAPTURE_MS = 300_000;
const ANNOTATION = 'cabinet-verify';
const NOT_WATCHED =
  "This page's browser context was opened outside the test, so errors, messages and downloads on the way here are not listed.";

export type TestOptions = Pick<
  PlaywrightTestOptions,
  'baseURL' | 'httpCredentials' | 'extraHTTPHeaders'
> & { headless: boolean };

/** One question of a test. */
export interface Asked extends Pick<AskOptions, 'ignoreDownloads' | 'acItemId'> {
  page: Page;
  id: string;
  description: string;
  selector?: string | Locator;
  mask: (string | Locator)[];
  timeout?: number;
  /** The stack of the call. */
  caller: string;
  snapshot?(): Promise<Snapshot>;
}

/** A context is watched for one test only: what it exposes to its pages cannot be added twice. */
const watched = new WeakSet<BrowserContext>();

/** One try at a test, in its worker. Each of its browser contexts has a session. */
export class TestAttempt {
  /** How many screenshots with no name it has taken. */
  unnamedScreenshots = 0;
  private readonly sessions = new Map<BrowserContext, ScenarioSession>();
  private readonly nextId = idDispenser(new Set([TEST_CHECK_ID]));
  /** By check id. */
  private readonly callers = new Map<string, string>();
  /** The questions that are under way, or that threw and were not tried again. */
  private readonly unasked = new Set<Pick<Asked, 'id' | 'description'>>();

  private constructor(
    readonly testInfo: TestInfo,
    private readonly peer: Peer,
    readonly link: RunLink,
    private readonly scenario: Scenario,
    private readonly attempt: number,
  ) {}

  /** Gives what an earlier try has left instead, if this is a retry that could only hide it. */
  static async begin(testInfo: TestInfo, options: TestOptions): Promise<TestAttempt | Unsettled> {
    const { config, titlePath, project, testId, retry } = testInfo;
    const peer = await reachHost(config);
    try {
      const host = peer.remote<HostMethods>();
      const { settings, runId } = await host('open');
      const names = {
        rootDir: config.rootDir,
        titlePath,
        project: project.name,
        location: testInfo,
      };
      const scenario = scenarioOfTest(settings.paths.root, names);
      const attempt = await host('beginTest', { id: testId, scenario, isRetry: retry > 0 });
      if (typeof attempt !== 'number') {
        peer.close();
        return attempt;
      }
      const call = peer.remote() as CallRun;
      const { baseURL, headless, ...sent } = options;
      const secrets = [
        ...secretsIn({ ...process.env, baseURL }),
        ...secretsOfContext(sent as ContextOptions),
      ].filter((secret) => !settings.secrets.includes(secret));
      for (const secret of secrets) await call('keepSecret', secret);
      const own = {
        ...settings,
        ...{ headless, forwardConsole: false, narrate: false },
        baseUrl:
          baseURL && URL.canParse(baseURL)
            ? withoutLogin(baseURL).replace(/\/+$/, '')
            : settings.baseUrl,
        secrets: [...settings.secrets, ...secrets],
      };
      return new TestAttempt(testInfo, peer, { call, runId, settings: own }, scenario, attempt);
    } catch (error) {
      peer.close();
      throw error;
    }
  }

  async watch(context: BrowserContext): Promise<void> {
    if (watched.has(context)) return;
    watched.add(context);
    const session = await this.sessionOf(context);
    await unreported(context, async () => {
      await prepareForCapture(context, this.link.settings.config.evidence);
      // A suite's own assertions say whether an error page is wanted. Its judge sees it as an event.
      await session.attach(context, { failsBrokenPages: false });
      await watchPasswordFields(context, (typed) => {
        if (asTypedSecret(typed, process.env)) session.checks.keepSecret(typed).catch(() => {});
      });
    });
  }

  async ask({ page, id, description, selector, mask, timeout, ...asked }: Asked): Promise<void> {
    const { caller, snapshot, ignoreDownloads, acItemId } = asked;
    const pending = { id, description };
    this.unasked.add(pending);
    await refuseBlankPage(page);
    const subject = await subjectOf(page, selector, timeout);
    // Only now, so that a second try in `toPass` has the id of the first.
    const checkId = this.nextId(id, false);
    this.callers.set(checkId, caller);
    const { checks, context } = await this.sessionOf(page.context());
    const masks = mask.map((one) => (typeof one === 'string' ? one : nameLocator(one)));
    const options = { selector: subject.selector, mask: masks, ignoreDownloads, acItemId };
    const facts = textFacts(subject.remark, context ? undefined : NOT_WATCHED);
    const { notes } = await this.offTheClock(() =>
      checks.ask(page, checkId, description, options, { facts, snapshot }),
    );
    if (notes === SMOKE_NOTE) this.annotate(`Smoke run: nobody judged "${description}".`);
    for (const one of this.unasked) {
      if (one.id === id) this.unasked.delete(one);
      if (one === pending) break;
    }
  }

  /** Records a question that the command line has turned off. */
  async skip({ id, description }: Pick<Asked, 'id' | 'description'>, why: string): Promise<void> {
    const check = { checkId: this.nextId(id, false), description };
    await this.record({ ...check, verdict: 'human:S', by: 'smoke', notes: why });
    this.annotate(`Nobody judged "${description}": ${why}`);
  }

  /** Said once in a run. */
  async notice(text: string): Promise<void> {
    if (await this.peer.remote<HostMethods>()('notice', text)) this.annotate(text);
  }

  /** Throws if a question is open or an issue stands. */
  async end(): Promise<void> {
    const { testInfo, attempt } = this;
    const [forgotten] = this.unasked;
    const missingAwait =
      forgotten !== undefined &&
      testInfo.status === 'passed' &&
      `"${forgotten.description}" had not been asked when the test ended. Put \`await\` before its call, and do not catch its error.`;
    try {
      const stepsRun = await this.recordResult(missingAwait || undefined);
      const left = await this.peer.remote<HostMethods>()('endTest', {
        ...{ id: testInfo.testId, attempt, stepsRun },
      });
      if (missingAwait) throw new UserError(missingAwait);
      await failWith(testInfo, left, { callers: this.callers });
    } finally {
      this.peer.close();
    }
  }

  /** Records what the test's own assertions came to, and gives how many steps have run. */
  private async recordResult(ownFailure: string | undefined): Promise<number> {
    const { status, expectedStatus, errors, duration } = this.testInfo;
    if (status === 'skipped') return 0;
    if (status === 'interrupted') return -1;
    const check = { description: "The test's own assertions", durationMs: duration };
    if (status === expectedStatus && !ownFailure) {
      await this.record({ ...check, verdict: 'auto:pass', by: 'auto' });
      return 1;
    }
    const messages = errors.map(({ message, value }) => uncoloured(message ?? value ?? ''));
    const failure = ownFailure ?? (messages.join('\n\n') || 'It was expected to fail, but passed.');
    const sessions = [...this.sessions.values()];
    // It gets no picture: the masks of the questions that it did not reach are unknown.
    await this.record({
      ...{ ...check, verdict: 'auto:fail', by: 'auto' },
      notes: sessions.reduce((text, { checks }) => checks.evidence.texts.clean(text), failure),
      pageProblems: sessions.flatMap(
        ({ problems, checks }) => problems.lines(checks.evidence.texts.clean) ?? [],
      ),
    });
    return 0;
  }

  private record(result: Result): Promise<void> {
    return this.link.call('record', { place: { attempt: this.attempt, step: 0 }, result });
  }

  private annotate(description: string): void {
    this.testInfo.annotations.push({ type: ANNOTATION, description });
  }

  private async sessionOf(context: BrowserContext): Promise<ScenarioSession> {
    const known = this.sessions.get(context);
    if (known) return known;
    const world = { context, baseUrl: this.link.settings.baseUrl ?? '' } as ScenarioWorld;
    const session = new ScenarioSession(this.link, this.scenario, this.attempt, world);
    this.sessions.set(context, session);
    await session.beginStep(0);
    return session;
  }

  /** A capture takes longer than a screenshot, and must not use up the test's time. */
  private async offTheClock<T>(work: () => Promise<T>): Promise<T> {
    const { testInfo } = this;
    if (testInfo.timeout === 0) return work();
    const [began, before] = [performance.now(), testInfo.timeout];
    testInfo.setTimeout(before + CAPTURE_MS);
    // A hook or a fixture may have a clock of its own, which can be set but not read.
    if (testInfo.timeout === before) return work();
    try {
      return await work();
    } finally {
      testInfo.setTimeout(testInfo.timeout - CAPTURE_MS + Math.ceil(performance.now() - began));
    }
  }
}
