// Decides which pictures show all that a person could see of a page, takes them, and checks that
// they do.
import type { ElementHandle, Frame } from 'playwright';
import { areaOf, snapped } from '../../core/box.js';
import { pageLabel, UNDER_BARS } from '../../core/evidence.js';
import type { View } from '../../core/view.js';
import { type Camera, MOST_PARTS, PART_HEIGHT, type Picture } from './camera.js';
import { inEachFrame, inOneTrip, inPage, loadedFrames } from './kit.js';
import type { RegionId, Survey } from './page-protocol.js';
import { MOST_SCREENS, Scroller, type Target } from './scroll-through.js';

const MOST_AREAS = 40;
const MOST_STOPS = 10;
/** Rounding alone can make a document seem larger than its window by this much. */
const SLACK = 2;

export interface ShotView extends Pick<View, 'kind' | 'label'> {
  picture: Picture;
  /** The same, with the passing messages taken out. */
  plain?: Picture;
  /** For the screen of a page that scrolls: its place in the page. */
  at?: { x: number; y: number };
  /** For a screen whose empty part is cut away: where in the window its picture begins. */
  cutAt?: { x: number; y: number };
  /** The region of the main frame that it shows, and how far down in that it starts. */
  shows?: { id: RegionId; top: number };
}

export interface Shots {
  views: ShotView[];
  /** Of a whole page only. */
  title?: string;
  /** What the pictures leave out at a stated limit, in words. */
  omitted: string[];
  /** A list or the page goes on past its limit. */
  isCut: boolean;
  tooTall: boolean;
  passingMessages: string[];
  hasPlain: boolean;
  /** Scrolling made the page draw or load more. */
  reacted: boolean;
}

const pixels = (count: number) => `${count.toLocaleString('en')} px`;

/** One capture's pictures of one page. */
export class ViewShooter {
  private readonly shots: Shots = {
    views: [],
    omitted: [],
    isCut: false,
    tooTall: false,
    passingMessages: [],
    hasPlain: false,
    reacted: false,
  };
  private readonly surveys = new Map<Frame, Survey>();
  private readonly scroller: Scroller;
  private readonly main: Frame;

  /** With a `subject`, that element is shown in place of the page. */
  constructor(
    private readonly camera: Camera,
    private readonly subject: ElementHandle | undefined,
  ) {
    this.scroller = new Scroller(camera);
    this.main = camera.page.mainFrame();
  }

  /** Shoots what the user has in view: the screen, or the part of it that shows the subject. */
  async shootFirstView(): Promise<Shots> {
    const { camera, shots, subject, main } = this;
    const surveys = await this.surveyFrames();
    shots.passingMessages = surveys.flatMap((survey) => survey.passingMessages);
    // A canvas or a video may show its passed picture for one frame only.
    if (surveys.some((survey) => survey.hasMedia)) camera.stillPictures = new Set();
    shots.hasPlain = surveys.some((survey) => survey.hasMessageFrames);
    const { window, document, isZoomed, title } = await this.surveyOf(main);
    if (!subject) shots.title = title;
    camera.isZoomed = isZoomed;
    camera.needsProof = isZoomed || document.width > window.width;
    if (subject && (await inPage(main, 'isPartlyHidden', 'subject'))) return shots;

    const box = subject && (await inPage(main, 'boxOfSubject'));
    if (box && areaOf(box) === 0) return shots;
    const take = async () => [box ? await camera.window(box) : await camera.screen()];
    const [picture] = (await camera.untilStill(take)) as [Picture];
    const [plain] = await this.withoutMessages(take);
    const hasMore = isZoomed || document.height > window.height || document.width > window.width;
    if (box || !hasMore)
      camera.expectSize(box ? 'The element' : 'The page', [picture], box ?? document);
    shots.views.push(
      box
        ? { kind: 'element', label: 'Element', picture, plain, shows: { id: 'subject', top: 0 } }
        : {
            kind: 'screen',
            label: 'Screen',
            picture,
            plain,
            at: hasMore ? { x: window.x, y: window.y } : undefined,
          },
    );
    return shots;
  }

  /** Shoots all that scrolling would reveal. */
  async shootTheRest(): Promise<Shots> {
    const { shots, main, subject } = this;
    const survey = await this.surveyOf(main);
    if (subject && shots.views.length === 0)
      await this.addStitched({ frame: main, id: 'subject' }, 'element', 'Element');
    if (shots.views.length === 0)
      throw new Error(
        'The element that the question is about lies outside the window, where nobody can scroll to.',
      );
    if (shots.views[0]?.at) await this.shootDocument(survey);
    // Scrolling through one frame may load another.
    const done = new Set<Frame>();
    const next = () => loadedFrames(this.camera.page).find((frame) => !done.has(frame));
    for (let frame = next(); frame; frame = next()) {
      done.add(frame);
      await this.shootAreasOf(frame);
    }
    await this.scroller.back();
    const hasScrolled = shots.views.length > 1;
    if (hasScrolled && survey.hasOpenPopup)
      shots.omitted.push(
        'A menu or tooltip is open, so the page was not told of scrolling. What it draws only then is missing.',
      );
    return { ...shots, reacted: this.scroller.reacted };
  }

