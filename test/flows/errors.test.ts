import { describe, expect, test } from 'vitest';
import { FILE, flow, problemsOf } from './support.js';

test.each([
  ['clik: a', ':2:5 unknown step "clik". Did you mean "click"?'],
  ['click "#a"', 'Put a colon and a space after the verb'],
  [
    'click: #submit',
    ':2:12 YAML reads #submit as a comment. Quote the selector or text: "#submit".',
  ],
  ['fill: { label: a }', 'fill needs "value"'],
  ['fill: { label: a, valeu: b }', ':2:23 fill: unknown key "valeu". Did you mean "value"?'],
  [
    'fill:\n      label: a\n      value:',
    ':4:7 fill value: expected text ("" clears the field), but found nothing.',
  ],
  [
    'assert:\n      contains: Order #12',
    ':3:17 YAML reads #12 as a comment. Quote the selector or text: "Order #12".',
  ],
  [
    'click: [a, b]',
    ':2:5 click selector: expected a selector, such as "#submit", but found a list.',
  ],
  ['click: “#a”', 'its quotes are curly'],
  ['fill: { label: a, value: ‘b’ }', ':2:30 its quotes are curly'],
  ['click:\u00a0"#a"', ':2:1 a no-break space follows'],
  ['click:', 'click needs a target'],
  ['click: { name: Save }', 'a name, which needs a role'],
  ['click: { role: buton }', 'Did you mean "button"?'],
  ['click: a\n    hover: b', ':3:5 "hover" is in the same step as "click"'],
  ['click: { selector: a, Selector: b }', '"selector" is given twice'],
  ['{ click: a, timeout: soon }', 'expected milliseconds, or a time such as 10s, but found "soon"'],
  ['{ action: tap, selector: a }', 'unknown step "tap"'],
  ['assert: { selector: p, text: Hi }', 'to check its text, use contains'],
  ['assert: { selector: p, contains: "" }', 'expected text that is not empty'],
  ['assert: { selector: p, contains: }', 'but found nothing'],
  ['assert: { selector: p, visible: maybe }', 'expected true or false'],
  ['assert: { selector: p, matches: "(" }', 'Invalid regular expression'],
  ['assert: { count: 2 }', 'needs a target'],
  ['assert: { title: Shop, url: {} }', 'nothing to compare'],
  ['assert: {}', 'nothing to check'],
  ['waitFor: 2000', 'not for a time'],
  ['viewport: { width: 300 }', 'needs a width and a height'],
  ['signIn', 'needs a role'],
  ['reload: no', 'reload takes no value'],
  ['ask: { id: two words, question: Fine? }', 'expected one word'],
  ['ask: Tell me: is it fine?', ':2:10 not valid YAML'],
  ['fill: { label: a, value: !x y }', 'as a tag'],
  ['click: "a\n  - back\n  - back', ':2:12 not valid YAML: this quote is never closed.'],
  [
    'assert: { contains: Hello, Ana }',
    ':2:32 "Ana" has no value. Text with a comma in it needs quotes.',
  ],
  ['assert: { url: { contain: x } }', 'expected text, or one of equals, contains and matches'],
  ['click: *a', 'has no anchor'],
  ['include: nowhere.yaml', ':2:5 include: there is no flows/nowhere.yaml.'],
])('%s', (step, problem) => {
  expect(problemsOf(flow(step))).toEqual([expect.stringContaining(problem)]);
});

test.each([
  ['', 'expected a flow'],
  ['name: Empty\nsteps: []', ':2:1 a flow needs "steps:" with at least one step'],
  ['steps:\n\t- reload', ':2:1 a tab is used for indentation'],
  ['steps:\n  - fill:\n  \t  label: a\n', 'a tab is used for indentation'],
  ['steps:\n\u00a0\u00a0- reload', 'a no-break space is used for indentation'],
  ['steps:\n  – click: a', ':2:1 this line starts with a long dash'],
  [`\`\`\`yaml\n${flow('reload')}\`\`\`\n`, ':1:1 this is a Markdown code fence'],
  [{ 'a.json': '```json\n{}\n```' }, ':1:1 not valid JSON. Remove the Markdown fence'],
  [`${flow('reload')}---\n${flow('back')}`, ':3:1 a second YAML document'],
  [`tags: [two words]\n${flow('reload')}`, 'each tag to be one word'],
  [`baseUrl: localhost\n${flow('reload')}`, 'expected a URL'],
  [
    `examples:\n  - { a: 1 }\n  - { b: 2 }\n${flow('reload')}`,
    ':3:5 examples: every row needs the columns of the first: a.',
  ],
  [`examples: []\n${flow('reload')}`, 'at least one row'],
  [flow('{ assert: a, id: x }', '{ assert: b, id: x }'), ':3:5 the id "x" is also on line 2'],
  [
    { 'a.json': '{\n "steps": [ { "action" "back" } ] }' },
    'a.json:2:24 not valid JSON: colon expected',
  ],
  [
    {
      [FILE]: flow('include: { flow: _a, with: { emial: x } }'),
      'flows/_a.yaml': flow('navigate: "/${email}"'),
    },
    'flows/_a.yaml never uses ${emial}. Did you mean "email"?',
  ],
])('%j', (files, problem) => {
  expect(problemsOf(files)).toEqual([expect.stringContaining(problem)]);
});

