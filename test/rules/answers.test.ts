import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VERDICT_CHOICES } from '../../src/core/question.js';
import { redactor, secretsIn } from '../../src/core/redact.js';
import { readChoice, readResponse } from '../../src/verdicts/questions/answer.js';
import { newQuestion } from '../../src/verdicts/questions/port.js';
import { holds, textWith } from '../support/property.js';

const WORDS = {
  p: 'P',
  pass: 'P',
  i: 'I',
  issue: 'I',
  issues: 'I',
  fail: 'I',
  s: 'S',
  skip: 'S',
  n: 'N',
  note: 'N',
};
const read = (text) => readChoice(text, VERDICT_CHOICES);

test.each([
  'no',
  'nope, broken',
  'page is blank',
  'passable',
  "I'm not sure",
  'I’d say no',
  'n/a',
  'p.s. broken',
  'P2',
  'ok',
  '',
  '-p',
  'pass-ish',
  'pässt',
])('"%s" is refused', (text) => expect(read(text)).toHaveProperty('refused'));

test('a verdict word in any case, with any punctuation after it, gives its verdict and keeps the note', () => {
  const notes = fc.stringMatching(/^[a-z"(][ -~]{0,20}[a-z]$/);
  holds(
    fc.mixedCase(fc.constantFrom(...Object.keys(WORDS))),
    fc.constantFrom(' ', ': ', ', ', '. ', '! ', ' - ', ' — ', ':'),
    notes,
    (word, gap, note) => {
      expect(read(` ${word}${gap}${note}\n`)).toMatchObject({
        choice: { value: WORDS[word.toLowerCase()] },
        notes: note,
      });
    },
  );
});

test('no text is taken for a verdict unless its first run of letters is a verdict word', () => {
  holds(textWith('p', 'pass', 'n', 'o', 'I', ' ', ',', 's'), (text) => {
    const result = read(text);
    if ('choice' in result)
      expect(WORDS[/^\p{L}*/u.exec(text.trim())[0].toLowerCase()]).toBe(result.choice.value);
    else expect(result.refused).toContain('Start with');
  });
});

test('any JSON value is an answer or a refusal', () => {
  const question = newQuestion({
    kind: 'check',
    checkId: '1',
    description: '',
    choices: VERDICT_CHOICES,
  });
  const nearMiss = fc.record(
    {
      verdict: fc.oneof(fc.constant('P'), fc.jsonValue()),
      notes: fc.jsonValue(),
      by: fc.jsonValue(),
      id: fc.jsonValue(),
    },
    { requiredKeys: [] },
  );
  holds(fc.oneof(fc.jsonValue(), nearMiss), (value) => {
    const result = readResponse(value, question);
    if ('choice' in result) expect(typeof value.verdict).toBe('string');
    else expect(result.refused).not.toBe('');
  });
});

test('a secret is removed however a message spells it, and removing twice changes nothing', () => {
  holds(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string(), (tail, around) => {
    const secret = `zq9${tail}`;
    const redact = redactor(secretsIn({ CABINET_VERIFY_USER_PASSWORD: secret }));
    const cleaned = redact(
      [secret, JSON.stringify(secret), encodeURIComponent(secret)].join(` ${around} `),
    );
    expect(cleaned).not.toContain('zq9');
    expect(redact(cleaned)).toBe(cleaned);
  });
});

test('variables are secret by their name, or by a password in their URL', () => {
  const env = {
    API_TOKEN: 'abcd',
    DATABASE_URL: 'postgres://app:s3cret@db/app',
    PWD: '/home/x',
    OLDPWD: '/home',
    USE_TOKEN: 'true',
    KEYBOARD: 'qwerty',
  };
  expect(secretsIn(env)).toEqual(['abcd', 's3cret']);
});

test.each([
  [{ source: 'claude' }, 'agent'],
  [{ source: 'Codex', by: 'person' }, 'agent'],
  [{ source: 'human', by: 'agent' }, 'agent'],
  [{ source: 'human' }, 'person'],
  [{}, 'person'],
])('a response with %j is by: %s', (fields, by) => {
  const question = newQuestion({
    kind: 'check',
    checkId: '1.01',
    description: 'right?',
    choices: VERDICT_CHOICES,
  });
  expect(readResponse({ verdict: 'P', ...fields }, question)).toMatchObject({ choice: 'P', by });
});