  private surveyFrames(): Promise<Survey[]> {
    return inEachFrame(this.camera.page, (frame) => this.surveyOf(frame));
  }

  private async surveyOf(frame: Frame): Promise<Survey> {
    const known = this.surveys.get(frame);
    if (known) return known;
    const { page, masks } = this.camera;
    await masks.apply(frame);
    const isMain = frame === this.main;
    const start = isMain ? { subject: this.subject, screenWidth: page.viewportSize()?.width } : {};
    const survey = await inPage(frame, 'begin', start as never);
    this.surveys.set(frame, survey);
    if (survey.isForeign) this.scroller.foreignFrames.add(frame);
    return survey;
  }

  private async withoutMessages(take: () => Promise<Picture[]>): Promise<Picture[]> {
    if (!this.shots.hasPlain) return [];
    const show = (shown: boolean) =>
      inEachFrame(this.camera.page, (frame) => inPage(frame, 'showMessages', shown));
    await show(false);
    return take().finally(() => show(true));
  }

  /** Whether a frame that the browser draws only in sight lies partly outside the window. */
  private async hasFrameOutOfSight(): Promise<boolean> {
    for (const [frame, { isForeign, drawsOnSight, usesIntersections }] of this.surveys) {
      if (
        frame === this.main ||
        frame.isDetached() ||
        !(isForeign || drawsOnSight || usesIntersections)
      )
        continue;
      if ((await this.ownerOf(frame))?.leavesWindow) return true;
    }
    return false;
  }

  private async shootDocument({
    window,
    reactsToScroll,
    drawsOnSight,
    hasMedia,
    hasBars,
  }: Survey): Promise<void> {
    const { camera, scroller, shots, main } = this;
    if (hasBars) await this.shootUnderBars();
    let cutAt: number | undefined;
    let showsOnlyOnSight = drawsOnSight;
    if (reactsToScroll || drawsOnSight) {
      await inPage(main, 'watchReveal');
      cutAt = await this.visitDocument(window.height);
      if (!cutAt && (await inPage(main, 'hasFloatingChanged')))
        await this.shootWindow('Screen, scrolled to the end');
      await scroller.back();
      showsOnlyOnSight = (await inPage(main, 'hasAnythingGone')) || drawsOnSight;
      await inPage(main, 'uncover');
    }
    shots.isCut ||= cutAt !== undefined;
    if (cutAt)
      shots.omitted.push(
        `The page keeps loading more as it is scrolled. Only its first ${pixels(cutAt)} are shown.`,
      );
    // Lazy frames have loaded by now.
    await this.surveyFrames();
    if (
      showsOnlyOnSight ||
      ((hasBars || scroller.reacted) && (await inPage(main, 'hasStrayBar'))) ||
      (await this.hasFrameOutOfSight())
    ) {
      // The tiles leave out what is fixed in the window, and a zoomed screen shows only some of
      // that.
      if (camera.isZoomed && (await inPage(main, 'hasFixed')))
        await this.shootWindow('Screen, zoomed out');
      await this.addStitched({ frame: main, id: 'document' }, 'page', 'Page', cutAt);
      return;
    }

    let [place, size] = await inOneTrip(main, ['prepareFullPage'], ['documentSize']);
    let takes = 0;
    const take = async () => {
      if (takes++ > 0) size = await inPage(main, 'documentSize');
      size.height = cutAt ?? size.height;
      return camera.document(size, place);
    };
    // With no media, pixels change only when the DOM does, and that has been quiet.
    const parts = hasMedia || scroller.reacted ? await camera.untilStill(take) : await take();
    shots.tooTall = size.height > PART_HEIGHT * MOST_PARTS || size.width > PART_HEIGHT;
    if (!shots.tooTall) camera.expectSize('The page', parts, size);
    const plain = await this.withoutMessages(take);
    await inPage(main, 'uncover');
    const pages = parts.map(
      (picture, at): ShotView => ({
        kind: 'page',
        label: pageLabel(at),
        picture,
        plain: plain[at],
        shows: { id: 'document', top: at * PART_HEIGHT },
      }),
    );
    shots.views.splice(1, 0, ...pages);
  }

  /**
   * Keeps a picture of each stop that shows something floating which the end of the page does not.
   * Gives where it is cut.
   */
  private async visitDocument(windowHeight: number): Promise<number | undefined> {
    const { main, shots } = this;
    const stops: (Picture | undefined)[] = [];
    const cutAt = await this.scroller.visitDocument(main, windowHeight, async () => {
      if (await inPage(main, 'showsSomethingNew'))
        stops.push(stops.length < MOST_STOPS ? await this.stillWindow() : undefined);
    });
    const isKept = stops.length > 0 ? await inPage(main, 'stopsWorthKeeping') : [];
    for (const [at, picture] of stops.filter((_, at) => isKept[at]).entries()) {
      if (picture)
        shots.views.push({ kind: 'area', label: `Screen, while scrolling (${at + 1})`, picture });
      else
        shots.omitted.push(
          `What floats over the page changes as it is scrolled. Only ${MOST_STOPS} stops are shown.`,
        );
    }
    return cutAt;
  }

