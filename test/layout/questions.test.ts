import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sizeOfPng } from '../../src/core/bitmap.js';
import { groupQuestions } from '../../src/core/groups.js';
import { projectWith } from '../support/project.js';

const page = (width, color) =>
  `<!doctype html><p style="overflow:hidden;white-space:nowrap;width:${width}px">Quarterly revenue</p><h1 style="color:${color}">Shop</h1>`;

describe('a layout fault', () => {
  it('is shown to the judge, changes nothing by itself, and fails an assert', async () => {
    const project = await projectWith(
      {
        'site/a.html': page(60, 'red'),
        'site/b.html': page(300, 'red'),
        'flows/look.yaml':
          'examples: [{ at: a }, { at: b }]\nsteps:\n  - navigate: /<at>\n  - ask: Tidy?\n',
        'flows/check.yaml':
          'steps:\n  - navigate: /a\n  - assert: { selector: h1, layout: true }\n  - assert: { layout: true, timeout: 1 }\n',
      },
      { config: { skipFreshPasses: true } },
    );
    const first = await project.run({ args: ['look'], answers: () => 'P' });
    expect([first.exitCode, ...first.questions.map(({ findings }) => findings)]).toMatchObject([
      0,
      [{ kind: 'layout', fault: 'cut-off', view: 'Screen', box: { x: 8, width: 60 } }],
      [],
    ]);
    const checked = await project.run({ args: ['flows/check.yaml', 'look'] });
    expect(checked.rows.map(({ by, verdict }) => (by === 'auto' ? verdict : by)).sort()).toEqual([
      'auto:fail',
      'auto:pass',
      'reuse',
      'reuse',
    ]);
    expect(checked.output).toContain('The text "Quarterly revenue" is cut off. (Screen, at 8,');

    project.write({ 'site/a.html': page(60, 'blue'), 'site/b.html': page(60, 'blue') });
    const { questions } = await project.run({ args: ['look'], answers: () => 'S' });
    const told = questions.map(({ findings, mayJoinGroup }) => [findings[0].isNew, mayJoinGroup]);
    expect(told).toEqual([
      [undefined, true],
      [true, undefined],
    ]);
  });
});

it('shows a story without the empty window, and with all that it paints', async () => {
  const project = await projectWith({
    'site/iframe.html': `<!doctype html><body class=sb-show-main><button>Open</button>
      <div style="position:fixed;left:300px;top:200px;width:50px;height:50px;background:red"></div>`,
    'flows/a.yaml': 'steps:\n  - navigate: /iframe.html?id=a\n  - ask: Tidy?\n',
  });
  const { questions } = await project.run({ answers: ['P'] });
  expect(sizeOfPng(fs.readFileSync(questions[0].screenshotPath))).toEqual({
    width: 366,
    height: 266,
  });
});

describe('first looks', () => {
  const firstLook = (at, more = {}) => ({
    id: `q${at}`,
    kind: 'check',
    checkId: 'looks-right',
    scenario: { file: 'flows/a.yaml', name: `Screen ${at}` },
    reason: 'never-judged',
    views: [{ kind: 'screen', label: 'Screen', path: `${at}.png` }],
    ...more,
  });
  const sizesOf = (questions) => groupQuestions(questions).map(({ members }) => members.length);

  it('go into galleries, the flagged ones first, and never with a screen that stands alone', () => {
    const questions = Array.from({ length: 200 }, (_, at) =>
      firstLook(
        at,
        at % 50 === 49 ? { findings: [{ kind: 'layout' }] } : { standsAlone: at === 0 },
      ),
    );
    expect(sizesOf(questions)).toEqual([1, 4, ...Array(16).fill(12), 3]);
    expect(groupQuestions(questions)[1].members.map(({ id }) => id)).toEqual([
      'q49',
      'q99',
      'q149',
      'q199',
    ]);
  });

  it('are asked one by one while they are few', () => {
    expect(sizesOf([0, 1, 2].map((at) => firstLook(at)))).toEqual([1, 1, 1]);
  });
});
