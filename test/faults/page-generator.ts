// Builds a page from a seed: nested boxes of many kinds, with small squares to recolour and some
// content to mask. Each box leaves room around what it transforms, so a user could bring every
// square into view.

export const DEVICES = {
  desktop: { viewport: { width: 640, height: 420 } },
  highDpi: { viewport: { width: 640, height: 420 }, deviceScaleFactor: 2 },
  phone: { device: 'iPhone 15' },
};
export const SQUARE = 12;
/** One for each plant. Nothing else on a page is near these. */
export const PLANT_COLOURS = [
  [255, 0, 0],
  [255, 160, 0],
  [0, 255, 255],
];
/** All that is masked or secret is drawn in this colour. */
export const PRIVATE_COLOUR = '#00ff00';
export const PRIVATE_PREFIX = '7391';
export const SECRET = 'hunter2-is-secret';
export const MASKS = ['.private', 'css=.by-playwright'];

const VIEWPORT_TAGS = ['width=device-width, initial-scale=1', 'width=device-width', undefined];
const SIZES = [
  [300, 200],
  [230, 140],
  [170, 100],
];

/** Mulberry32. */
function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const div = (style, content = '', attributes = '') =>
  `<div style="${style}"${attributes}>${content}</div>`;
const documentOf = (content, head = '', attributes = '') =>
  `<!doctype html><html${attributes}><meta charset="utf-8">${head}<body style="margin: 0; font: 13px sans-serif">${content}`;

class Builder {
  /** The documents of frames, by path. */
  frames = {};
  /** How much each square is enlarged. */
  squares = [];
  kinds = new Set();
  /** Scroll areas and frames cost many pictures each. */
  scrollersLeft = 3;

  constructor(seed, origins) {
    this.random = randomFrom(seed);
    this.seed = seed;
    this.origins = origins;
  }

  between = (least, most) => least + Math.floor(this.random() * (most - least + 1));
  oneOf = (list) => list[this.between(0, list.length - 1)];
  chance = (share) => this.random() < share;

  square({ scale, isReachable }) {
    const id = isReachable ? this.squares.push(scale) - 1 : 'none';
    const side = this.oneOf(['margin-left: auto', 'margin-right: auto']);
    return div(
      `width: ${SQUARE}px; height: ${SQUARE}px; flex: none; ${side}; background: {{square ${id}}}`,
    );
  }

  privatePart() {
    const look = `color: ${PRIVATE_COLOUR}; font: bold 15px monospace`;
    const field = `<input value="${SECRET}" style="${look}; width: 90px">`;
    const attribute = this.oneOf(['class="private"', 'class="by-playwright"', 'data-verify-mask']);
    const masked = `<b ${attribute} style="${look}; background: ${PRIVATE_COLOUR}">{{private}}</b>`;
    return div(
      'flex: none',
      this.oneOf([`No. ${masked}`, masked, `Key <b style="${look}">${SECRET}</b>`, field]),
    );
  }

  /** Some boxes one below the other, with squares between them. */
  contents(place) {
    const parts = Array.from({ length: this.between(1, 2) }, () => this.box(place));
    if (this.chance(0.35)) parts.push(this.privatePart());
    const gap = () => div(`height: ${this.between(10, place.gap)}px; flex: none`, 'Some text');
    return [
      this.square(place),
      ...parts.flatMap((part) => [gap(), part]),
      gap(),
      this.square(place),
    ].join('');
  }

  box(place) {
    const scrolling = this.scrollersLeft > 0 && place.depth < SIZES.length;
    const kinds = [
      ...(scrolling
        ? ['area', 'area', 'sidebar', 'frame', 'frame', 'crooked', 'clipped', 'overlaid']
        : []),
      ...(place.wrappers < 3 ? ['shadow', 'scaled', 'zoomed', 'rightToLeft', 'sticky'] : []),
      'square',
    ];
    const kind = this.oneOf(kinds);
    this.kinds.add(kind);
    return div('flex: none', this[kind]({ ...place, wrappers: place.wrappers + 1 }));
  }

  inner(place) {
    this.scrollersLeft--;
    const [width, height] = SIZES[place.depth];
    const size = `width: ${width + this.between(0, 9)}px; height: ${height + this.between(0, 9)}px`;
    return { size, width, place: { ...place, depth: place.depth + 1, gap: height } };
  }

