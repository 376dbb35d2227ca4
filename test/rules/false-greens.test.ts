import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactor, secretsIn } from '../../src/core/redact.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';
import { holds } from '../support/property.js';

const parse = (text) =>
  scenariosIn({ file: 'a.feature', path: 'a.feature', text, lineOf: (line) => line });
const feature = (lines) => `Feature: Cart\n${lines.join('\n')}\n`;
const OWN_STEPS = ['Given a cart with two things', 'Then the total is 5'];

test.each([
  [2, ['Scenario total', ...OWN_STEPS]],
  [2, ['Scenario total', 'Some words about it.', 'When I navigate to "/"']],
  [2, ['Scenaro: total', ...OWN_STEPS]],
  [2, ['Scenario : total', ...OWN_STEPS]],
  [2, ['Scenario Outlin: total', ...OWN_STEPS]],
  [2, ['Sceanrio; total', ...OWN_STEPS]],
  [2, ['Backround:', 'Given a cart', 'Scenario: A', ...OWN_STEPS]],
  [2, ['Background', 'Given a cart', 'Scenario: A', ...OWN_STEPS]],
  [3, ['Background:', 'Scenaro: total', ...OWN_STEPS]],
  [3, ['Scenario: A', 'Wehn I add a thing', ...OWN_STEPS]],
  [3, ['Scenario: A', 'Whn I add a thing', ...OWN_STEPS]],
  [3, ['Scenario: A', 'Givne a cart', ...OWN_STEPS]],
  [3, ['Scenario: A', 'Then: verify the total', ...OWN_STEPS]],
  [3, ['Scenario: A', 'Them check "1.01 total"', ...OWN_STEPS]],
  [3, ['Scenario: A', 'ask the human "1.01 right?"', ...OWN_STEPS]],
  [4, ['Scenario Outline: A', 'Given <a>', 'Examples:', '| a |']],
  [7, ['Scenario Outline: A', 'Given <a>', 'Examples:', '| a |', '| 1 |', 'Examples: more']],
  [
    5,
    ['Scenario Outline: A', 'Given <a>', 'Examples:', 'then check "1.01 total"', '| a |', '| 1 |'],
  ],
])('line %i would be dropped from %j', (line, lines) => {
  expect(() => parse(feature(lines))).toThrow(new RegExp(`^a\\.feature:${line} `));
});

test('a near miss counts in any language', () => {
  const german = '# language: de\nFunktionalität: Korb\nSzenaro: Summe\nAngenommen ein Korb\n';
  expect(() => parse(german)).toThrow(/^a\.feature:3 .*"Szenario:"/);
});

test.each([
  'As a buyer\nI want to see the total\nSo that I can pay',
  'Background reading is in the wiki\nWhen the cart is empty we show a hint',
  'Scenarios below cover the cart.\nWhen it is empty, we show a hint.',
  'Scenario planning is out of scope.',
  'Rules:\n- a cart holds ten things',
  'The cart is the heart of the shop\nThey pay by card\nGives a buyer the total\nAdd a thing\nPut the rest back',
  'When a buyer returns, the cart is still there.\nAnd so is the coupon.',
  'Example of a total: 5\nChen is the owner',
])('prose is legal under any title: %j', (prose) => {
  expect(
    parse(feature([prose, 'Scenario: A', prose.replace(/^(When|And) /gm, 'If '), ...OWN_STEPS])),
  ).toHaveLength(1);
});

const base64 = (text, encoding = 'base64') => Buffer.from(text).toString(encoding);
const SPELLINGS = {
  plain: (secret) => secret,
  json: (secret) => JSON.stringify(secret),
  jsonInJson: (secret) => JSON.stringify(JSON.stringify(secret)),
  yaml: (secret) => `'${secret.replaceAll("'", "''")}'`,
  percent: encodeURIComponent,
  percentInLowerCase: (secret) =>
    encodeURIComponent(secret).replace(/%../g, (escaped) => escaped.toLowerCase()),
  percentTwice: (secret) => encodeURIComponent(encodeURIComponent(secret)),
  form: (secret) => new URLSearchParams({ v: secret }).toString(),
  path: (secret) => new URL(`http://a/?${secret.replaceAll('#', '%23')}`).search,
  html: (secret) => secret.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
  cutEnd: (secret) => `value="${secret.slice(0, -3)}…"`,
  cutStart: (secret) => `...${secret.slice(3)}`,
};

test('no quoted, encoded or cut spelling of a secret gets through', () => {
  const odd = fc.string({ unit: fc.constantFrom(...`!"#$&'+/:<=>?@\\ é€😀`), maxLength: 6 });
  holds(odd, fc.constantFrom('', 'a', 'al', 'admin:'), (signs, prefix) => {
    const secret = `Xq7vK2m${signs}Zr9wT4pLn`;
    const redact = redactor([secret]);
    for (const [name, spell] of Object.entries(SPELLINGS)) {
      const redacted = redact(`got ${spell(secret)} back`);
      expect(redacted, name).toMatch(/^got .*\[redacted\].* back$/);
      expect(redacted, name).not.toMatch(/K2m|Zr9w/);
      expect(redact(redacted)).toBe(redacted);
    }
    for (const encoding of ['base64', 'base64url'])
      expect(redact(`Basic ${base64(prefix + secret, encoding)}`)).toMatch(
        /^Basic \S{0,9}\[redacted\]$/,
      );
  });
});

test('text that only resembles a secret stays', () => {
  const redact = redactor(
    secretsIn({
      ADMIN_PW: 'Password-123',
      PWD: '/home/me',
      HOOK_SECRET: 'http://localhost/hook/1',
    }),
  );
  const text = 'Password: http://localhost/cart in /home/me … Loading... Pas…';
  expect(redact(text)).toBe(text);
  expect(redact('Password-123')).toBe('[redacted]');
});
