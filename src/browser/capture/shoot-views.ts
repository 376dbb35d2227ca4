// Decides which pictures show all that a person could see of a page, and takes them.
import type { ElementHandle, Frame } from 'playwright';
import { boundsOf } from '../../core/bitmap.js';
import { areaOf, intersection, snapped } from '../../core/box.js';
import { pageLabel } from '../../core/evidence.js';
import type { View } from '../../core/view.js';
import type { Picture } from './camera.js';
import { type Camera, MOST_PARTS, PART_HEIGHT } from './camera.js';
import { inEachFrame, inPage, loadedFrames } from './kit.js';
import type { RegionId, Survey } from './page-protocol.js';
import type { Target } from './scroll-through.js';
import { MOST_SCREENS, Scroller } from './scroll-through.js';

const MOST_AREAS = 40;

export interface ShotView extends Pick<View, 'kind' | 'label'> {
  picture: Picture;
  /** The same, with the passing messages taken out. */
  plain?: Picture;
  /** For the screen of a page that scrolls: its place in the page. */
  at?: { x: number; y: number };
  /** The region of the main frame that it shows, and how far down in that it starts. */
  shows?: { id: RegionId; top: number };
}

export interface Shots {
  views: ShotView[];
  /** What the pictures leave out, in words. */
  omitted: string[];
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
    tooTall: false,
    passingMessages: [],
    hasPlain: false,
    reacted: false,
  };
  private readonly surveys = new Map<Frame, Survey>();
  private readonly scroller: Scroller;
  private readonly main: Frame;

  constructor(private readonly camera: Camera) {
    this.scroller = new Scroller(camera);
    this.main = camera.page.mainFrame();
  }

  /** Shoots what the user has in view: the window, or the part of it that shows `element`. */
  async shootFirstView(element: ElementHandle | undefined): Promise<Shots> {
    const { camera, shots } = this;
    await inEachFrame(camera.page, (frame) => this.surveyOf(frame, frame === this.main ? element : undefined));
    const surveys = [...this.surveys.values()];
    shots.passingMessages = surveys.flatMap((survey) => survey.passingMessages);
    // A canvas or a video may show its passed picture for one frame only.
    if (surveys.some((survey) => survey.hasMedia)) camera.stillPictures = new Set();
    shots.hasPlain = surveys.some((survey) => survey.hasMessageFrames);
    if (element && (await inPage(this.main, 'isPartlyHidden', 'named'))) return shots;

    const { window, document } = await this.surveyOf(this.main);
    const clip = element && intersection((await element.boundingBox()) ?? boundsOf(window), boundsOf(window));
    if (clip && areaOf(clip) === 0)
      throw new Error('The element that the question is about lies outside the window, where nobody can scroll to.');
    const take = async () => [await camera.window(clip)];
    const [picture] = await camera.untilStill(take);
    const [plain] = await this.withoutMessages(take);
    const at =
      document.height > window.height || document.width > window.width ? { x: window.x, y: window.y } : undefined;
    shots.views.push(
      element
        ? { kind: 'element', label: 'Element', picture: picture as Picture, plain, shows: { id: 'named', top: 0 } }
        : { kind: 'screen', label: 'Screen', picture: picture as Picture, plain, at },
    );
    return shots;
  }

  /** Shoots all that scrolling would reveal. */
  async shootTheRest(element: ElementHandle | undefined): Promise<Shots> {
    const { shots, main } = this;
    const survey = await this.surveyOf(main);
    if (element && shots.views.length === 0) await this.addStitched({ frame: main, id: 'named' }, 'element', 'Element');
    if (shots.views[0]?.at) await this.shootDocument(survey);
    for (const frame of loadedFrames(this.camera.page)) await this.shootAreasOf(frame, element);
    await this.scroller.back();
    const hasScrolled = shots.views.length > 1;
    if (hasScrolled && survey.hasOpenPopup)
      shots.omitted.push(
        'A menu or tooltip is open, so the page was not told of scrolling. What it draws only then is missing.',
      );
    return { ...shots, reacted: this.scroller.reacted };
  }

  private async surveyOf(frame: Frame, element?: ElementHandle): Promise<Survey> {
    const survey = this.surveys.get(frame) ?? (await inPage(frame, 'begin', element as never));
    this.surveys.set(frame, survey);
    return survey;
  }

  private async withoutMessages(take: () => Promise<Picture[]>): Promise<Picture[]> {
    if (!this.shots.hasPlain) return [];
    const show = (shown: boolean) => inEachFrame(this.camera.page, (frame) => inPage(frame, 'showMessages', shown));
    await show(false);
    return take().finally(() => show(true));
  }

  private async shootDocument({ window, reactsToScroll, drawsOnSight, hasMedia }: Survey): Promise<void> {
    const { camera, scroller, shots, main } = this;
    await this.shootUnderBars();
    let cutAt: number | undefined;
    let showsOnlyOnSight = drawsOnSight;
    if (reactsToScroll || drawsOnSight) {
      await inPage(main, 'watchReveal');
      cutAt = await scroller.visitDocument(main, window.height);
      if (!cutAt && (await inPage(main, 'hasFloatingChanged'))) await this.shootScrolledScreen();
      await scroller.back();
      showsOnlyOnSight = (await inPage(main, 'hasAnythingGone')) || drawsOnSight;
      await inPage(main, 'uncover');
    }
    if (cutAt)
      shots.omitted.push(`The page keeps loading more as it is scrolled. Only its first ${pixels(cutAt)} are shown.`);
    if (showsOnlyOnSight) return this.addStitched({ frame: main, id: 'document' }, 'page', 'Page', cutAt);

    // Lazy frames have loaded by now, and need their masks.
    await inEachFrame(camera.page, (frame) => this.surveyOf(frame));
    await inPage(main, 'prepareFullPage');
    const take = async () => {
      const { width, height } = await inPage(main, 'documentSize');
      shots.tooTall = !cutAt && (height > PART_HEIGHT * MOST_PARTS || width > PART_HEIGHT);
      return camera.document({ width, height: cutAt ?? height }, window);
    };
    // With no media, pixels change only when the DOM does, and that has been quiet.
    const parts = hasMedia || scroller.reacted ? await camera.untilStill(take) : await take();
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

  private async shootScrolledScreen(): Promise<void> {
    await inPage(this.main, 'showMessages', false);
    const [picture] = await this.camera.untilStill(async () => [await this.camera.window()]);
    await inPage(this.main, 'showMessages', true);
    this.shots.views.push({ kind: 'area', label: 'Screen, scrolled to the end', picture: picture as Picture });
  }

  private async shootUnderBars(): Promise<void> {
    await inPage(this.main, 'showMessages', false);
    const box = await inPage(this.main, 'clearBars');
    if (box)
      this.shots.views.push({
        kind: 'area',
        label: 'Under the fixed bars',
        picture: await this.camera.window(snapped(box)),
      });
    await inPage(this.main, 'scrollBack');
    await inPage(this.main, 'showMessages', true);
  }

  /** Shows the frame's scroll areas, and its document if it is an inner frame that scrolls. */
  private async shootAreasOf(frame: Frame, element: ElementHandle | undefined): Promise<void> {
    const { window, document, areas: surveyed } = await this.surveyOf(frame);
    const areas = this.scroller.reacted ? await inPage(frame, 'findAreas') : surveyed;
    const scrolls = frame !== this.main && (document.height > window.height + 2 || document.width > window.width + 2);
    if (areas.length === 0 && !scrolls) return;
    const owner = await this.ownerOf(frame, element);
    if (!owner) return;
    if (scrolls) await this.addStitched({ frame, id: 'document' }, 'area', `Frame ${owner.name}`);
    for (const [id, { name }] of areas.entries()) await this.addStitched({ frame, id }, 'area', `Scroll area ${name}`);
  }

  /** Undefined for a frame that is hidden, masked, or outside the element that is asked about. */
  private async ownerOf(frame: Frame, element: ElementHandle | undefined): Promise<{ name: string } | undefined> {
    const parent = frame.parentFrame();
    if (!parent) return { name: '' };
    const owner = await frame.frameElement();
    const isInside =
      !element || parent !== this.main || (await element.evaluate((outer, inner) => outer.contains(inner), owner));
    return isInside && (await this.ownerOf(parent, element)) ? inPage(parent, 'name', owner as never) : undefined;
  }

  private async addStitched(target: Target, kind: ShotView['kind'], label: string, mostHeight?: number): Promise<void> {
    const { shots, scroller } = this;
    if (shots.views.length > MOST_AREAS) {
      shots.omitted.push(
        `The page has more than ${MOST_AREAS} scroll areas. The others are shown only as far as they are in view.`,
      );
      return;
    }
    const { height } = (await this.surveyOf(this.main)).window;
    const isArea = kind === 'area';
    const limit = mostHeight ?? (isArea ? MOST_SCREENS * height : PART_HEIGHT * 2);
    const stitch = () => scroller.stitch(target, limit, isArea ? undefined : Number.POSITIVE_INFINITY);
    const { picture, cutAt } = await stitch();
    const holdsMessages = shots.hasPlain && (await inPage(target.frame, 'holdsMessages', target.id));
    const [plain] = holdsMessages
      ? await this.withoutMessages(async () => [(await stitch()).picture ?? []].flat())
      : [];
    await scroller.back();
    const shows = target.frame === this.main ? { id: target.id, top: 0 } : undefined;
    if (picture)
      shots.views.splice(kind === 'page' ? 1 : shots.views.length, 0, { kind, label, picture, plain, shows });
    if (cutAt && !mostHeight)
      shots.omitted.push(
        `${label} goes on. Only its first ${pixels(cutAt.width)} by ${pixels(cutAt.height)} are shown.`,
      );
  }
}
