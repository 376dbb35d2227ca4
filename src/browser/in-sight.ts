/**
 * Runs in the page. For each element, says why a person could not see it however they scrolled, or
 * gives null if they could. Playwright's own "visible" asks only for a box that is not
 * `visibility: hidden`.
 */
export function reasonsUnseen(elements: Element[]): (string | null)[] {
  type Span = [from: number, to: number];
  type Box = { x: Span; y: Span };
  const AXES = ['x', 'y'] as const;
  const root = document.documentElement;
  const boxOf = ({ left, right, top, bottom }: DOMRect): Box => ({
    x: [left, right],
    y: [top, bottom],
  });
  const overlap = (a: Span, b: Span): Span => [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
  const isEmpty = ([from, to]: Span) => to - from < 0.5;
  const nameOf = ({ localName, id, classList }: Element) =>
    localName + (id ? `#${id}` : classList[0] ? `.${classList[0]}` : '');
  const parentOf = (element: Element) =>
    element.assignedSlot ??
    element.parentElement ??
    (element.parentNode as ShadowRoot | null)?.host;

  /**
   * What `clip` and `clip-path: inset()` leave of an element. Any other shape counts only if it has
   * no size.
   */
  function clipOf(
    element: Element,
    { clip, clipPath, position }: CSSStyleDeclaration,
  ): Box | undefined {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const inset = /^inset\(([^()]*?)(?: round [^()]*)?\)/.exec(clipPath)?.[1]?.split(' ');
    if (inset) {
      const [above = '0', after = above, below = above, before = after] = inset;
      const px = (length: string, whole: number) =>
        Number.parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
      return {
        x: [left + px(before, width), right - px(after, width)],
        y: [top + px(above, height), bottom - px(below, height)],
      };
    }
    if (/^(circle|ellipse)\(0(px|%)/.test(clipPath)) return { x: [0, 0], y: [0, 0] };
    const edges = /absolute|fixed/.test(position) && /^rect\((.*)\)/.exec(clip)?.[1]?.split(',');
    if (!edges) return undefined;
    const at = (index: number, auto: number) =>
      edges[index]?.includes('auto') ? auto : Number.parseFloat(edges[index] ?? '');
    return { x: [left + at(3, 0), left + at(1, width)], y: [top + at(0, 0), top + at(2, height)] };
  }

  function holdsFixed(style: CSSStyleDeclaration): boolean {
    const effects = 'transform translate rotate scale perspective filter backdrop-filter'.split(
      ' ',
    );
    return (
      effects.some((name) => !/^(none)?$/.test(style.getPropertyValue(name))) ||
      /layout|paint|strict|content/.test(style.contain) ||
      effects.some((name) => style.willChange.includes(name)) ||
      style.contentVisibility === 'auto'
    );
  }

  /**
   * As the hidden side of a flip card is. Ancestors turn an element only as far up as they keep it
   * in three dimensions.
   */
  function isTurnedAway(element: Element, { backfaceVisibility }: CSSStyleDeclaration): boolean {
    if (backfaceVisibility !== 'hidden') return false;
    const matrix = new DOMMatrix();
    for (let at: Element | undefined = element; at; at = parentOf(at)) {
      const { transform, transformStyle, rotate } = getComputedStyle(at);
      if (at !== element && transformStyle !== 'preserve-3d') break;
      const [, axis, angle] = /^([xy]) (.*)/.exec(rotate) ?? [];
      matrix.preMultiplySelf(new DOMMatrix(transform));
      if (axis) matrix.preMultiplySelf(new DOMMatrix(`rotate${axis}(${angle})`));
    }
    return matrix.inverse().m33 < 0;
  }

  /** Where in `area` a span can be brought by scrolling. It is empty if no scrolling reaches it. */
  function scrolledInto(
    span: Span,
    view: Span,
    area: Element,
    axis: 'x' | 'y',
    scale: number,
  ): Span {
    const { direction, flexDirection, display, writingMode } = getComputedStyle(
      area === root ? (document.body ?? root) : area,
    );
    const [position, hidden] =
      axis === 'x'
        ? [area.scrollLeft, area.scrollWidth - area.clientWidth]
        : [area.scrollTop, area.scrollHeight - area.clientHeight];
    const isReversed =
      area !== root &&
      display.includes('flex') &&
      flexDirection === (axis === 'x' ? 'row-reverse' : 'column-reverse');
    const isRightToLeft = axis === 'x' && (direction === 'rtl' || writingMode.endsWith('-rl'));
    const before = position < 0 || isReversed !== isRightToLeft ? hidden + position : position;
    const reached = overlap(span, [view[0] - before * scale, view[1] + (hidden - before) * scale]);
    return hidden > 0 && !isEmpty(reached) ? view : overlap(span, view);
  }

  // The body's overflow is the window's, unless the root has its own.
  const windowOwner =
    getComputedStyle(root).overflow === 'visible' ? (document.body ?? root) : root;

  function cutByOverflow(box: Box, area: Element, style: CSSStyleDeclaration): void {
    if (area === root || area === windowOwner || /^(inline|table-row.*)$/.test(style.display))
      return;
    const rect = area.getBoundingClientRect();
    const { offsetWidth = 0, offsetHeight = 0 } = area as Partial<HTMLElement>;
    for (const axis of AXES) {
      const [overflow, scale] =
        axis === 'x'
          ? [style.overflowX, rect.width / offsetWidth]
          : [style.overflowY, rect.height / offsetHeight];
      const view = boxOf(rect)[axis];
      if (/auto|scroll/.test(overflow))
        box[axis] = scrolledInto(box[axis], view, area, axis, Number.isFinite(scale) ? scale : 1);
      else if (overflow !== 'visible' || /paint|strict|content/.test(style.contain))
        box[axis] = overlap(box[axis], view);
    }
  }

  function isOutsideWindow(box: Box, isFixed: boolean): boolean {
    const { overflowX, overflowY } = getComputedStyle(windowOwner);
    const page = document.scrollingElement ?? root;
    return AXES.some((axis) => {
      const view: Span = [0, axis === 'x' ? innerWidth : innerHeight];
      const scrolls = !isFixed && !/hidden|clip/.test(axis === 'x' ? overflowX : overflowY);
      return isEmpty(
        scrolls ? scrolledInto(box[axis], view, page, axis, 1) : overlap(box[axis], view),
      );
    });
  }

  /** An element with no box of its own, or an empty one around floats, is where its content is. */
  function rectOf(element: Element): DOMRect {
    const own = element.getBoundingClientRect();
    if (own.width > 0 && own.height > 0) return own;
    const content = document.createRange();
    content.selectNodeContents(element);
    return content.getBoundingClientRect();
  }

  function reasonUnseen(element: Element): string | null {
    const box = boxOf(rectOf(element));
    const own = getComputedStyle(element);
    const isSkipped = own.display !== 'contents' && element.checkVisibility?.() === false;
    if (own.visibility !== 'visible' || isSkipped || isEmpty(box.x) || isEmpty(box.y))
      return 'it is not displayed';
    let position = 'static';
    for (let at: Element | undefined = element; at; at = parentOf(at)) {
      const style = getComputedStyle(at);
      if (style.display === 'contents') continue;
      if (Number(style.opacity) < 0.01 || style.filter.includes('opacity(0)'))
        return `${nameOf(at)} is transparent`;
      if (isTurnedAway(at, style)) return `${nameOf(at)} is turned away`;
      // A positioned element escapes the overflow of ancestors that do not contain it.
      const contains =
        !/absolute|fixed/.test(position) ||
        holdsFixed(style) ||
        (position === 'absolute' && style.position !== 'static');
      if (contains) {
        cutByOverflow(box, at, style);
        position = style.position;
      }
      const clip = clipOf(at, style);
      if (clip) for (const axis of AXES) box[axis] = overlap(box[axis], clip[axis]);
      if (isEmpty(box.x) || isEmpty(box.y)) return `${nameOf(at)} clips it away`;
      // The top layer is drawn apart from its ancestors.
      if (at.matches(':is(:modal, :popover-open)')) break;
    }
    return isOutsideWindow(box, position === 'fixed') ? 'it lies outside the page' : null;
  }

  /**
   * What a person takes for a field that is styled by hiding it: its label, or what is drawn in its
   * place.
   */
  function standInsOf(element: Element): Element[] {
    if (element.matches('option, optgroup')) return [element.closest('select') ?? element];
    if (
      !element.matches('input:is([type=checkbox], [type=radio], [type=file], [type=range]), select')
    )
      return [];
    const own = boxOf(element.getBoundingClientRect());
    const covers = (other: Element) =>
      AXES.every(
        (axis) => !isEmpty(overlap(own[axis], boxOf(other.getBoundingClientRect())[axis])),
      );
    const siblings = [...(element.parentElement?.children ?? [])].filter(
      (other) => other !== element,
    );
    return [...((element as HTMLInputElement).labels ?? []), ...siblings.filter(covers)];
  }

  return elements.map((element) => {
    const reason = reasonUnseen(element);
    return reason && standInsOf(element).some((other) => !reasonUnseen(other)) ? null : reason;
  });
}
