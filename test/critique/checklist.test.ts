import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { UserError } from '../../src/core/errors.js';
import { BUILT_IN_CHECKLIST } from '../../src/workflow/critique/built-in.js';
import { parseChecklist } from '../../src/workflow/critique/checklist.js';
import { holds, textWith } from '../support/property.js';

const POST_CODE = `post_code_critique:
  name: After coding
  items:
    - id: A-1
      category: bugs
      question: Is it right?
      how_to_check: |
        Read it.
        Look for: slips
      action_if_found:
        - Fix it
        - Test it
      severity: high
    - id: A-2
      severity: CRITICAL
      question: Is it safe
        from every side?
      category: security`;
const POST_TEST = `post_test_critique:
  - id: B-1
    question: Is it tidy?
    severity: LOW
    how_to_check: Look.`;

const fenced = (block, info = 'yaml') => `\`\`\`${info}\n${block}\n\`\`\``;
const markdown = (...parts) => ['# Our review', ...parts].join('\n\n');
const BOTH = markdown(
  fenced('trigger: [not, even: valid'),
  fenced(POST_CODE),
  'Then:',
  fenced(POST_TEST),
);
const ids = (text, file = 'own.md') =>
  Object.values(parseChecklist(text, file).items).map((items) => items.map(({ id }) => id));