  private async stillWindow(): Promise<Picture> {
    await inPage(this.main, 'showMessages', false);
    const [picture] = await this.camera.untilStill(async () => [await this.camera.window()]);
    await inPage(this.main, 'showMessages', true);
    return picture as Picture;
  }

  private async shootWindow(label: string): Promise<void> {
    this.shots.views.push({ kind: 'area', label, picture: await this.stillWindow() });
  }

  private async shootUnderBars(): Promise<void> {
    const [, box] = await inOneTrip(this.main, ['showMessages', false], ['clearBars']);
    if (box && areaOf(snapped(box)) > 0)
      this.shots.views.push({
        kind: 'area',
        label: UNDER_BARS,
        picture: await this.camera.window(snapped(box)),
      });
    await inOneTrip(this.main, ['scrollBack'], ['showMessages', true]);
  }

  /** Shows the frame's scroll areas, and its document if it is an inner frame that scrolls. */
  private async shootAreasOf(frame: Frame): Promise<void> {
    const { omitted } = this.shots;
    const { window, document, selfScrolling, areas: surveyed } = await this.surveyOf(frame);
    const isLarger =
      document.height > window.height + SLACK || document.width > window.width + SLACK;
    const scrolls = frame !== this.main && isLarger;
    const findAreas = async () => (this.scroller.reacted ? inPage(frame, 'areas') : surveyed);
    let areas = await findAreas();
    if (areas.length + selfScrolling.length === 0 && !scrolls) return;
    const owner = await this.ownerOf(frame);
    if (!owner) return;
    for (const name of selfScrolling)
      omitted.push(`${name} moves its content by itself. Only what it has in view is shown.`);
    if (scrolls) await this.addStitched({ frame, id: 'document' }, 'area', `Frame ${owner.name}`);
    // Scrolling through one area may draw another.
    for (let id = 0, area = areas[0]; area; area = areas[++id]) {
      const label = `Scroll area ${area.name}`;
      if (area.isGone)
        omitted.push(
          `${label} is there only while it is near the window. What it scrolls to is not shown.`,
        );
      else if (!(await this.addStitched({ frame, id }, 'area', label))) break;
      areas = await findAreas();
    }
  }

  /**
   * Undefined for a frame that is hidden, masked, or outside the subject. `leavesWindow` is of its
   * outermost owner.
   */
  private async ownerOf(
    frame: Frame,
  ): Promise<{ name: string; leavesWindow: boolean } | undefined> {
    const parent = frame.parentFrame();
    if (!parent) return { name: '', leavesWindow: false };
    const outer = await this.ownerOf(parent);
    await this.surveyOf(parent);
    const own = outer && (await inPage(parent, 'nameOwner', (await frame.frameElement()) as never));
    return (
      own && {
        name: own.name,
        leavesWindow: parent === this.main ? own.leavesWindow : outer.leavesWindow,
      }
    );
  }

  /** False once there are too many views. */
  private async addStitched(
    target: Target,
    kind: ShotView['kind'],
    label: string,
    mostHeight?: number,
  ): Promise<boolean> {
    const { shots, scroller, camera } = this;
    if (shots.views.length > MOST_AREAS) {
      shots.omitted.push(
        `The page has more than ${MOST_AREAS} scroll areas. The others are shown only as far as they are in view.`,
      );
      return false;
    }
    const { height } = (await this.surveyOf(this.main)).window;
    const isArea = kind === 'area';
    const limit = mostHeight ?? (isArea ? MOST_SCREENS * height : PART_HEIGHT * 2);
    const stitch = () =>
      scroller.stitch(target, limit, isArea ? undefined : Number.POSITIVE_INFINITY);
    const { picture, cutAt, hasGap } = await stitch();
    const holdsMessages =
      shots.hasPlain && (await inPage(target.frame, 'holdsMessages', target.id));
    const [plain] = holdsMessages
      ? await this.withoutMessages(async () => [(await stitch()).picture ?? []].flat())
      : [];
    await scroller.back();
    const shows = target.frame === this.main ? { id: target.id, top: 0 } : undefined;
    if (picture)
      shots.views.splice(kind === 'page' ? 1 : shots.views.length, 0, {
        kind,
        label,
        picture,
        plain,
        shows,
      });
    if (hasGap || (kind === 'page' && !picture))
      camera.gaps.add(`${label} could not be scrolled through to its end.`);
    shots.isCut ||= cutAt !== undefined;
    if (cutAt && !mostHeight)
      shots.omitted.push(
        `${label} goes on. Only its first ${pixels(cutAt.width)} by ${pixels(cutAt.height)} are shown.`,
      );
    return true;
  }
}
