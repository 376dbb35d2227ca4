import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { holdsAnswers, readAnswers } from '../../src/answers/read-text.js';
import { MOST_COMMENT_CHARACTERS, writeAnswers } from '../../src/answers/text.js';
import { holds, textWith } from '../support/property.js';

const referenceOf = (index) => index.toString(16).padStart(16, 'a');
const answer = (index, more = {}) => ({
  ...{
    verdict: 'pass',
    reference: referenceOf(index),
    label: `${index} in Shop`,
    notes: '',
    pins: [],
  },
  ...more,
});
const by = (answers, reviewer = 'Ana, QA') => ({
  reviewer,
  writtenAt: '2026-05-04T14:38:56.475Z',
  answers,
});
const WRITTEN = by([
  answer(1),
  answer(2, {
    verdict: 'issue',
    reference: `${referenceOf(2)}+0123abcd`,
    notes: 'the logo is cut off\nand blurred',
    pins: [{ changeId: 'c1', summary: 'Go → Run', note: 'too tight' }],
  }),
]);
const TEXT = writeAnswers(WRITTEN);

test('the answers are a few lines that a person can read', () => {
  expect(TEXT.split('\n')).toEqual([
    '```text',
    'cabinet-verify answers by Ana, QA, 2026-05-04T14:38:56.475Z',
    'pass  aaaaaaaaaaaaaaa1 1 in Shop',
    'issue aaaaaaaaaaaaaaa2+0123abcd 2 in Shop',
    '  says: the logo is cut off',
    '  says: and blurred',
    '  pin c1 on "Go → Run": too tight',
    'end of answers',
    '```',
    '',
  ]);
});

test('no name, label, note or pin can add an answer, end the text or leave its code block', () => {
  const hostile = textWith(
    '\n',
    '\r',
    '```',
    '\u2028',
    'end of answers',
    '": ',
    `pass ${referenceOf(9)}`,
    'says:',
  );
  const words = (text) => text.split(/\s+/).filter(Boolean);
  holds(
    fc.array(hostile, { minLength: 5, maxLength: 5 }),
    ([name, label, notes, summary, note]) => {
      const pins = [{ changeId: 'c1', summary, note: `x${note}` }];
      const given = [answer(1, { verdict: 'issue', label, notes, pins }), answer(2)];
      const text = writeAnswers(by(given, `A${name.slice(0, 90)}`));
      const [read, ...others] = readAnswers(text, 'answers');
      expect(others).toEqual([]);
      expect(read.answers.map(({ verdict, reference }) => [verdict, reference])).toEqual([
        ['issue', referenceOf(1)],
        ['pass', referenceOf(2)],
      ]);
      expect(words(read.answers[0].notes)).toEqual(words(notes));
      expect(words(read.answers[0].pins[0].note)).toEqual(words(`x${note}`));
      expect(fromMarkdown(text).children.map(({ type }) => type)).toEqual(['code']);
    },
  );
});

test.each(
  Object.entries({
    'with words around it': `Looks good, but see below.\n\n${TEXT}\nThanks!`,
    'with Windows line ends': TEXT.replaceAll('\n', '\r\n'),
    'with no fence and no indent': TEXT.replace(/^```.*|^ +/gm, ''),
    'with blank lines and no-break spaces': TEXT.replaceAll('\n', '\n\n').replaceAll(' ', '\u00a0'),
    'with curly quotes': TEXT.replace(/"(.*)"/, '“$1”'),
  }),
)('pasted %s, it reads the same', (_how, text) => {
  expect(readAnswers(text, 'answers')).toEqual([WRITTEN]);
});

test.each([
  [TEXT.slice(0, TEXT.indexOf('  says')), /cut short/],
  [TEXT.replace('cut off', 'cut\noff'), /answers:6: "off" is no answer/],
  [TEXT.replace('aaa2+0123abcd', 'aaa1'), /answers:4: .* a second time/],
  [TEXT.replace('aaa1 ', 'aa1 '), /answers:3:/],
  [TEXT.replace('2026-05', '2026-15'), /answers:2: .* lacks/],
  [`${TEXT}issue ${referenceOf(3)}`, /comes after/],
  [TEXT.replace(/^/gm, '> '), /only quoted/],
  ['LGTM', /no answers in it/],
])('a damaged text is refused whole, with its place (%#)', (text, message) => {
  expect(() => readAnswers(text, 'answers')).toThrow(message);
});

test("a quoted reply holds none of its author's answers", () => {
  expect([TEXT, TEXT.replace(/^/gm, '> ')].map(holdsAnswers)).toEqual([true, false]);
});

test('two thousand answers fit into one comment, without their labels', () => {
  const text = writeAnswers(by(Array.from({ length: 2000 }, (_, at) => answer(0x1000 + at))));
  expect(text.length).toBeLessThan(MOST_COMMENT_CHARACTERS);
  expect(readAnswers(text, 'answers')[0].answers).toHaveLength(2000);
});
