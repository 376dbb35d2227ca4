import { describe, expect, test } from 'vitest';
import { compile, FILE, flow, SIGN_IN, scenariosOf, textsOf } from './support.js';

const checksOf = (given) =>
  scenariosOf(given).flatMap(({ steps }) =>
    steps.filter((step) => step.check).map((step) => `${step.checkId} ${step.pathHash}`),
  );
const idsOf = (given) => checksOf(given).map((check) => check.split(' ')[0]);

test('a flow compiles to readable Gherkin, with each step mapped to its line', () => {
  expect(compile(SIGN_IN).text).toBe(`@free
Feature: Sign in

  Scenario: Sign in
    When I navigate to "/login"
    And I fill "#email" with "ana@example.com"
    And I click "#submit"
    And I wait for ".dashboard"
    Then verify "greeting-contains" that ".greeting" contains "Hello"
`);
  expect(scenariosOf(SIGN_IN)[0].steps.map((step) => step.line)).toEqual([3, 4, 7, 8, 9]);
});

// These wordings are hashed into users' ledgers. A change here makes everyone judge their screens
// again.
test.each([
  ['navigate: "/a?t=${TOKEN}"', 'I open "/a?t=${TOKEN}"'],
  ['signIn: admin', 'I am signed in as the "admin" role'],
  ['viewport: 390x844', 'the viewport is 390 by 844'],
  ['viewport: { height: 844, width: 390 }', 'the viewport is 390 by 844'],
  ['back', 'I go back'],
  ['reload:', 'I reload the page'],
  ['click: { role: Button, name: Save, exact: true }', 'I click the "Save" button exactly'],
  ['doubleClick: { text: Row }', 'I double-click the text "Row"'],
  ['hover: { testId: menu }', 'I hover over the element with test id "menu"'],
  ['fill: { placeholder: Find, value: "" }', 'I fill the field with placeholder "Find" with ""'],
  ['press: Enter', 'I press "Enter"'],
  ['press: { key: Tab, role: textbox }', 'I press "Tab" in the textbox'],
  ['select: { label: Shelf, value: [a, b] }', 'I select "a" and "b" in the field labelled "Shelf"'],
  ['check: "#a"', 'I check "#a"'],
  ['uncheck: "#a"', 'I uncheck "#a"'],
  ['upload: { selector: input, file: a.png }', 'I upload "a.png" to "input"'],
  ['download: a', 'I download a file from "a"'],
  ['scroll: footer', 'I scroll to "footer"'],
  ['scroll: Bottom', 'I scroll to the bottom'],
  [
    'waitFor: { selector: .spin, state: hidden, timeout: 1.5s }',
    'I wait for ".spin" to disappear within 1500 ms',
  ],
  ['{ waitFor: { url: /home }, timeout: 200 }', 'I wait for the URL "/home" within 200 ms'],
  ['screenshot: cart', 'I take a screenshot named "cart"'],
  ['ask: Is it tidy?', 'ask the human "is-it-tidy Is it tidy?"'],
  ['ask: { id: 1.10, question: Tidy?, selector: main }', 'ask the human "1.10 Tidy?" about "main"'],
  [
    'ask: { id: a, question: Tidy?, mask: [.a, .b], ignoreDownloads: true }',
    'ask the human "a Tidy?", masking ".a" and ".b", ignoring downloads',
  ],
  [
    'ask: { id: a, question: Tidy?, ignoreDownloads: "*.pdf" }',
    'ask the human "a Tidy?", ignoring downloads named "*.pdf"',
  ],
  ['ask: { id: a, question: Tidy?, ignoreDownloads: false }', 'ask the human "a Tidy?"'],
  [
    'hover: { text: A, nth: 1, within: { testId: b }, frame: [c, d] }',
    'I hover over the text "A" at index 1 inside the element with test id "b" in the frame "c" in the frame "d"',
  ],
  [
    'mock: { url: /a, status: 500, json: [1, "1"], delay: 1s }',
    'I mock "/a", with status 500, with the JSON [1, "1"], after 1000 ms',
  ],
  ['assert: h1', 'verify "h1-visible" that "h1" is visible'],
  ['assert: { contains: Hi }', 'verify "contains" that the page contains "Hi"'],
  [
    'assert: { selector: p, matches: \\d+\\.\\d }',
    'verify "p-matches" that "p" matches "\\d+\\.\\d"',
  ],
  [
    'assert: { selector: p, equals: a, visible: no }',
    'verify "p-hidden" that "p" is not visible and it has the text "a"',
  ],
  [
    'assert: { selector: a, attribute: href }',
    'verify "a-attribute" that "a" has the attribute "href"',
  ],
  [
    'assert: { selector: a, attribute: { name: rel, value: me } }',
    'verify "a-attribute-equals" that "a" has the attribute "rel" set to "me"',
  ],
  [
    'assert: { title: { contains: Shop }, url: /cart }',
    'verify "url-equals" that the URL is "/cart" and the title contains "Shop"',
  ],
])('%s', (step, text) => {
  expect(textsOf(flow(step))).toEqual([text]);
});