/** The items, or the user's error. */
function attempt(text, file) {
  try {
    return parseChecklist(text, file).items;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

test('Markdown gives the items of its phase blocks, and its other blocks are left alone', () => {
  expect(parseChecklist(BOTH, 'own.md').items['post-code']).toEqual([
    {
      ...{ id: 'A-1', category: 'bugs', question: 'Is it right?', severity: 'HIGH' },
      ...{ how_to_check: 'Read it.\nLook for: slips', action_if_found: 'Fix it\nTest it' },
    },
    {
      ...{
        id: 'A-2',
        category: 'security',
        question: 'Is it safe from every side?',
        severity: 'CRITICAL',
      },
      ...{ how_to_check: '', action_if_found: '' },
    },
  ]);
});

test.each([
  ['in a list item', `1. First\n\n${fenced(POST_TEST).replace(/^/gm, '   ')}`],
  ['in a quote', fenced(POST_TEST).replace(/^/gm, '> ')],
  ['between tildes', `~~~yml\n${POST_TEST}\n~~~`],
  ['with no language', fenced(POST_TEST, '')],
  ['that is never closed', `\`\`\`YAML title="late"\n${POST_TEST}`],
  ['under a key of its own', fenced(`critique:\n${POST_TEST.replace(/^/gm, '  ')}`)],
  [
    'after an example of one',
    `\`\`\`\`markdown\n${fenced('post_test_critique: []')}\n\`\`\`\`\n${fenced(POST_TEST)}`,
  ],
])('a block %s is read, and the other phase keeps the built-in items', (_, block) => {
  expect(ids(markdown(block))).toEqual([
    BUILT_IN_CHECKLIST.items['post-code'].map(({ id }) => id),
    ['B-1'],
  ]);
});

test.each([
  [
    fenced(POST_TEST.replace('critique', 'critque')),
    /^own\.md:25:1 unknown phase .*post_test_critique/,
  ],
  [
    fenced(POST_TEST.replace('post_test_', 'Post-Test-')),
    /^own\.md:25:1 unknown phase .*post_test_critique/,
  ],
  [POST_TEST, /^own\.md:24:1 post_test_critique is not in a YAML block/],
  [fenced(POST_TEST, 'text'), /^own\.md:25:1 post_test_critique is not in a YAML block/],
  [fenced(POST_TEST.replace('LOW', 'minor')), /^own\.md:28:5 the severity "minor" must be one of/],
  [fenced(POST_TEST.replace('question', 'qestion')), /^own\.md:27:5 unknown field "qestion"/],
  [fenced(POST_TEST.replace('B-1', 'A-1')), /^own\.md:26:5 the id A-1 is used twice/],
  [fenced(POST_TEST.replace(/^ +/gm, '')), /^own\.md:26:3 this item has no question.*indented/],
  [fenced('post_test_critique: []'), /^own\.md:25:1 post_test_critique has no list of items/],
  [fenced(POST_CODE), /^own\.md:25:1 post_code_critique is already given on line 4/],
])('a fault in the second block is refused with its line: %#', (block, message) => {
  expect(attempt(markdown(fenced(POST_CODE), block), 'own.md')).toMatch(message);
});

test("no-break spaces and a fence in a .yaml file are read, and a field of the project's own is shown", () => {
  const pasted = fenced(`${POST_TEST}\n    example: a stray log`).replaceAll(' ', '\u00a0');
  expect(parseChecklist(pasted, 'own.yaml').items['post-test']).toMatchObject([
    { question: 'Is it tidy?', how_to_check: 'Look.\nexample: a stray log' },
  ]);
});

test('a file with no phase is refused', () => {
  expect(attempt(markdown(fenced('a: 1')), 'own.md')).toContain('no fenced YAML block has the key');
  expect(attempt('', 'own.yaml')).toContain('does not have the key');
});

test('whichever lines lose their indentation, the checklist is read correctly or refused with a line', () => {
  const forms = [
    [BOTH, 'own.md'],
    [`${POST_CODE}\n${POST_TEST}`, 'own.yaml'],
  ];
  // YAML folds a bullet that has slipped into the one above, which loses no word.
  const wordsOf = (items) => JSON.stringify(items, null, 1).replaceAll(' - Test', '\\nTest');
  const check = ([text, file], first, count, lost) => {
    const lines = text.split('\n');
    const isHit = (at) => at >= first % lines.length && at < (first % lines.length) + count;
    const damaged = lines.map((line, at) =>
      isHit(at) ? line.replace(new RegExp(`^ {0,${lost}}`), '') : line,
    );
    const result = attempt(damaged.join('\n'), file);
    if (typeof result === 'string') expect(result).toMatch(/^own\.\w+:\d+:\d+ /);
    else expect(wordsOf(result)).toBe(wordsOf(attempt(text, file)));
  };
  holds(
    fc.constantFrom(...forms),
    fc.nat(40),
    fc.integer({ min: 1, max: 40 }),
    fc.constantFrom(2, 4, 6, 8),
    check,
  );
  holds(
    fc.constantFrom(...forms),
    fc.nat(40),
    fc.constantFrom(1, 2),
    fc.constantFrom(2, 4, 6, 8),
    check,
  );
});

test('any items come back as they were written, from YAML and from Markdown', () => {
  const words = textWith(': ', ' #', '- ', '"', "'", '\n', 'no', '007')
    .map((text) => text.replace(/[^\P{C}\n]|[^\S \n]/gu, '').trim())
    .filter(Boolean);
  const item = fc.record({
    id: fc.stringMatching(/^[\w.-]{1,6}$/),
    ...{ category: words, question: words, how_to_check: words, action_if_found: words },
    severity: fc.constantFrom('CRITICAL', 'HIGH', 'MEDIUM', 'LOW'),
  });
  holds(fc.uniqueArray(item, { selector: ({ id }) => id, minLength: 1, maxLength: 2 }), (items) => {
    const yaml = stringify({ post_test_critique: items });
    expect(parseChecklist(yaml, 'own.yaml').items['post-test']).toEqual(items);
    expect(parseChecklist(markdown(fenced(yaml)), 'own.md').items['post-test']).toEqual(items);
  });
});

test('no text crashes the parser, or leaves a phase with no item', () => {
  const pieces = [
    'post_code_critique:',
    '\n',
    '  ',
    '- ',
    'id: A',
    'question: q',
    'severity: LOW',
    '```',
    '*a',
    '&a ',
  ];
  holds(textWith(...pieces), fc.constantFrom('own.md', 'own.yaml', 'own'), (text, file) => {
    const result = attempt(text, file);
    if (typeof result === 'string') expect(result.startsWith(`${file}:`)).toBe(true);
    else for (const items of Object.values(result)) expect(items).not.toEqual([]);
  });
});
