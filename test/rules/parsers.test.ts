import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/core/encoding.js';
import { printable } from '../../src/core/text.js';
import { parseLedger } from '../../src/ledger/reader.js';
import { parseChecklist } from '../../src/scenarios/checklist.js';
import { checkIdOf } from '../../src/scenarios/checks.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';
import { REPO } from '../support/command.js';
import { holds, textWith } from '../support/property.js';

test.each([
  ['ask the human "1.04 slug: question?"', '1.04'],
  ['ask the human "2.04: right?"', '2.04'],
  ["check '1.10b total' isn't hidden", '1.10b'],
  ['the user\'s cart isn\'t "REL-3 empty"', 'REL-3'],
  ['7.01 the list is shown', '7.01'],
  ['I type ""', 'I'],
])('the check id of %s is %s', (text, checkId) => expect(checkIdOf(text)).toBe(checkId));

test('checklist headings, labels and fences are read as people write them', () => {
  const markdown =
    '\ufeff# Title\r\nIntro\r\n## 1.01—Open ##\r\n- **Do:** tap\r\n**expect**: a menu\r\n```\r\n## 9 not an item\r\n```\r\n### Hint\r\n##  1.02: - Close\r\n# Appendix\r\nignored';
  expect(parseChecklist(markdown)).toEqual([
    {
      id: '1.01',
      title: 'Open',
      doLine: 'tap',
      expectLine: 'a menu',
      extra: ['```', '## 9 not an item', '```', '### Hint'],
    },
    { id: '1.02', title: 'Close', doLine: null, expectLine: null, extra: [] },
  ]);
});

test('any text is a checklist whose items have one-word ids, whatever its line ends', () => {
  holds(textWith('\n', '\n## ', '\n# ', '```', 'Do:', ' — ', '1.01'), (raw) => {
    const text = raw.replaceAll('\r', '');
    const items = parseChecklist(text);
    for (const { id } of items) expect(id).toMatch(/^\S+$/);
    expect(parseChecklist(text.replaceAll('\n', '\r\n'))).toEqual(items);
  });
});

test('any text is Gherkin or an error with file and line', () => {
  holds(
    textWith(
      'Feature: a\n',
      'Scenario: b\n',
      'Examples:\n',
      '| a |\n',
      'Given <a>\n',
      '"""\n',
      '@t\n',
      'Rule:\n',
      'Background:\n',
      '# language: ',
    ),
    (text) => {
      try {
        for (const scenario of scenariosIn({
          file: 'a.feature',
          path: 'a.feature',
          text,
          lineOf: (line) => line,
        }))
          expect(scenario.line).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toMatchObject({
          name: 'UserError',
          message: expect.stringMatching(/^a\.feature:\d+ /),
        });
      }
    },
  );
});

test('a ledger cut or soiled anywhere keeps its other lines, and names the damaged one', () => {
  const folder = path.join(REPO, 'test/fixtures/project-0.2/reports');
  const lines = fs
    .readFileSync(path.join(folder, fs.readdirSync(folder)[0]), 'utf8')
    .trim()
    .split('\n');
  const rubbish = textWith('{', '}', '"kind":', '"v":1', 'null').map((text) =>
    text.replaceAll('\n', ''),
  );
  holds(
    fc.nat(lines.length - 1),
    fc.integer({ min: 1, max: 100 }),
    rubbish,
    (index, kept, tail) => {
      const { entries, damage } = parseLedger(
        lines.with(index, lines[index].slice(0, kept) + tail).join('\n'),
        'a.jsonl',
      );
      expect(entries).toHaveLength(lines.length - 1);
      expect(damage).toMatchObject([{ file: 'a.jsonl', line: index + 1 }]);
    },
  );
});

test('text reads the same in every encoding that people save', () => {
  holds(fc.string({ unit: 'grapheme' }), (tail) => {
    const text = `# ${tail}\nend\n`;
    const windows = text.replaceAll('\n', '\r\n');
    const utf16 = Buffer.from(`\ufeff${windows}`, 'utf16le');
    for (const bytes of [Buffer.from(`\ufeff${windows}`), utf16, Buffer.from(utf16).swap16()])
      expect(decodeText(bytes)).toBe(text);
  });
  expect(decodeText(Buffer.from('\ufeff# 🄀\r\nend\r\n', 'utf16le'))).toBe('# 🄀\nend\n');
  expect(decodeText(Buffer.from('# No BOM, café\r\n', 'utf16le'))).toBe('# No BOM, café\n');
  expect(decodeText(Buffer.from([0x31, 0x20, 0x97, 0x20, 0xe9]))).toBe('1 — é');
});

test('a short file with one odd character is not taken for another code page', () => {
  for (const word of ['£', 'é', 'ñ', 'Ærø', 'à è ù', 'Größe', '\u00a0'])
    for (const encoding of ['latin1', 'utf8'])
      expect(decodeText(Buffer.from(`- [ ] T1: ${word}\n`, encoding))).toBe(`- [ ] T1: ${word}\n`);
  const long = `${'plain '.repeat(50_000)}é`;
  expect(decodeText(Buffer.from(long, 'latin1'))).toBe(long);
});

test('printable text holds no control character but tab and newline', () => {
  holds(textWith('\u001b[2J', '\u009b', '\r', '\u0007', '\u202e'), (text) => {
    expect(printable(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });
});
