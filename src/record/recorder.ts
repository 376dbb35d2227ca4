// Follows a person through the pages of one browser context, and keeps the bar in them up to date.
import pLimit from 'p-limit';
import type { BrowserContext, Frame, Page } from 'playwright';
import { loadedFrames } from '../browser/capture/kit.js';
import { framePath, inFrame } from '../browser/naming/naming.js';
import { settle } from '../browser/navigation.js';
import { pageScript } from '../browser/page-script.js';
import type { ScenarioSession } from '../browser/scenario-session.js';
import type { Visitor } from '../runner/visitor.js';
import { within } from '../system/waiting.js';
import { type EndState, endStateOf } from './end-state.js';
import { Journal, type Step } from './journal.js';
import { type Action, type BarState, REPORT, type Report, SHOW } from './protocol.js';
import type { Uploads } from './uploads.js';

const LOOK_EVERY_MS = 500;
const LAST_LOOK_MS = 15_000;

interface RecorderOptions {
  uploads: Uploads;
  onStart(): void;
  /** Saves the steps, and gives the last one as the flow has it. */
  onSteps(steps: readonly Step[]): string | undefined;
  onError(error: unknown): void;
}

export class Recorder implements Visitor {
  /** The flow's earlier steps have passed, and the person has had the page. */
  hasBegun = false;
  /** The screen as the person left it. */
  end: EndState | undefined;
  private readonly journal = new Journal();
  private bar: BarState = {
    isOn: false,
    count: 0,
    line: 'Use the app. Each step is saved at once.',
  };
  /** Reports are taken one at a time, since finding a frame's selector takes a while. */
  private readonly queue = pLimit(1);
  private readonly looks = pLimit(1);
  private readonly framePaths = new WeakMap<Frame, Promise<string[]>>();
  private readonly visited = new Set<Page>();
  /** The pages whose next document is the app's doing. */
  private readonly leaving = new WeakSet<Page>();
  /** What each page last asked for, before any redirect. */
  private readonly requested = new WeakMap<Page, string>();
  private session: ScenarioSession | undefined;
  private page: Page | undefined;
  private finish = () => {};

  constructor(private readonly options: RecorderOptions) {}

  get steps(): readonly Step[] {
    return this.journal.steps;
  }

  async prepare(context: BrowserContext): Promise<void> {
    await context.exposeBinding(REPORT, async ({ frame }, report: Report) => {
      if (this.bar.isOn) await this.inTurn(() => this.take(report, frame));
      return this.bar;
    });
    await context.addInitScript(pageScript('record'));
  }

  /** Resolves once the person has pressed Finish, or closed the last tab. */
  async takeOver(session: ScenarioSession): Promise<void> {
    const { page } = session.world;
    const context = page.context();
    // A page that breaks under the person's hands must not lose the recording. The replay reports
    // it.
    session.faults.stop();
    [this.session, this.page, this.hasBegun] = [session, page, true];
    const finished = new Promise<void>((resolve) => {
      this.finish = resolve;
    });
    for (const open of context.pages()) {
      this.visited.add(open);
      this.follow(open);
    }
    context.on('page', (opened) => {
      void this.inTurn(() => this.journal.amend({ kind: 'hadEffect' }));
      this.follow(opened);
    });
    // With a listener here, a dialog stays open for the person to answer.
    context.on('close', this.finish).on('dialog', () => {});
    this.bar.isOn = true;
    this.options.onStart();
    this.show();
    // A window that is closed cannot be read any more.
    const looking = setInterval(() => this.looks.activeCount || this.noteEnd(), LOOK_EVERY_MS);
    await finished;
    clearInterval(looking);
    await this.queue(() => {});
    await within(
      LAST_LOOK_MS,
      settle(session).catch(() => {}),
    );
    await within(LAST_LOOK_MS, this.noteEnd());
    this.bar.isOn = false;
    this.show();
  }

  private noteEnd(): Promise<void> {
    const { page, session, journal } = this;
    return this.looks(async () => {
      if (!page || !session) return;
      const { steps } = this;
      const masks = [...session.settings.config.evidence.mask, ...journal.masks];
      const end = await endStateOf(page, session.world.baseUrl, masks).catch(() => undefined);
      if (end && this.steps === steps) this.end = end;
    });
  }

  private follow(page: Page): void {
    page.on('close', () => page.context().pages().length === 0 && this.finish());
    page.on('download', () =>
      this.inTurn(() => {
        this.leaving.delete(page);
        this.journal.amend({ kind: 'wasDownload' });
      }),
    );
    page.on('request', (request) => {
      if (
        request.isNavigationRequest() &&
        !request.redirectedFrom() &&
        !request.frame().parentFrame()
      )
        this.requested.set(page, request.url());
    });
  }