test('inside quotes or a block, curly quotes and no-break spaces are text', () => {
  const note = 'description: |\n  Note:\u00a0one\n  – two: three\n';
  expect(problemsOf(note + flow('fill: { label: a, value: "“b”" }'))).toEqual([]);
});

test('every problem of a flow and its includes is reported together, in the order of the lines', () => {
  const problems = problemsOf({
    [FILE]: `nmae: Typos\n${flow('click:', 'clik: a', 'include: _part', 'include: _part', 'hover: #menu')}`,
    'flows/_part.yaml': flow('reload', 'fill: a'),
  });
  expect(problems.map((problem) => problem.split(' ')[0])).toEqual([
    `${FILE}:1:1`,
    `${FILE}:3:5`,
    `${FILE}:4:5`,
    `${FILE}:7:12`,
    'flows/_part.yaml:3:5',
  ]);
});

describe('limits', () => {
  const chain = (length, copies = 1) =>
    Object.fromEntries(
      Array.from({ length: length + 1 }, (_, at) => [
        `flows/${at}.yaml`,
        at === length ? flow('reload') : flow(...Array(copies).fill(`include: ${at + 1}.yaml`)),
      ]),
    );

  test('nesting', () => {
    const nested = (depth) => `{"note": ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
    for (const file of ['a.yaml', 'a.json']) {
      expect(problemsOf({ [file]: nested(50) }).join()).not.toContain('limit');
      for (const depth of [51, 1_000_000])
        expect(problemsOf({ [file]: nested(depth) })).toEqual([
          expect.stringContaining('limit of 50 levels'),
        ]);
    }
    expect(problemsOf(`${'- '.repeat(100_000)}a`)).toEqual([
      expect.stringContaining('limit of 50 levels'),
    ]);
  });

  test('aliases', () => {
    const levels = Array.from(
      { length: 30 },
      (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`,
    );
    expect(problemsOf(`a0: &a0 x\n${levels.join('\n')}`)).toEqual([
      expect.stringContaining('runaway aliases'),
    ]);
    expect(problemsOf('steps: &all [*all]').join()).toContain('has no anchor that ends above it');
  });

  test('includes', () => {
    expect(problemsOf(chain(20))).toEqual([]);
    expect(problemsOf(chain(21))).toEqual([expect.stringContaining('limit of 20 includes')]);
    expect(problemsOf(chain(20, 3))).toEqual([expect.stringContaining('limit of 50000 steps')]);
    expect(
      problemsOf({ 'flows/a.yaml': flow('include: b'), 'flows/b.yaml': flow('include: a') }),
    ).toEqual([
      'flows/b.yaml:2:5 include: a cycle: flows/a.yaml > flows/b.yaml > flows/a.yaml. Remove one of these includes.',
    ]);
  });

  test('parameters that multiply', () => {
    const pass = (at) =>
      flow(`include: { flow: ${at + 1}.yaml, with: { a: "${'${a}'.repeat(1000)}" } }`);
    const files = Object.fromEntries(
      Array.from({ length: 10 }, (_, at) => [`flows/${at}.yaml`, pass(at)]),
    );
    expect(problemsOf(files)).toEqual([expect.stringContaining('5 MB')]);
  });
});

test.each([
  ['tab: next', /expected new, previous,? or close, but found "next"/],
  ['dialog: { answer: dismiss, value: a }', /only accept can give/],
  ['drag: { from: a }', /drag needs "to"/],
  ['drag: { from: a, to: { rol: b } }', /drag to: expected a selector, or a target/],
  ['click: { within: a }', /within, which needs a target/],
  ['click: { selector: a, nth: first }', /0 for the first match/],
  ['click: { selector: a, position: 3 }', /a point such as/],
  ['request: { url: /a, json: 1, form: { a: b } }', /only one of json, body and form/],
  ['request: { url: /a, method: SEND }', /a method such as GET/],
  ['mock: { url: /a, status: 5000 }', /from 200 to 599/],
  ['remember: { selector: a }', /remember needs "as"/],
  ['scroll: { to: top, until: a }', /to or until, not both/],
  ['assert: { accessible: false }', /checks nothing/],
  ['assert: { selector: a, atLeast: 3, atMost: 2 }', /above its atMost/],
  ['{ step: it is done, timeout: 1s }', /step's definition/],
])('%s is refused with its place and a remedy', (step, remedy) => {
  expect(problemsOf(flow(step))).toEqual([
    expect.stringMatching(new RegExp(`^flows/test.yaml:2:.*${remedy.source}`)),
  ]);
});
