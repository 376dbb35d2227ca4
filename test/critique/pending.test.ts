import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brokenRule } from '../../src/verdicts/questions/answer-rules.js';
import { holds } from '../support/property.js';
import { critiqueProject, POST_CODE, POST_TEST } from './support.js';

test('pending says who each question is for, gives shared context once, and lists one side by itself', async () => {
  const project = await critiqueProject({
    'tasks.md':
      '- [ ] T-1: Total the cart\n  - The total feels right\n  - The wording is friendly\n',
  });
  expect((await project.cli(['done', 'T-1', '--defer'])).exitCode).toBe(3);
  const pending = (...flags) => project.cli(['pending', ...flags]);
  const checksFor = (who, { json }) =>
    json.questions.filter((one) => one.for === who).map(({ checkId }) => checkId);
  const criteria = ['criterion-1', 'criterion-2'];

  const all = await pending('--json');
  expect([checksFor('agent', all), checksFor('person', all)]).toEqual([
    [...POST_CODE, ...POST_TEST],
    criteria,
  ]);
  expect(all.stdout.match(/Changed: src\/cart\.js/g)).toHaveLength(1);
  expect(all.json.shared).toMatchObject([
    { kind: 'critique', taskId: 'T-1', files: [{ name: 'The whole diff' }] },
  ]);
  expect(all.json.groups).toHaveLength(13);
  for (const question of all.json.questions)
    expect(question).toMatchObject({
      screenshotPath: null,
      views: [],
      meanings: { P: expect.any(String) },
    });

  const theirs = await pending('--for', 'person', '--json');
  expect(theirs.json).toMatchObject({
    questions: criteria.map((checkId) => ({ checkId })),
    groups: [],
    forOthers: 11,
  });
  expect(theirs.stdout.match(/Task T-1/g)).toHaveLength(1);
  expect(theirs.stdout.split('\n').length).toBeLessThan(90);

  const { stdout } = await pending('--for', 'person');
  expect(stdout).toMatch(
    /^For the person\n[\s\S]*feels right[\s\S]*friendly[\s\S]*Not shown: 11 for the agent/,
  );
  expect(stdout.split('\n').length).toBeLessThan(25);
});

test('a note that differs from another only by a counter is a rubber stamp, unless it reports an issue', () => {
  const counter = fc.oneof(
    fc.nat().map(String),
    fc.constantFrom(
      '#3',
      '2nd',
      'three',
      'Fourth',
      '(iv)',
      'b)',
      'SC-5.5.1',
      'SC-6.5.2',
      'DOC-1',
      '٣',
      '１２',
      '',
    ),
  );
  const template = fc.constantFrom(
    'Checked item % in cart.js',
    '% cart.js is fine',
    'cart.js: looks good %',
  );
  const refusal = (earlier, notes, choice = 'P') =>
    brokenRule({ notesInUse: [{ checkId: 'A', notes: earlier }] }, { choice, notes, by: 'agent' });
  holds(
    fc.tuple(template, counter, counter, fc.constantFrom('P', 'N', 'S')),
    ([text, one, other, choice]) => {
      expect(refusal(text.replace('%', one), text.replace('%', other), choice)).toContain(
        'already given for A',
      );
    },
  );
  expect(refusal('cart.js takes no input', '42')).toContain('in words');
  expect(refusal('cart.js takes no input', 'cart.js takes no lock')).toBeUndefined();
  expect(refusal('cart.js:4 divides by zero', 'cart.js:9 divides by zero', 'I')).toBeUndefined();
});
