import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCriterion } from '../../src/workflow/gates/criteria/wording.js';
import { holds, textWith } from '../support/property.js';

const file = { kind: 'file', file: 'src/a.ts' };
const login = { kind: 'export', name: 'login', isFunction: true, file: 'src/auth.ts' };
const cart = { kind: 'component', name: 'Cart' };
const key = { kind: 'config', key: 'a.b.c' };

const UNDERSTOOD = [
  [
    file,
    [
      'Create file src/a.ts',
      'create a new file called `src/a.ts`.',
      'Creates the file "src/a.ts"',
      'Create src/a.ts',
      'File src/a.ts exists',
      '`src/a.ts` should exist',
      'Add a “src/a.ts” file',
      'The file src\\a.ts has been created',
      'Ensure that **src/a.ts** exists',
      'A file exists at src/a.ts',
      'Create file: src/a.ts',
    ],
  ],
  [{ kind: 'file', file: 'docs/read me and you.md' }, ['Create file `docs/read me and you.md`']],
  [{ kind: 'file', file: 'app/(shop)/[id]/page.tsx' }, ['Create file app/(shop)/[id]/page.tsx']],
  [{ kind: 'file', file: 'Dockerfile' }, ['Create file Dockerfile', 'Create a Dockerfile']],
  [{ kind: 'file', file: '.env.example' }, ['.env.example exists']],
  [
    login,
    [
      'Export function login from src/auth.ts',
      'Export a function named `login` from `src/auth.ts`',
      'src/auth.ts exports a function login()',
      'Exports the login function from src/auth.ts',
      'Function login is exported from src/auth.ts',
      'The login function should be exported by src/auth.ts',
    ],
  ],
  [{ ...login, isFunction: false }, ['src/auth.ts exports login', 'Export login from src/auth.ts']],
  [
    { ...login, file: 'auth' },
    ['Export function login from auth', 'Export function login from the auth module'],
  ],
  [{ ...login, file: undefined }, ['Export function login']],
  [
    cart,
    [
      'Component Cart renders',
      'The `Cart` component should render',
      '<Cart /> renders',
      'Create component Cart',
      'React component Cart exists',
    ],
  ],
  [{ ...cart, file: 'src/Cart.tsx' }, ['Component Cart exists in src/Cart.tsx']],
  [
    key,
    [
      'Config has a.b.c',
      'The configuration contains the key `a.b.c`',
      'a.b.c is set in the config',
      'Add a.b.c to config',
      'Config should include a.b.c setting',
    ],
  ],
  [
    { ...key, file: 'app.json' },
    [
      'Config has a.b.c in app.json',
      'app.json has a.b.c',
      'Config file app.json contains a.b.c',
      'Config app.json has a.b.c',
      'a.b.c is defined in `app.json`',
    ],
  ],
  [
    { kind: 'tests' },
    [
      'Tests pass',
      'All tests pass.',
      'all existing tests should still pass',
      'The test suite is green',
      '`npm test` passes',
      'No failing tests',
      'Unit tests are passing',
    ],
  ],
  [
    { kind: 'lint' },
    [
      'No lint errors',
      'There are no linting errors',
      'Lint passes',
      'The linter is clean',
      'Code passes lint',
      'No ESLint errors',
    ],
  ],
  [
    { kind: 'command', command: 'shop' },
    [
      'Command shop works',
      'The `shop` command runs',
      'CLI command "shop" should work',
      '`shop --help` works',
    ],
  ],
  [{ kind: 'removed', file: 'src/a.ts' }, ['File src/a.ts does not exist', 'Delete file src/a.ts']],
  [
    { kind: 'all', parts: [file, { kind: 'file', file: 'src/b.ts' }] },
    ['Create file src/a.ts and src/b.ts'],
  ],
  [
    { kind: 'command', command: 'npm run build' },
    ['Command npm run build works', 'npm run build works'],
  ],
].flatMap(([claim, texts]) => Object.values(texts).map((text) => [text, claim]));

test.each(UNDERSTOOD)('"%s" is understood', (text, claim) => {
  expect(readCriterion(text)).toEqual(claim);
});

