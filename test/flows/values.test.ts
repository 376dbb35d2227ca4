import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { CLAIMS, TARGETS } from '../../src/scenarios/flows/grammar.js';
import { readPhrase, valuesIn, writePhrase } from '../../src/scenarios/flows/phrases.js';
import { decode, variablesIn } from '../../src/scenarios/flows/quoting.js';
import { ACTIONS } from '../../src/scenarios/flows/verbs/index.js';
import { FILE, flow, problemsOf, scenariosOf, textsOf } from './support.js';

const SETTINGS = { seed: 4, numRuns: 300 };
const AWKWARD = [
  ...'"\'\\|<>${}#@ \n\r\t\u00a0\u2028\u2060nu',
  '<x>',
  '<b>',
  '\\u0041',
  '${HOME}',
  '"""',
  ' and ',
  ' within 5 ms',
  '\nWhen I go back',
  '\nScenario: x',
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 3 })), {
    maxLength: 10,
  })
  .map((parts) => parts.join(''));
/** How a user writes text that would otherwise be a variable. */
const literal = (text) => text.replace(/\$\{[A-Za-z_]\w*\}/g, (variable) => `$${variable}`);
/** What the steps of a scenario hand to the browser. */
const received = ({ steps }) =>
  steps.map(({ text }) => valuesIn(readPhrase(text)).map((value) => decode(value, { HOME: 'no' })));

test('any text in a value survives compile, parse and step matching, from YAML and from JSON', () => {
  fc.assert(
    fc.property(anyText, anyText, (value, other) => {
      const written = {
        name: `n${other}`,
        description: other,
        steps: [
          { fill: { label: literal(`l${other}`), value: literal(value) }, description: value },
          { assert: { id: 'a', selector: 'p', equals: literal(value), title: literal(other) } },
        ],
      };
      for (const files of [
        {
          [FILE]: stringify(written, {
            defaultStringType: 'QUOTE_DOUBLE',
            doubleQuotedAsJSON: true,
          }),
        },
        { 'a.json': JSON.stringify(written) },
      ]) {
        expect(scenariosOf(files).map(received)).toEqual([
          [
            [value, `l${other}`],
            ['a', value, 'p', other],
          ],
        ]);
      }
    }),
    SETTINGS,
  );
});

test('and so does any text in an example cell or a parameter', () => {
  fc.assert(
    fc.property(anyText, anyText, (cell, parameter) => {
      const files = {
        'a.json': JSON.stringify({
          examples: [{ a: literal(cell), b: 'not this' }],
          steps: [
            {
              include: {
                flow: 'b',
                with: { fromCell: '<a>', given: literal(parameter.replaceAll('<b>', '')) },
              },
            },
          ],
        }),
        'b.yaml': flow(
          'fill: { selector: "<b>", value: "${fromCell}" }',
          'fill: { selector: p, value: "[${given}]" }',
        ),
      };
      expect(scenariosOf(files).map(received)).toEqual([
        [
          [cell, '<b>'],
          [`[${parameter.replaceAll('<b>', '')}]`, 'p'],
        ],
      ]);
    }),
    SETTINGS,
  );
});

test('a damaged flow compiles to valid Gherkin or is refused with a line, and never crashes', () => {
  const whole = `name: A\ntags: [a]\nexamples:\n  - { n: 1 }\n${flow('&a { click: { role: link, name: <n> } }', '*a', 'assert:\n      url: { matches: x }', 'ask: Fine?')}`;
  const damage = fc.tuple(
    fc.nat(whole.length),
    fc.nat(6),
    fc.constantFrom('', ...'-:[]{}&*!?,', ...AWKWARD),
  );
  fc.assert(
    fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
        whole,
      );
      const problems = problemsOf(text);
      for (const problem of problems) expect(problem).toMatch(/^flows\/test\.yaml:\d+:\d+ /);
      if (problems.length === 0) expect(scenariosOf(text).length).toBeGreaterThan(0);
    }),
    { ...SETTINGS, numRuns: 1000 },
  );
});

test('every wording reads back as itself, with every target', () => {
  const SAMPLES = { text: 'a and b', texts: 'c', number: '3', role: 'button' };
  const clauses = (wordings, more) =>
    Object.entries(wordings)
      .flatMap(([form, wording]) => {
        const values = [...wording.matchAll(/\{(\w+)\}/g)].flatMap(
          ([, slot]) => SAMPLES[slot] ?? [],
        );
        const slot = Object.keys(more).find((name) => wording.includes(`{${name}}`));
        return slot
          ? more[slot].map((part) => ({ form, values, [slot]: part }))
          : [{ form, values }];
      })
      .map((clause) =>
        clause.form === 'drag' ? { ...clause, destination: clause.target } : clause,
      );
  const target = clauses(TARGETS, {});
  const claims = clauses(CLAIMS, { target }).map((claim) => [claim, claim]);
  for (const phrase of clauses(ACTIONS, { target, claims }))
    expect(readPhrase(writePhrase(phrase))).toEqual(phrase);
  for (const text of [
    'I click the big red thing',
    'I click "a" twice',
    'verify "a" that it is visible',
  ])
    expect(readPhrase(text)).toBeUndefined();
});

test.each(['00420', '2.50', 'no', 'null', '1e3', '0x1F', '2026-01-02', '12:30'])(
  'value: %s is typed as written',
  (value) => {
    expect(textsOf(flow(`fill:\n      selector: a\n      value: ${value}`))).toEqual([
      `I fill "a" with "${value}"`,
    ]);
  },
);

test('a variable is read once, and $${NAME} is text', () => {
  expect(decode('${A} $${A} ${not one}', { A: '${A}\\n$&' })).toBe('${A}\\n$& ${A} ${not one}');
  expect(variablesIn('${A} $${B} ${not one}')).toEqual(['A']);
});
