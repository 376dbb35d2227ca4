import { expect, test } from 'vitest';
import { BUILT_IN_CHECKLIST } from '../../src/workflow/critique/built-in.js';
import { observationsFor, observe } from '../../src/workflow/critique/observations.js';

const SECURITY = {
  ...{ scanBeforeCommit: true, blockOnHigh: true, ignoreFiles: [] },
  checkPatterns: { secrets: true, injection: true, npmAudit: false },
};

/** The lines that the old text lacks count as changed. */
function edit(path, after, before = undefined) {
  const old = before?.split('\n') ?? [];
  const lines = after.split('\n').flatMap((line, at) => (old.includes(line) ? [] : at + 1));
  return { path, before, after, lines: () => new Set(lines) };
}

const A_TEST = edit('test/a.test.js', 'check();');
const seen = async (...edits) =>
  (await observe(edits, SECURITY)).map(({ category, text }) => `${category} ${text}`);
const functionOf = (lines) => `const sync = () => {\n${'  go();\n'.repeat(lines - 2)}};`;

test.each([
  [
    functionOf(51),
    functionOf(50),
    'code_smells a.js:1 The function sync has 51 lines, which is over 50.',
  ],
  [
    'if (a) while (b) try { for (;;) c(); } finally { d(); }',
    'if (a) while (b) for (;;) c(() => { if (d) e(); });',
    'code_smells a.js:1 Nesting goes deeper than 3 levels.',
  ],
  [
    'try { a(); } catch { /* fine */ }',
    'try { a(); } catch (error) { log(error); }',
    'error_handling a.js:1 An empty catch block, with only a comment, hides the error.',
  ],
  [
    "connect('wss://feed.example.com:8443/' + room);",
    "import a from 'https://cdn.example.com/a.js'; // see https://example.com",
    'configuration a.js:1 A hard-coded URL, at feed.example.com:8443.',
  ],
  [
    '// Not a doc comment.\nexport default function total() {}',
    '/** The total. */\nexport default function total() {}',
    'documentation a.js:2 The new export total has no doc comment.',
  ],
  [
    'el.innerHTML = location.hash;',
    'el.textContent = location.hash;',
    expect.stringContaining('security a.js:1 high html-injection'),
  ],
])(
  'a fault is brought when it is new, but not when it is old or just avoided: %#',
  async (fault, near, expected) => {
    expect(await seen(edit('a.js', fault), A_TEST)).toEqual([expected]);
    expect(await seen(edit('a.js', `${fault}\nmore();`, fault), A_TEST)).toEqual([]);
    expect(await seen(edit('a.js', near), A_TEST)).toEqual([]);
  },
);

test('a security finding counts when a change on another line causes it', async () => {
  const page = (value) => `const name = ${value};\nel.innerHTML = name;`;
  expect(await seen(edit('a.js', page('location.hash'), page('"shop"')), A_TEST)).toEqual([
    expect.stringContaining('security a.js:2 high'),
  ]);
});

test('source in any language wants a changed test, and prose does not', async () => {
  expect(await seen(edit('app.py', 'go()'))).toEqual([
    'testing Source changed with no test changed: app.py.',
  ]);
  expect(await seen(edit('app.py', 'go()'), edit('test_app.py', 'check()'))).toEqual([]);
  expect(await seen(edit('README.md', 'Words'))).toEqual([]);
});

test('a test may be long and hold addresses, and source that cannot be parsed is said to be so', async () => {
  expect(await seen(edit('a.test.js', `${functionOf(60)}\nget('https://example.com');`))).toEqual(
    [],
  );
  expect(await seen(edit('a.js', 'function ('), A_TEST)).toContainEqual(
    expect.stringMatching(/^bugs a\.js:1.*parsed/),
  );
});

test("a project's item gets the observations of its category, or of the built-in item with its id", () => {
  const observations = ['code_smells', 'security'].map((category) => ({
    category,
    text: category,
  }));
  const [bugs] = BUILT_IN_CHECKLIST.items['post-code'];
  const given = (id, category) => observationsFor({ ...bugs, id, category }, observations);
  expect([given('A', 'Code smells'), given('SC-5.5.4', 'Safety'), given('A', 'Safety')]).toEqual([
    ['code_smells'],
    ['security'],
    [],
  ]);
});