test('comments, quoting, key order, letter case and anchors never change a pathHash', () => {
  const same = `---
# Reordered, and wordier.
Steps:
- Navigate: { URL: '/login' }   # the form
- fill: {value: ana@example.com, selector: '#email'}

- description: send it
  CLICK: >-
    #submit
- wait_for: .dashboard   
- assert: { <<: { contains: Bye, selector: .greeting }, contains: Hello }
tags: [smoke]
name: Renamed
`;
  expect(checksOf(same)).toEqual(checksOf(SIGN_IN));
  expect(checksOf(SIGN_IN.replace('#submit', '#send'))).not.toEqual(checksOf(SIGN_IN));
  expect(textsOf(flow('back:\n#- reload', 'click: a\n    #b'))).toEqual([
    'I go back',
    'I click "a"',
  ]);
  expect(textsOf(flow('&go { click: a }', '*go'))).toEqual(['I click "a"', 'I click "a"']);
});

test('the JSON form gives the same steps, with its notes as description', () => {
  const json = JSON.stringify({
    name: 'Sign in',
    tags: ['#smoke', '#screen:home'],
    created: '2025-01-02',
    relatedStory: 'S-1',
    steps: [
      { action: 'navigate', url: '/login', note: 'the form' },
      { action: 'type', selector: '#email', value: 'ana@example.com' },
      { action: 'click', selector: '#submit' },
      { action: 'wait', selector: '.dashboard' },
      { action: 'verify', selector: '.greeting', contains: 'Hello', expectedResult: 'a greeting' },
      { action: 'verify', selector: '.error', exists: false },
      { action: 'assert', selector: 'nav', visible: true },
      { action: 'fill', selector: '#price', value: 2.5 },
      { action: 'wait', selector: 'p', timeout: 5000 },
      { action: 'screenshot', name: 'home' },
    ],
  }).replace('2.5', '2.50');
  const files = { 'a.json': json };
  expect(checksOf(files)[0]).toBe(checksOf(SIGN_IN)[0]);
  expect(textsOf(files).slice(5)).toEqual([
    'verify "error-absent" that ".error" does not exist',
    'verify "nav-visible" that "nav" is visible',
    'I fill "#price" with "2.50"',
    'I wait for "p" within 5000 ms',
    'I take a screenshot named "home"',
  ]);
  const { text } = compile(files);
  expect(text).toContain(
    '@free @smoke @screen:home\nFeature: Sign in\n  Related story: S-1\n  Created: 2025-01-02\n',
  );
  expect(text).toContain('# Note: the form\n');
  expect(text).toContain('# Expected result: a greeting\n');
});

