import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksum } from '../../src/core/checksum.js';
import { causesBetween } from '../../src/verdicts/changes/causes.js';
import { elementsOf, twinsOf } from '../../src/verdicts/changes/elements.js';
import { unexplainedShifts } from '../../src/verdicts/changes/shifts.js';
import { editLines, editsBetween } from '../../src/verdicts/changes/text.js';
import { textChanges } from '../../src/verdicts/changes/text-changes.js';
import { holds } from '../support/property.js';

const changesBetween = (before, after) => textChanges(editsBetween(before, after)).changes;
const nested = (lines) => ['- form:', ...lines.map((line) => `  ${line}`)];
const LONG = 'Are you sure that you want to delete the customer and all 12 of her orders today?';
const REGROUPED = 'the same text, grouped differently for screen readers';

test.each([
  [['- button "Go"'], ['- button "Run"'], ['Go → Run']],
  [
    ['- button "Go"', '- text: Total'],
    nested(['- button "Run"', '- text: Total']),
    ['Go → Run', REGROUPED],
  ],
  [
    [`- paragraph: ${LONG}`],
    [`- paragraph: ${LONG.replace('12', '21')}`],
    ['…and all 12 of her… → …and all 21 of her…'],
  ],
  [['- link "Name":', '  - /url: /?o=1'], ['- button "Name"'], ['“Name”: link → button']],
  [['- link "A":', '  - /url: /a'], ['- link "A":', '  - /url: /b'], ['link target /a → /b']],
  [
    ['- checkbox "Gift"'],
    ['- checkbox "Gift" [checked]'],
    ['“Gift”: checkbox → checkbox [checked]'],
  ],
  [[], ['- alert: Closed', '- alert: Closed'], ['alert “Closed” was added, 2 times']],
  [['- text: Name Price'], ['- text: Name', '- text: Price'], [REGROUPED]],
  [
    ['- cell "Tea"', '- cell "Jam"'],
    ['- cell "Jam"', '- cell "Tea"'],
    [expect.stringMatching(/has moved/)],
  ],
])('%j to %j reads as %j', (before, after, said) => {
  expect(changesBetween(before, after).map(({ summary }) => summary)).toEqual(said);
});

test('every changed line is in a change, and no new word passes for regrouping', () => {
  const line = fc
    .tuple(
      fc.constantFrom('', '  '),
      fc.constantFrom('text:', 'paragraph:', 'link:', '/url:', 'listitem:'),
      fc.subarray(['tea', 'jam', '12', '21']),
    )
    .map(([indent, role, words]) => `${indent}- ${[role, ...words].join(' ')}`);
  const page = fc.array(line, { maxLength: 8 });
  holds(fc.tuple(page, page), ([before, after]) => {
    const edits = editsBetween(before, after);
    const told = textChanges(edits).changes.flatMap(({ lines }) => lines);
    expect(told.sort()).toEqual(edits.flatMap((edit) => editLines(edit)).sort());
    const withNews = changesBetween(before, [...after, '- text: overdue']);
    expect(withNews.some(({ summary }) => summary.includes('overdue'))).toBe(true);
  });
});

/** A record of `[depth, name, styles, text, height]` elements, one below the other. */
function recordOf(elements) {
  const properties = [...new Set(elements.flatMap(([, , styles = {}]) => Object.keys(styles)))];
  return elementsOf({
    properties,
    styles: elements.map(([, , styles = {}]) => properties.map((name) => styles[name] ?? '')),
    elements: elements.map(([depth, name, , text = '', height = 20], at) => [
      depth,
      name,
      0,
      at * 20,
      100,
      height,
      at,
      checksum(text),
    ]),
  });
}

function causesOf(before, after) {
  const [was, is] = [before, after].map(recordOf);
  const twins = twinsOf(was, is);
  const causes = causesBetween(was, is, twins);
  const all = [...causes, ...unexplainedShifts(twins, causes)];
  return Object.fromEntries(all.map(({ key, words }) => [key, words]));
}

test('a font size is one cause, whatever the class of the body, and what follows from it is none', () => {
  const sized = (size) => ({
    'font-size': `${size}px`,
    'line-height': `${size * 1.5}px`,
    margin: `${size}px 0px`,
  });
  const page = (name, size) => [
    [0, 'html'],
    [1, name, sized(size)],
    [2, 'h1', sized(size * 2), 'Title'],
    [2, 'p', sized(size), 'Words'],
  ];
  const [home, cart] = ['body.home', 'body.cart'].map((name) =>
    causesOf(page(name, 15), page(name, 17)),
  );
  expect(Object.values(home)).toEqual(['font size 15 → 17 px']);
  expect(cart).toEqual(home);
});

test.each([
  [
    { 'text-decoration-line': 'none' },
    { 'text-decoration-line': 'underline' },
    'links are now underlined',
  ],
  [{ visibility: 'visible' }, { visibility: 'hidden' }, '`a.more` is now hidden'],
  [{ padding: '4px 8px' }, { padding: '6px 8px' }, 'padding 4 8 → 6 8 px on links'],
  [
    { color: 'rgb(0, 0, 0)', border: '1px solid rgb(0, 0, 0)' },
    { color: 'rgb(255, 0, 0)', border: '1px solid rgb(255, 0, 0)' },
    'text colour #000000 → #ff0000 on links',
  ],
])('%j to %j reads as "%s"', (before, after, words) => {
  const page = (styles) => [
    [0, 'html'],
    [1, 'a.more', styles, 'More'],
  ];
  expect(Object.values(causesOf(page(before), page(after)))).toEqual([words]);
});

test('a box that grows for no recorded reason is a cause of its own', () => {
  const page = (height) => [
    [0, 'html'],
    [1, 'div.card', {}, 'Tea', height],
  ];
  expect(Object.values(causesOf(page(20), page(90)))).toEqual(['height 20 → 90 px on `div.card`']);
});
