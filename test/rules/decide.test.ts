import { expect, test } from 'vitest';
import { History } from '../../src/ledger/history/history.js';
import { decide, objectionsIfUnchanged, REPORTING } from '../../src/verdicts/decide.js';

const CODE = { gitSha: 'abc', fingerprint: 'today', inGit: true, clean: true };
const RUN = { reuse: 'on' };
let order = 0;
const verdict = (fields = {}) => ({
  ...{ id: `row-${++order}`, order, scenarioFile: 'a.feature', checkId: '1', pathHash: 'p' },
  ...{ verdict: 'human:P', by: 'person', code: 'today', gitSha: 'abc', ...fields },
});

/** `screens` pairs each baseline, newest first, with how today's screen compares with it. */
function decided(screens, policy, { issues = [], code = CODE, history = new History() } = {}) {
  const baselines = screens.map(([row]) => row);
  const now = { pathHash: 'p', code, screens: new Map(screens) };
  return decide(history, { issues, baselines, latest: baselines[0] }, now, policy);
}

test.each([
  [{}, 'same', RUN, undefined],
  [{}, 'changed', REPORTING, 'screen-changed'],
  [{}, 'older-capture', RUN, 'sees-more'],
  [{}, 'gap', RUN, 'gap'],
  [{ code: 'old' }, 'same', RUN, undefined],
  [{ code: 'old' }, 'no-picture', REPORTING, 'code-changed'],
  [{ by: 'agent' }, 'same', RUN, 'agent-only'],
  [{ by: 'agent' }, 'same', REPORTING, undefined],
  [{ verdict: 'human:S' }, 'same', RUN, 'last-was-skip'],
  [{ verdict: 'human:S' }, 'same', REPORTING, undefined],
  [{ verdict: 'human:S', by: 'agent' }, 'same', REPORTING, 'last-was-skip'],
  [
    { verdict: 'human:S', by: 'agent' },
    'no-picture',
    { ...RUN, deferredAnswers: true },
    'last-was-skip',
  ],
  [
    { verdict: 'human:S', by: 'agent', answers: 'q' },
    'no-picture',
    { ...RUN, deferredAnswers: true },
    undefined,
  ],
  [{ relayed: true }, 'same', { ...REPORTING, firstHand: true }, 'not-first-hand'],
  [{}, 'same', { reuse: 'always-ask' }, 'always-ask'],
])('%j on a screen that is %s, under %j: %s', (fields, screen, policy, reason) => {
  expect(decided([[verdict(fields), screen]], policy).asks?.reason).toBe(reason);
});

test.each([RUN, REPORTING])(
  'under %j, nothing holds beside an issue or after a torn line',
  (policy) => {
    const pass = verdict();
    const issues = [verdict({ verdict: 'human:I' })];
    expect(decided([[pass, 'same']], policy, { issues }).asks.reason).toBe('last-was-issue');
    const history = Object.assign(new History(), {
      damage: [{ file: 'reports/a', line: 3, order }],
    });
    expect(decided([[pass, 'same']], policy, { history }).asks.why).toMatch(
      /^reports\/a:3 is unreadable/,
    );
    expect(objectionsIfUnchanged(history, pass, { issues: [], baselines: [pass] }, policy)).toEqual(
      ['damaged-ledger'],
    );
  },
);

test("a relayed pass takes nothing away from a person's own pass of the same screen", () => {
  const [own, relayed] = [verdict(), verdict({ relayed: true })];
  const decision = decided(
    [
      [relayed, 'same'],
      [own, 'same'],
    ],
    { ...RUN, firstHand: true },
  );
  expect(decision).toMatchObject({ verdict: own, objections: [] });
});

test('outside git, a verdict with no picture is reported but never reused', () => {
  const [screens, code] = [[[verdict(), 'no-picture']], { ...CODE, inGit: false }];
  expect([RUN, REPORTING].map((policy) => decided(screens, policy, { code }).objections)).toEqual([
    ['outside-git'],
    [],
  ]);
});