test('a flow is @free unless it has a cost tag, and its role is a tag', () => {
  const tagsOf = (header, step = 'reload') => scenariosOf(`${header}\n${flow(step)}`)[0].tags;
  expect(tagsOf('tags: [API-Large, "@slow"]')).toEqual(['@api-large', '@slow']);
  expect(tagsOf('tags: a, b\nrole: admin')).toEqual(['@free', '@a', '@b', '@as-admin']);
  expect(tagsOf('tags:', 'signIn: editor')).toEqual(['@free', '@as-editor']);
  expect(textsOf(`role: admin\n${flow('signIn')}`)).toEqual(['I am signed in as the "admin" role']);
});

describe('check ids', () => {
  test('stay the same when steps are added, or the expected text changes', () => {
    const ids = idsOf(flow('assert: { selector: .total, equals: 4 }', 'ask: Is the café tidy?'));
    expect(ids).toEqual(['total-equals', 'is-the-café-tidy']);
    const edited = flow(
      'ask: New?',
      'assert: h1',
      'assert: { selector: .total, equals: 5 }',
      'ask: Is the café tidy?',
    );
    expect(idsOf(edited).slice(2)).toEqual(ids);
  });

  test('are unique, and one that a step names is kept for it', () => {
    const steps = [
      'assert: p',
      'assert: p',
      '{ assert: h1, id: p-visible }',
      'assert: p',
      'ask: "?"',
    ];
    expect(idsOf(flow(...steps))).toEqual([
      'p-visible-2',
      'p-visible-3',
      'p-visible',
      'p-visible-4',
      expect.stringMatching(/^ask-\w{4}$/),
    ]);
    const long = (end) =>
      idsOf(flow(`ask: Is the list of everything in the pantry easy to ${end}?`))[0];
    expect(long('read')).not.toBe(long('sort'));
  });

  test("a plain step's id names its failure", () => {
    expect(scenariosOf(flow('{ click: a, id: "3.1" }'))[0].steps[0]).toMatchObject({
      checkId: '3.1',
      check: undefined,
    });
  });
});

test('examples compile to an outline, with a scenario and a line for each row', () => {
  const outline = `examples:
  - { term: tea, hits: 1 }
  - { hits: 0, term: "" }
${flow('fill: { label: Find, value: "${term}" }', 'assert: { role: row, count: <hits> }')}`;
  expect(compile(outline).text).toContain(`  Scenario Outline: test
    When I fill the field labelled "Find" with "<term>"
    Then verify "row-count" that the row has a count of <hits>

    Examples:
      | term | hits |
      | tea  | 1    |
      |      | 0    |
`);
  expect(scenariosOf(outline)).toMatchObject([
    { line: 2, example: { term: 'tea', hits: '1' } },
    {
      line: 3,
      steps: [{ text: 'I fill the field labelled "Find" with ""' }, { check: { kind: 'auto' } }],
    },
  ]);
});

test('include passes parameters down, and keeps where each step is written', () => {
  const [{ steps }] = scenariosOf({
    [FILE]: `examples: [{ who: ana }]\n${flow(
      '{ include: { flow: parts/_greet, with: { name: "<who>" } }, id: first, timeout: 2s }',
      'include: { flow: parts/_greet.yaml, with: { name: "${FRIEND}" } }',
    )}`,
    'flows/parts/_greet.yaml': flow(
      'include: { flow: _type.yml, with: { text: "Hi ${name} <who>" } }',
      '{ assert: p, id: shown }',
    ),
    'flows/parts/_type.yml': flow('reload', 'fill: { selector: input, value: "${text}" }'),
  });
  expect(steps.filter(({ text }) => !text.includes('reload'))).toMatchObject([
    // An included flow sees only its own parameters, so its `<who>` is text.
    {
      text: 'I fill "input" with "Hi ana \\u003cwho>" within 2000 ms',
      line: 3,
      origin: { file: 'flows/parts/_type.yml', line: 3 },
    },
    { checkId: 'first.shown', line: 3 },
    { text: 'I fill "input" with "Hi ${FRIEND} \\u003cwho>"', line: 4 },
    { checkId: 'shown', line: 4, origin: { file: 'flows/parts/_greet.yaml', line: 3 } },
  ]);
});