  wide(content, width) {
    return this.chance(0.3)
      ? div(`width: ${Math.round(width * 1.6)}px; flex: none`, content)
      : content;
  }

  area(outer, style = '') {
    const { size, width, place } = this.inner(outer);
    const flow = this.oneOf(['', '', 'display: flex; flex-direction: column-reverse']);
    const start = this.chance(0.3) ? ` data-start="${this.between(1, 150)}"` : '';
    const border = this.oneOf(['', 'border: 3px solid #999', 'padding: 5px']);
    return div(
      `${size}; overflow: auto; ${flow}; ${border}; ${style}`,
      this.wide(this.contents(place), width),
      start,
    );
  }

  sidebar(place) {
    const side = div(
      `flex: none; width: ${place.depth === 0 ? 300 : 40}px; background: #eef`,
      this.square(place),
    );
    return div('display: flex; width: max-content', side + this.area(place, 'flex: none'));
  }

  frame(outer) {
    const { size, width, place } = this.inner(outer);
    const content = this.wide(this.contents({ ...place, gap: this.oneOf([20, place.gap]) }), width);
    const bar = this.chance(0.3)
      ? div('position: fixed; inset: auto 0 0; height: 25px; background: #ccc', 'Bar')
      : '';
    const path = `/${this.seed}/frame-${Object.keys(this.frames).length}`;
    this.frames[path] = documentOf(content + bar + (bar && div('height: 25px')));
    const style = `display: block; ${size}; ${this.oneOf(['border: 0', 'border: 2px solid #999; padding: 3px'])}`;
    return `<iframe src="${this.oneOf(this.origins)}${path}" style="${style}"></iframe>`;
  }

  crooked(place) {
    const transform = this.oneOf([
      'transform: rotate(4deg)',
      'transform: scaleY(-1)',
      'rotate: -3deg',
      'scale: 1 0.8',
    ]);
    return div(
      'padding: 18px; width: max-content',
      this.area({ ...place, scale: place.scale * 0.8 }, transform),
    );
  }

  /** An area whose top is cut off. Its content begins below the cut. */
  clipped(outer) {
    const { size, place } = this.inner(outer);
    const area = div(
      `${size}; overflow: auto; margin-top: -30px`,
      div('height: 30px') + this.contents(place),
    );
    return div(`width: max-content; ${this.oneOf(['overflow: hidden', 'contain: paint'])}`, area);
  }

  /** An area with a strip across its middle, which its content passes under. */
  overlaid(place) {
    const position = this.oneOf([
      'position: relative',
      'transform: translateX(0)',
      'position: relative; pointer-events: none',
    ]);
    const strip = div(
      `grid-area: 1 / 1; align-self: center; height: 30px; background: #ddd; z-index: 1; ${position}`,
    );
    return div('display: grid; width: max-content', this.area(place, 'grid-area: 1 / 1') + strip);
  }

  shadow(place) {
    const mode = this.oneOf(['open', 'closed']);
    // Playwright's own selectors do not reach into a closed root.
    const content = this.contents(place).replaceAll(
      mode === 'closed' ? 'by-playwright' : '\0',
      'private',
    );
    return `<shadow-box mode="${mode}" content="${content.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></shadow-box>`;
  }

  scaled(place) {
    const scale = this.oneOf([0.75, 0.97, 1]);
    const transform = `transform: translateY(${this.between(0, 5) / 2}px) scale(${scale})`;
    return div(
      `${transform}; margin-bottom: 3px`,
      this.contents({ ...place, scale: place.scale * scale }),
    );
  }

  zoomed(place) {
    const zoom = this.oneOf([0.8, 1.25]);
    return div(`zoom: ${zoom}`, this.contents({ ...place, scale: place.scale * zoom }));
  }

  /**
   * As wide as its content, since nobody can scroll to what overflows a page on the side where it
   * starts.
   */
  rightToLeft(place) {
    return div('width: max-content; min-width: 100px', this.contents(place), ' dir="rtl"');
  }

