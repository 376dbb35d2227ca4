// The recipes of the layout benchmark. They are mistakes in CSS and content that apps really make.

export const KINDS = ['cut-off', 'overlap', 'sideways', 'covered', 'missing-image'] as const;
type Kind = (typeof KINDS)[number];

interface Planted {
  kind: Kind;
  /** The element that was broken. Undefined if the page has none that fits. */
  what?: string;
  undo(): void;
}

/** Runs in the page. */
export function plant(order: { kind: Kind; recipe: number; seed: number }): Planted {
  const undos: (() => void)[] = [];
  const style = (element: HTMLElement, css: string) => {
    const { cssText } = element.style;
    undos.push(() => Object.assign(element.style, { cssText }));
    element.style.cssText += css.replaceAll(';', ' !important;');
  };
  const insert = (parent: Element, markup: string) => {
    const nodes = [...new Range().createContextualFragment(markup).childNodes];
    parent.append(...nodes);
    undos.push(() => {
      for (const node of nodes) node.remove();
    });
  };
  const boxOf = (element: Element) => element.getBoundingClientRect();
  const textBox = (element: Element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  };
  const within = (root: ParentNode): HTMLElement[] =>
    [...root.querySelectorAll<HTMLElement>('*')].flatMap((one) =>
      one.shadowRoot ? [one, ...within(one.shadowRoot)] : one,
    );
  const inSight = within(document.body).filter((one) => {
    const { x, y, width, height } = boxOf(one);
    const top = (one.getRootNode() as Document).elementFromPoint(
      x + Math.min(width / 2, 20),
      y + height / 2,
    );
    return (
      one instanceof HTMLElement &&
      width > 15 &&
      height > 10 &&
      one.contains(top) &&
      one.checkVisibility({ opacityProperty: true })
    );
  });
  const texts = inSight.filter(
    (one) => one.children.length === 0 && one.textContent.trim().length >= 5,
  );
  const controls = inSight.filter((one) =>
    one.matches('a[href], button, input:not([type=checkbox]), select, [role=tab], [role=menuitem]'),
  );
  const pick = <T>(list: T[], offset = 0) => list[(order.seed * 5 + offset) % list.length];
  const { recipe } = order;
  // A page that cannot scroll at all gets one more text cut off instead.
  const isLocked = [document.body, document.documentElement].some((one) =>
    /hidden|clip/.test(getComputedStyle(one).overflowX),
  );
  const kind = order.kind === 'sideways' && isLocked ? 'cut-off' : order.kind;
  const target = pick(kind === 'covered' ? controls : texts);
  const undo = () => {
    for (const step of undos.reverse()) step();
  };
  if (!target) return { kind, undo };
  const [box, text] = [boxOf(target), textBox(target)];
  const distance = (one: Element) => Math.hypot(textBox(one).x - text.x, textBox(one).y - text.y);
  const [near = target] = texts
    .filter((one) => one !== target)
    .sort((a, b) => distance(a) - distance(b));
  const cut =
    'display:inline-block;overflow:hidden;text-overflow:clip;flex:none;min-width:0;min-height:0;padding:0;';
  const place = `left:${box.x + scrollX - 4}px;top:${box.y + scrollY - 2}px;width:${box.width + 8}px;height:${box.height + 4}px`;
  const recipes: Record<Kind, (() => void)[]> = {
    'cut-off': [
      () => style(target, `${cut}white-space:nowrap;width:${text.width * 0.6}px;`),
      () => style(target, `${cut}line-height:normal;height:${text.height * 0.55}px;`),
      () => {
        style(target, `${cut}white-space:nowrap;width:${text.width}px;`);
        insert(target, ' und weitere Einstellungen');
      },
    ],
    overlap: [
      () =>
        style(
          target,
          `position:relative;left:${textBox(near).x - text.x + 6}px;top:${textBox(near).y - text.y + 3}px;background:none;`,
        ),
      () => {
        insert(target, ' with a much longer translation');
        style(
          target,
          `display:inline-block;white-space:normal;overflow:visible;line-height:0.4;width:${Math.min(text.width, 160)}px;flex:none;`,
        );
      },
      () =>
        insert(
          document.body,
          `<span style="position:absolute;z-index:9;color:#555;left:${text.x + scrollX + 10}px;top:${text.y + scrollY + 2}px">Updated today</span>`,
        ),
    ],
    sideways: [
      () =>
        insert(
          document.body,
          '<table border=1 style="flex:none;min-width:125vw"><tr><td>Total<td>12</table>',
        ),
      () =>
        insert(
          document.body,
          `<p style="flex:none;white-space:nowrap">${'https://example.com/a'.repeat(20)}</p>`,
        ),
      () =>
        insert(
          document.body,
          '<div style="position:absolute;top:200px;right:-90px;width:200px;padding:8px;background:#fc6">Feedback</div>',
        ),
    ],
    covered: [
      () =>
        insert(
          document.body,
          `<div style="position:absolute;z-index:99;background:#eef;${place}"></div>`,
        ),
      () =>
        style(
          near,
          `display:inline-block;position:relative;z-index:99;background:#ddd;padding:0;width:${box.width}px;min-height:${box.height}px;translate:${box.x - boxOf(near).x}px ${box.y - boxOf(near).y}px;`,
        ),
      () =>
        insert(
          document.body,
          `<div style="position:absolute;z-index:99;background:#246;color:#fff;${place};left:0;width:100%">Free shipping this week</div>`,
        ),
    ],
    'missing-image': [
      () => insert(target, '<img src="/no-such-logo.png" width=40 height=20>'),
      () => insert(target, '<img src="/no-such-photo.jpg" alt="Team">'),
      () =>
        insert(
          target,
          '<picture><source srcset="/no-such.webp"><img src="data:image/png;base64,AAAA" alt="" style="width:24px;height:24px;display:inline-block"></picture>',
        ),
    ],
  };
  recipes[kind][recipe]?.();
  return { kind, what: `${target.localName} "${target.textContent.trim().slice(0, 25)}"`, undo };
}
