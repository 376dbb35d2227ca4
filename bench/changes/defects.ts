// Defects to plant in a page. Some change a style that the record of elements has, and some do not.

/** Each is a script that damages `element`, which is in view and has text of its own. */
const DEFECTS: Record<string, string> = {
  'pale text': `element.style.color = '#c8d0d8'`,
  hidden: `element.style.visibility = 'hidden'`,
  removed: 'element.remove()',
  twice: 'element.after(element.cloneNode(true))',
  'a typo': `text.data = text.data.replace(/(\\w)(\\w)/, '$2$1x')`,
  'out of place': `element.style.cssText += 'position: relative; left: 14px; top: 5px'`,
  'cut off': `element.style.clipPath = 'inset(0 0 55% 0)'`,
  'a larger font': `element.style.fontSize = '23px'`,
  'too tall': `element.closest('div, li, tr, p').style.height = '333px'`,
  'a blot': `element.classList.add('blot1'); document.head.insertAdjacentHTML('beforeend',
    '<style>.blot1::before { content: ""; position: absolute; width: 30px; height: 12px; background: #d33 }</style>')`,
};

export interface Plant {
  url: string;
  variant: string;
  defect: string;
  /** From 0 to 1: which of the page's elements gets it. */
  where: number;
}

/** One defect for each of `count` screens. The same seed gives the same. */
export function plantsFor(
  screens: readonly Pick<Plant, 'url' | 'variant'>[],
  count: number,
  seed: number,
): Plant[] {
  let state = seed * 7919 + 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const names = Object.keys(DEFECTS);
  return screens
    .map((screen) => ({ screen, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ screen }, at) => ({
      ...screen,
      defect: names[at % names.length] ?? '',
      where: random(),
    }));
}

/** Runs in each page, and plants the defect that is meant for it. */
export function plantingScript(plants: readonly Plant[]): string {
  const cases = plants.map(
    ({ url, variant, defect, where }) =>
      `if (screen === ${JSON.stringify(`${url} ${variant}`)}) plant(${where}, (element, text) => { ${DEFECTS[defect]} });`,
  );
  return `addEventListener('load', () => {
  const screen = location.pathname + location.search + (innerWidth < 600 ? ' phone' : ' desktop');
  const textOf = (element) => [...element.childNodes].find((node) => node.nodeType === 3 && /\\w\\w/.test(node.data));
  const isDrawn = (element) => {
    const { width, height, left, right } = element.getBoundingClientRect();
    return width > 9 && height > 9 && left >= 0 && right <= innerWidth && element.checkVisibility({ visibilityProperty: true }) &&
      !element.closest('.visually-hidden, select, textarea, #id_password, .field-last_login, .field-date_joined');
  };
  const plant = (where, damage) => {
    const all = [...document.querySelectorAll('#content *')].filter((one) => textOf(one) && isDrawn(one));
    const element = all[Math.floor(where * all.length)];
    damage(element, textOf(element));
  };
  ${cases.join('\n  ')}
});`;
}
