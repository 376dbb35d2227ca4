import type { Item } from '../protocol.js';
import { button, byId, element, fill, focusQuietly } from './dom.js';

const MODES = ['Side by side', 'Slider', 'Diff', 'Now'] as const;
type Mode = (typeof MODES)[number];
type Change = NonNullable<Item['change']>;

const ZOOMS = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4];

function picture(url: string, alt: string): HTMLImageElement {
  const image = element('img', { src: url, alt, draggable: 'false' });
  const measure = () => image.style.setProperty('--natural', `${image.naturalWidth}px`);
  if (image.naturalWidth > 0) measure();
  image.addEventListener('load', measure);
  image.addEventListener('error', () =>
    image.replaceWith(element('p', { class: 'gone' }, `${alt}: the picture is missing or damaged.`)),
  );
  return image;
}

function figure(caption: string, ...content: HTMLElement[]): HTMLElement {
  return element('figure', {}, caption && element('figcaption', {}, caption), content);
}

function slider({ before, after }: Change): HTMLElement {
  const range = element('input', {
    type: 'range',
    value: '50',
    step: '2',
    'aria-label': 'How much of the earlier picture shows',
  });
  const stack = element(
    'div',
    { class: 'stack' },
    picture(after, 'Now'),
    element('div', { class: 'over' }, picture(before, 'Before')),
    range,
  );
  range.addEventListener('input', () => stack.style.setProperty('--split', `${range.value}%`));
  return figure('Before on the left, now on the right', stack);
}

/** The pictures of a question: as they are now, or against those that were judged before. */
export class Viewer {
  private item: Item | undefined;
  /** Kept from one changed screen to the next. A narrow window would show only the earlier picture of the two. */
  private mode: Mode = window.innerWidth > 1000 ? 'Side by side' : 'Now';
  /** Undefined fits the width. */
  private zoom: number | undefined;
  private readonly ahead = new Map<string, HTMLImageElement>();
  private readonly canvas = byId('canvas');

  constructor() {
    byId('zoom-in').addEventListener('click', () => this.zoomBy(1));
    byId('zoom-out').addEventListener('click', () => this.zoomBy(-1));
    byId('zoom-fit').addEventListener('click', () => this.zoomTo(undefined));
    this.canvas.addEventListener('click', (event) => {
      if (event.target instanceof HTMLImageElement)
        this.zoomTo(this.zoom ? undefined : this.scale() < 1 ? 1 : 2, event);
    });
  }

  /** Nobody can judge a picture that is not there yet. */
  get isLoading(): boolean {
    return [...this.canvas.querySelectorAll('img')].some((image) => !image.complete);
  }

  show(item: Item): void {
    this.item = item;
    byId('viewer').hidden = item.pictures.length === 0;
    this.zoomTo(undefined);
    this.draw();
    byId('stage').scrollTo(0, 0);
  }

  /** Holds the next question's pictures ready. */
  preload(item: Item | undefined): void {
    const urls = [...(item?.pictures ?? []), item?.change?.before, item?.change?.diff].filter(
      (url) => url !== undefined,
    );
    for (const url of urls) if (!this.ahead.has(url)) this.ahead.set(url, element('img', { src: url }));
    for (const url of [...this.ahead.keys()].slice(0, -12)) this.ahead.delete(url);
  }

  pick(index: number): void {
    const mode = MODES[index];
    if (!mode || !this.modes().includes(mode)) return;
    const wasOnTabs = byId('modes').contains(document.activeElement);
    this.mode = mode;
    this.draw();
    const control =
      this.canvas.querySelector('input') ??
      (wasOnTabs && byId('modes').querySelector<HTMLElement>('[aria-pressed=true]'));
    if (control) control.focus({ preventScroll: true });
    else focusQuietly('stage');
  }

  zoomBy(direction: 1 | -1): void {
    const now = this.scale();
    const next = direction > 0 ? ZOOMS.find((zoom) => zoom > now + 0.01) : ZOOMS.findLast((zoom) => zoom < now - 0.01);
    if (next) this.zoomTo(next);
  }

  /** Keeps the point under the pointer, or else the middle of the view, where it is. */
  zoomTo(zoom: number | undefined, pointer?: { clientX: number; clientY: number }): void {
    const stage = byId('stage');
    const [view, before] = [stage.getBoundingClientRect(), this.canvas.getBoundingClientRect()];
    const { clientX: x, clientY: y } = pointer ?? {
      clientX: view.left + view.width / 2,
      clientY: view.top + view.height / 2,
    };
    this.zoom = zoom;
    this.canvas.classList.toggle('zoomed', zoom !== undefined);
    this.canvas.style.setProperty('--zoom', String(zoom ?? 1));
    byId('zoom-fit').textContent = zoom ? `${zoom * 100}%` : 'Fit';
    if (!zoom) return;
    const after = this.canvas.getBoundingClientRect();
    stage.scrollBy(
      after.left + ((x - before.left) * after.width) / before.width - x,
      after.top + ((y - before.top) * after.height) / before.height - y,
    );
  }

  private scale(): number {
    const image = this.canvas.querySelector('img');
    return this.zoom ?? (image?.naturalWidth ? image.width / image.naturalWidth : 1);
  }

  private modes(): Mode[] {
    const change = this.item?.change;
    return change ? MODES.filter((mode) => mode !== 'Diff' || change.diff) : [];
  }

  private draw(): void {
    const modes = this.modes();
    const shown = modes.includes(this.mode) ? this.mode : (modes[0] ?? 'Now');
    const tabs = modes.map((mode) => {
      const index = MODES.indexOf(mode);
      const attributes = { 'aria-pressed': String(mode === shown), 'aria-keyshortcuts': String(index + 1) };
      return button(
        attributes,
        () => this.pick(index),
        mode,
        element('kbd', { 'aria-hidden': 'true' }, String(index + 1)),
      );
    });
    fill(byId('modes'), tabs).hidden = tabs.length === 0;
    fill(this.canvas, this.figures(shown));
  }

  private figures(mode: Mode): HTMLElement[] {
    const { change, pictures = [] } = this.item ?? {};
    if (change && mode === 'Slider') return [slider(change)];
    if (change?.diff && mode === 'Diff')
      return [figure('Changed pixels are red', picture(change.diff, 'What changed'))];
    if (change && mode === 'Side by side')
      return [figure('Before', picture(change.before, 'Before')), figure('Now', picture(change.after, 'Now'))];
    return pictures.length > 0 ? [figure('', ...pictures.map((url) => picture(url, 'The screen')))] : [];
  }
}
