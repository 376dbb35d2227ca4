// A site with a header, a sidebar and a footer, whose screens all differ from each other, and six
// releases of it.

interface Look {
  name: string;
  version: string;
  banner: string;
  css: string;
}

export interface Release {
  change: Partial<Look>;
  /** What one screen has beside that. Each lies inside a change that all screens share. */
  defect: Partial<Look>;
  /** The most decisions that it may take. */
  target: number;
}

const BEFORE: Look = { name: 'Northwind Stores', version: '4.1.9', banner: '', css: '' };
const BANNER = 'We are closed on Monday. Orders go out on Tuesday.';
const BUTTON = 'button.primary { background: #2a66bb }';
const FONT = 'main { font-size: 17px }';

export const RELEASES: Record<string, Release> = {
  "a header's text": {
    change: { name: 'Northwind Market' },
    defect: { name: 'Northwind Markte' },
    target: 2,
  },
  'an inserted banner': {
    change: { banner: BANNER },
    defect: { css: '.banner { color: #f3e3b5 }' },
    target: 2,
  },
  "a button's colour": {
    change: { css: BUTTON },
    defect: { css: `${BUTTON} button.primary { color: #4a86db }` },
    target: 2,
  },
  "a footer's version": { change: { version: '4.2.0' }, defect: { version: '4.2.O' }, target: 2 },
  'a font size': {
    change: { css: FONT },
    defect: { css: `${FONT} tr:first-child td:last-child { visibility: hidden }` },
    target: 5,
  },
  'header, banner and button': {
    change: { name: 'Northwind Market', banner: BANNER, css: BUTTON },
    defect: { css: `${BUTTON} button.primary { border-radius: 0 }` },
    target: 7,
  },
};

const WORDS =
  `order stock shelf price invoice supplier delivery return basket customer account weekly report north south
  crate label refund review total margin season offer voucher route driver depot count audit note`.split(
    /\s+/,
  );
const SECTIONS = ['Orders', 'Stock', 'Suppliers', 'Customers', 'Reports', 'Settings'];
const VERBS = ['Save', 'Export', 'Approve', 'Send', 'Archive', 'Print'];

/** The same screen always gets the same words. */
export function screenOf(number: number, release: Partial<Look> = {}): string {
  const { name, version, banner, css } = { ...BEFORE, ...release };
  let state = number * 7919 + 1;
  const upTo = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const some = (count: number, make: () => string) => Array.from({ length: count }, make);
  const words = (count: number) => some(count, () => WORDS[upTo(WORDS.length)] as string).join(' ');
  const links = SECTIONS.map(
    (one, at) => `<a href="/0" class="${at === number % SECTIONS.length ? 'here' : ''}">${one}</a>`,
  );
  const paragraphs = some(1 + upTo(3), () => `<p>${words(10 + upTo(40))}.</p>`);
  // One screen in five is taller than the window.
  const rows = some(
    number % 5 === 4 ? 16 + upTo(12) : 1 + upTo(4),
    () => `<tr><td>${words(3)}<td>${upTo(900)}.${upTo(10)}0`,
  );
  return `<!doctype html><meta charset="utf-8"><title>Screen ${number}</title><style>
body { display: grid; grid-template: auto 1fr auto / 220px 1fr; min-height: 100vh; margin: 0; font: 16px/1.5 sans-serif; color: #222 }
header { grid-column: 1 / -1; padding: 14px 24px; background: #1d2b45; color: #fff; font-size: 20px }
nav { padding: 16px; border-right: 1px solid #ccd; background: #f2f4f8 }
nav a { display: block; padding: 6px 10px; color: #345; text-decoration: none } nav .here { background: #dbe4f5 }
main { padding: 20px 32px } h1 { margin: 0; font-size: 1.75em }
.banner { margin-bottom: 16px; padding: 12px 16px; border: 1px solid #e0c060; background: #fff3cd }
table { width: 100%; margin-bottom: 16px; border-collapse: collapse } td { padding: 4px 8px; border-bottom: 1px solid #dde }
button.primary { padding: 8px 18px; border: 0; border-radius: 6px; background: #2255aa; color: #fff; font: inherit }
footer { grid-column: 1 / -1; padding: 10px 24px; border-top: 1px solid #ccd; color: #667; font-size: 13px }
${css}</style><header>${name}</header><nav>${links.join('')}</nav>
<main>${banner && `<div class="banner">${banner}</div>`}<h1>${words(2)} ${number}</h1>${paragraphs.join('')}
<table>${rows.join('')}</table><button class="primary">${VERBS[upTo(VERBS.length)]} ${words(1)}</button></main>
<footer>Version ${version}</footer>`;
}