test.each([
  'Do not create file src/a.ts',
  'Do not delete src/a.ts',
  'Create file src/a.ts with a licence header',
  'Create file src/a.ts or src/b.ts',
  'Create file a.ts,b.ts',
  'Create file upload',
  'Create file src/*.ts',
  'Add Node.js',
  'Create /api/users',
  'user.email exists',
  'Tests pass and coverage is above 90%',
  'Tests pass on Windows',
  'Tests do not pass',
  'No tests pass',
  'New tests pass',
  'Integration tests pass',
  'Tests pass?',
  'No lint warnings',
  'Lint errors',
  'Export invoices',
  'Export CSV from reports',
  'Export function works',
  'Export async function login from src/auth.ts',
  'Export function login from src/auth.ts that hashes the password',
  'Nothing exports function login',
  'Config has no a.b',
  'Config has a.b set to true',
  'README.md has examples',
  'package.json has lodash',
  'Command shop works offline',
  'Login works',
  '',
])('"%s" is left to a judge', (text) => {
  expect(readCriterion(text).kind).toBe('manual');
});

test.each([
  'The button is blue',
  'Component Cart renders the total',
  'Component Cart renders correctly',
  'Component Cart does not render',
  'Clicking Save shows a toast',
])('"%s" is about the UI', (text) => {
  expect(readCriterion(text).kind).toBe('ui');
});

test('nothing passes on the part that matched', () => {
  const understood = fc.constantFrom(
    ...UNDERSTOOD.flatMap(([text, claim]) => (claim.kind === 'all' ? [] : text)),
  );
  const joint = fc.constantFrom(' and ', ', ', '; ', '. ', ' or ', ' but not ', ' unless ', '\n');
  const negation = fc.constantFrom('Not ', 'Never ', "Don't ", 'It is false that ');
  fc.assert(
    fc.property(understood, joint, understood, negation, (first, joint, second, negation) => {
      const joined = readCriterion(first + joint + second);
      if (!('why' in joined)) {
        expect(joint).not.toMatch(/or|not|unless/);
        expect(joined).toEqual({
          kind: 'all',
          parts: [readCriterion(first), readCriterion(second)],
        });
      }
      expect(readCriterion(`${first}${joint}it is fast`)).toHaveProperty('why');
      expect(readCriterion(negation + first)).toHaveProperty('why');
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test('a name or path comes out as it was written, whatever the spacing', () => {
  const name = fc.stringMatching(/^[a-z]{1,8}[A-Z]\w{0,5}[0-9]$/);
  const folders = fc.array(fc.stringMatching(/^[\w-]{1,6}$/), { minLength: 1, maxLength: 3 });
  const [quote, space] = [
    fc.constantFrom('', '`', '"', "'"),
    fc.constantFrom(' ', '  ', '\t', '\u00a0', '\n  '),
  ];
  holds(name, folders, quote, space, (name, folders, quote, space) => {
    const file = `${folders.join('/')}/${name}.ts`;
    const read = (...words) => readCriterion(words.join(space));
    const [quotedName, quotedFile] = [name, file].map((text) => quote + text + quote);
    expect(read('Create', 'file', quotedFile)).toEqual({ kind: 'file', file });
    expect(read('Export', 'function', quotedName, 'from', quotedFile)).toEqual({
      ...login,
      name,
      file,
    });
    expect(read('Config', 'has', `${quote}${name}.key${quote}`)).toEqual({
      kind: 'config',
      key: `${name}.key`,
    });
  });
});

test('any text is either referred with a reason, or claims only what it says', () => {
  const starts = fc.constantFrom(
    '',
    'Create file ',
    'Export function ',
    'Config has ',
    'Component ',
    'Command ',
  );
  const ends = fc.constantFrom('', ' works', ' renders', ' from a.ts');
  const middle = fc.oneof(
    textWith('`', '"', ' ', 'a.ts', '/', 'Cart'),
    fc.stringMatching(/^[\w.`/]{1,8}$/),
  );
  holds(starts, middle, ends, (...parts) => {
    const text = parts.join('');
    const { kind, why, isFunction, ...slots } = {
      why: '',
      isFunction: false,
      ...readCriterion(text),
    };
    expect(why !== '').toBe(kind === 'manual' || kind === 'ui');
    const said = text.normalize().replace(/\s+/g, ' ').replaceAll('\\', '/');
    for (const slot of Object.values(slots).filter(Boolean))
      expect(said).toContain(slot.replaceAll('\\', '/'));
  });
});
