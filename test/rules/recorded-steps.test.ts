import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newFlowText, withSteps } from '../../src/record/flow-text.js';
import { Journal } from '../../src/record/journal.js';
import { flowSteps, secretNames } from '../../src/record/write-steps.js';
import { compileFlow } from '../../src/scenarios/flows/compile.js';
import { readPhrase } from '../../src/scenarios/flows/phrases.js';
import { decode } from '../../src/scenarios/flows/quoting.js';

const SEEDED = { seed: 20, numRuns: 200 };
const on = (name) => ({ target: { label: name }, element: name });
const fill = (name, value, isPassword = false) => ({
  kind: 'fill',
  value,
  isPassword,
  ...on(name),
});
const STARTS = {
  'a.yaml': newFlowText('A', [{ navigate: '/' }]),
  'b.yaml': 'steps: [{ navigate: / }] # short\n',
  'c.yml': 'Steps:\n- navigate:\n    url: /\n\n# more\nname: C',
  'd.json': '{\n  "steps": [{ "action": "navigate", "url": "/" }]\n}\n',
};

function lastPhrase(file, steps) {
  const text = withSteps(file, STARTS[file], flowSteps(steps, secretNames(steps, {})));
  const gherkin = compileFlow(file, { read: () => text, exists: () => false }).text;
  return { text, phrase: readPhrase(/(I fill .*)/.exec(gherkin)[1]) };
}

test('whatever is typed is what the flow types, in every form of flow', () => {
  const odd = fc.constantFrom(
    '${A}',
    '$',
    '#',
    ': ',
    '"',
    "'",
    '\n',
    '“a”',
    'no',
    'null',
    '~',
    '007',
    '<a>',
    '\\',
    ' ',
    '{',
    ',',
  );
  const typed = fc
    .array(fc.oneof(odd, fc.string({ unit: 'grapheme', maxLength: 3 })), { maxLength: 5 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(STARTS)), typed, (file, value) => {
      expect(decode(lastPhrase(file, [fill('Note', value)]).phrase.values[0], { A: 'read' })).toBe(
        value,
      );
    }),
    SEEDED,
  );
});

test('a password of any length is written as a variable', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (password) => {
      expect(lastPhrase('a.yaml', [fill('Key', password, true)]).phrase.values).toEqual([
        '${APP_PASSWORD}',
      ]);
    }),
    SEEDED,
  );
});

test('typing is one step for each field in turn, and undoing everything leaves nothing', () => {
  const deed = fc.oneof(
    fc.constantFrom('a', 'b').map((name) => fill(name, 'x')),
    fc.constantFrom('a', 'b').map((name) => ({ kind: 'click', doubt: 'focus', ...on(name) })),
    fc.constant({ kind: 'click', doubt: 'idle', ...on('margin') }),
    fc.constant({ kind: 'press', key: 'Tab', focus: 'field', ...on('a') }),
  );
  fc.assert(
    fc.property(fc.array(deed), (deeds) => {
      const journal = new Journal();
      for (const one of deeds) journal.add(one);
      const fills = deeds.filter(({ kind }) => kind === 'fill').map(({ element }) => element);
      expect(journal.steps.map(({ kind, element }) => `${kind} ${element}`)).toEqual(
        fills.filter((name, at) => name !== fills[at - 1]).map((name) => `fill ${name}`),
      );
      for (const _ of journal.steps) journal.undo();
      expect(journal.steps).toEqual([]);
    }),
    SEEDED,
  );
});