  private inTurn(work: () => unknown): Promise<unknown> {
    const andSave = async () => {
      const before = this.steps;
      await work();
      if (this.steps === before) return;
      this.end = undefined;
      this.bar = {
        ...this.bar,
        count: this.steps.length,
        line: this.options.onSteps(this.steps) ?? 'No steps yet.',
      };
      this.show();
    };
    return this.queue(andSave).catch(this.options.onError);
  }

  private show(changes: Partial<BarState> = {}): void {
    this.bar = { ...this.bar, ...changes };
    const frames = this.page?.context().pages().flatMap(loadedFrames) ?? [];
    // A frame that is between two documents asks for the state when it has its next one.
    for (const frame of frames)
      frame
        .evaluate(([name, state]) => Reflect.get(window, name)?.(state), [SHOW, this.bar] as const)
        .catch(() => {});
  }

  private async take(report: Report, frame: Frame): Promise<void> {
    const { journal } = this;
    const page = frame.page();
    const atRest = { picking: undefined, asking: undefined };
    switch (report.kind) {
      case 'hello':
        // Now, since a frame may be gone by the time that a click in it is reported.
        if (frame.parentFrame()) this.framePaths.delete(frame);
        return void this.pathOf(frame);
      case 'finish':
        return this.finish();
      case 'undo':
        journal.undo();
        return this.show(atRest);
      case 'cancel':
        return this.show(atRest);
      case 'notice':
        return this.show({ line: report.text });
      case 'pick':
        return this.show({ ...atRest, picking: report.picking });
      case 'askAboutScreen':
        return this.show({ ...atRest, asking: {} });
      case 'askAbout':
        // A question cannot look into a frame, so it shows the whole frame.
        return this.show({
          ...atRest,
          asking: { selector: (await this.pathOf(frame))[0] ?? report.selector },
        });
      case 'mask':
        journal.addMask(report.selector);
        return this.show({
          ...atRest,
          line: `${report.selector} is masked in the questions from here on.`,
        });
      case 'file':
        this.options.uploads.save(report.name, Buffer.from(report.base64, 'base64'));
        return void this.options.onSteps(this.steps);
      case 'leaving':
        this.leaving.add(page);
        return journal.amend({ kind: 'hadEffect' });
      case 'neededKeys':
        return journal.pressEachKeyIn(report.element);
      case 'neededFocus':
        return journal.keepLastFocusMove();
      case 'arrived':
        return this.arrived(page, report.how);
      case 'wasDrag':
        return journal.amend({ ...report, to: inFrame(report.to, await this.pathOf(frame)) });
      case 'hadEffect':
      case 'wasDouble':
      case 'wasDownload':
      case 'wasNothing':
        return journal.amend(report);
      default:
        return this.act(report, frame);
    }
  }

  private async act(action: Action, frame: Frame): Promise<void> {
    const page = frame.page();
    if (action.kind === 'back' || action.kind === 'navigate') this.leaving.add(page);
    else if (action.kind !== 'dialog') this.leaving.delete(page);
    this.turnTo(page);
    if ('target' in action)
      this.journal.add({ ...action, target: inFrame(action.target, await this.pathOf(frame)) });
    else
      this.journal.add(
        action.kind === 'navigate' ? { ...action, url: this.routeOf(action.url) } : action,
      );
    if (action.kind === 'ask' || action.kind === 'assert')
      this.show({ picking: undefined, asking: undefined });
  }

  /**
   * A document that the app did not ask for came from the address bar, or from the browser's own
   * buttons.
   */
  private arrived(page: Page, how: string): void {
    const isTheApps = this.leaving.delete(page);
    if (isTheApps || !this.visited.has(page)) return;
    this.turnTo(page);
    if (how === 'reload') this.journal.add({ kind: 'reload' });
    else if (how === 'back_forward') this.journal.add({ kind: 'back' });
    else
      this.journal.add({
        kind: 'navigate',
        url: this.routeOf(this.requested.get(page) ?? page.url()),
      });
  }

  private turnTo(page: Page): void {
    if (page === this.page) return;
    this.journal.add({ kind: 'tab', to: this.visited.has(page) ? 'previous' : 'new' });
    this.visited.add(page);
    this.page = page;
  }

  private routeOf(url: string): string {
    const base = this.session?.world.baseUrl;
    return base && url.startsWith(`${base}/`) ? url.slice(base.length) : url;
  }

  private pathOf(frame: Frame): Promise<string[]> {
    const known = this.framePaths.get(frame) ?? framePath(frame).catch(() => ['iframe']);
    this.framePaths.set(frame, known);
    return known;
  }
}