  sticky(place) {
    const bar = (side) =>
      div(
        `position: sticky; ${side}: 0; height: 24px; background: #ccc; z-index: 2`,
        this.square(place),
      );
    return this.chance(0.5)
      ? bar('top') + this.contents(place)
      : this.contents(place) + bar('bottom');
  }

  page(device) {
    const overlay = this.oneOf(['none', 'none', 'none', 'bars', 'bars', 'modal', 'popover']);
    const top = { depth: 0, wrappers: 0, gap: 260, scale: 1, isReachable: true };
    const inDialog = () => this.contents({ ...top, depth: 1, gap: 120 });
    const panel = 'width: 280px; height: 200px; overflow: auto; padding: 4px';
    const bar = (side) =>
      div(
        `position: fixed; ${side}: 0; left: 0; right: 0; height: 40px; background: #bbb; z-index: 5`,
        this.square(top),
      );
    const overlays = {
      none: () => '',
      bars: () => bar('top') + bar('bottom'),
      modal: () => `<dialog style="${panel}">${inDialog()}</dialog>`,
      popover: () => `<div popover="manual" style="${panel}">${inDialog()}</div>`,
    };
    const floating = overlays[overlay]();
    const content = this.wide(this.contents({ ...top, isReachable: overlay !== 'modal' }), 560);
    const isShell = this.chance(0.2);
    const body = div(
      `padding: 40px 0; ${isShell ? 'height: calc(100vh - 80px); overflow: auto' : ''}`,
      content,
    );
    const tag = device === 'phone' && this.oneOf(VIEWPORT_TAGS);
    // On a right-to-left phone page that is too wide, Chromium puts what is fixed partly where
    // nobody can pan to.
    const isRightToLeft = this.chance(0.15) && (device !== 'phone' || overlay === 'none');
    for (const kind of [overlay, isShell && 'shell', isRightToLeft && 'rightToLeftPage', tag])
      if (kind) this.kinds.add(kind);
    const start = this.chance(0.3) ? ` data-start="${this.between(1, 300)}"` : '';
    return documentOf(
      body + floating,
      tag ? `<meta name="viewport" content="${tag}">` : '',
      (isRightToLeft ? ' dir="rtl"' : '') + start,
    );
  }
}

/** Opens the shadow roots and dialogs of a document, and scrolls to where the user has left it. */
const SCRIPT = `<script>
  const start = (root) => { for (const one of root.querySelectorAll('[data-start]')) one.scrollTop = one.dataset.start; };
  customElements.define('shadow-box', class extends HTMLElement {
    connectedCallback() {
      this.style.display = 'block';
      const root = this.attachShadow({ mode: this.getAttribute('mode') });
      root.innerHTML = this.getAttribute('content');
      this.removeAttribute('content');
      start(root);
    }
  });
  document.querySelector('dialog')?.showModal();
  document.querySelector('[popover]')?.showPopover();
  start(document);
</script>`;

/**
 * `origins` are the page's own and another. `render(isPlanted)` gives each document by its path,
 * with new masked values each time. Each plant has its `colour`, and the `scale` at which its
 * square is drawn.
 */
export function generatePage(seed, origins) {
  const builder = new Builder(seed, origins);
  const device = builder.oneOf(['desktop', 'highDpi', 'phone', 'phone']);
  const documents = { [`/${seed}/`]: builder.page(device), ...builder.frames };
  const squares = [...builder.squares.keys()];
  const plants = PLANT_COLOURS.slice(0, Math.min(builder.between(1, 3), squares.length)).map(
    (colour) => {
      const [id] = squares.splice(builder.between(0, squares.length - 1), 1);
      return { id, colour, scale: builder.squares[id] };
    },
  );
  const render = (isPlanted) => {
    const colourOf = (id) =>
      (isPlanted && plants.find((plant) => plant.id === Number(id))?.colour) || [90, 90, 140];
    const filled = (html) =>
      html
        .replace(/\{\{square (\w+)\}\}/g, (_, id) => `rgb(${colourOf(id)})`)
        .replaceAll('{{private}}', () => PRIVATE_PREFIX + builder.between(1000, 9999));
    return Object.fromEntries(
      Object.entries(documents).map(([path, html]) => [path, filled(html) + SCRIPT]),
    );
  };
  return { device, kinds: [...builder.kinds], path: `/${seed}/`, plants, render };
}
