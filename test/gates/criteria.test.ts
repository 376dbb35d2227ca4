import { expect, test } from 'vitest';
import { gateProject, tool } from './support.js';

const SOURCE = {
  'src/auth.ts':
    '// export function logout() {}\nexport function login() {}\nexport const logoutHelper = () => {};\nexport const limit = 3;\nexport const guarded = wrap(login);\n',
  'src/index.ts': "export * from './auth.js';\n",
  'src/broken.ts': 'export function half( {\n',
  'src/Cart.tsx':
    '// function Basket() { return <p /> }\nexport const Cart = () => <p>Total</p>;\n',
  'src/price-tag.vue': '<template><b /></template>\n',
  'config.json': '{ "a": { "b": { "c": false } }, "list": [{ "editor.tabSize": 2 }] }',
  '.workflow/config.json': { hybrid: { enabled: null } },
  'app.yaml': 'db:\n  password: hunter22\n',
  'bad.json': '{ "a": { "b": 1 }',
  'bin/shop.js': "process.exit(process.argv[2] === '--help' ? 0 : 1);\n",
  'bin/crash.js': "throw new Error('cannot start');\n",
  'package.json': {
    bin: { shop: 'bin/shop.js', crash: 'bin/crash.js', unbuilt: 'dist/x.js' },
    scripts: { test: tool('tests'), lint: tool('lint'), seed: tool('seed') },
  },
};

test('each kind passes where it holds, fails where it does not, and is asked where the source cannot tell', async () => {
  const project = await gateProject([], SOURCE, {
    gates: { allowedCommands: ['node', 'no-such-program', 'seed'] },
  });
  const cases = [
    ['Create file src/auth.ts', 'file', 'pass'],
    ['Create file src/none.ts', 'file', 'fail', 'does not exist'],
    ['Create file `src`', 'file', 'fail', 'is not a file'],
    ['Create file ../a.ts', 'file', 'fail', 'outside the repository'],
    ['Export function login from src/auth.ts', 'export', 'pass', 'src/auth.ts:2'],
    ['Export function login from src/index', 'export', 'pass'],
    ['Export function login from auth', 'export', 'pass'],
    ['Export function login', 'export', 'pass'],
    ['Export function logout from src/auth.ts', 'export', 'fail', 'does not export logout'],
    ['Export function logout', 'export', 'fail'],
    ['Export function limit from src/auth.ts', 'export', 'fail', 'not a function'],
    ['src/auth.ts exports limit', 'export', 'pass'],
    ['Export function login from src/none.ts', 'export', 'fail', 'does not exist'],
    ['Export function guarded from src/auth.ts', 'export', 'ask'],
    ['Export function half from src/broken.ts', 'export', 'ask', 'cannot be parsed'],
    ['Component Cart renders', 'component', 'pass', 'exists at src/Cart.tsx:2. It was not run.'],
    ['Component PriceTag renders', 'component', 'pass'],
    ['Component Basket renders', 'component', 'fail'],
    ['Config has a.b.c', 'config', 'pass'],
    ['Config has hybrid.enabled', 'config', 'pass', '.workflow/config.json'],
    ['Config has list[0].editor.tabSize', 'config', 'pass'],
    ['Config has a.b.d', 'config', 'fail'],
    ['Config has a.constructor', 'config', 'fail'],
    ['app.yaml has db.password', 'config', 'pass'],
    ['Config has a.b.c in app.yaml', 'config', 'fail'],
    ['bad.json has a.b', 'config', 'fail', 'not valid JSON'],
    ['Tests pass', 'tests', 'pass'],
    ['All tests pass', 'tests', 'pass'],
    ['No lint errors', 'lint', 'pass'],
    ['Command shop works', 'command', 'pass'],
    ['Command seed works', 'command', 'pass'],
    ['Command node works', 'command', 'pass'],
    ['Command crash works', 'command', 'fail', 'cannot start'],
    ['Command unbuilt works', 'command', 'fail', 'dist/x.js'],
    ['Command no-such-program works', 'command', 'fail'],
    ['Command `node tool.cjs undeclared` works', 'command', 'ask', 'was not run'],
    ['Command `seed; node tool.cjs undeclared` works', 'command', 'ask'],
    ['The Buy button is blue', 'ui', 'ask', 'walkthrough or flow'],
    ['Create file src/auth.ts and document it', 'manual', 'ask', 'more than one thing'],
  ];
  const result = await project.cli(['criteria', '--json', ...cases.map(([text]) => text)]);
  expect(result.json).toEqual(
    cases.map(([criterion, kind, result, detail = '']) => ({
      criterion,
      kind,
      result,
      detail: expect.stringContaining(detail),
    })),
  );
  expect(result.exitCode).toBe(1);
  expect(result.output).not.toContain('hunter22');
  expect(project.ran()).toEqual(['tests', 'lint', 'seed']);
  expect(project.ledgers()).toEqual([]);
});

test('failing and missing scripts fail, and the exit code follows the worst result', async () => {
  const project = await gateProject([], {
    'tests.broken': '2 tests failed',
    'lint.broken': 'unused variable',
  });
  const results = async (...texts) => (await project.cli(['criteria', '--json', ...texts])).json;
  expect(await results('Tests pass', 'No lint errors')).toMatchObject([
    { result: 'fail', detail: expect.stringContaining('2 tests failed') },
    { result: 'fail', detail: expect.stringContaining('no "lint" script') },
  ]);
  project.configure({ gates: { commands: { lint: tool('lint') } } });
  expect(await results('No lint errors')).toMatchObject([
    { result: 'fail', detail: expect.stringContaining('unused') },
  ]);
  expect(await project.cli(['criteria', 'Create file tool.cjs'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('✓'),
  });
  expect((await project.cli(['criteria', 'Create file tool.cjs', 'It is fast'])).exitCode).toBe(3);
  expect((await project.cli(['criteria', ' '])).exitCode).toBe(2);
});

test('the loops settings switch off inference, the pointer to walkthroughs, and asking', async () => {
  const project = await gateProject([], {}, { loops: { autoInferVerification: false } });
  const first = async (text) => (await project.cli(['criteria', '--json', text])).json[0];
  expect(await first('Create file tool.cjs')).toMatchObject({ result: 'ask' });
  project.configure({ loops: { suggestBrowserTests: false, fallbackToManual: false } });
  expect(await first('The button is blue')).toMatchObject({
    result: 'fail',
    detail: expect.not.stringContaining('walkthrough'),
  });
});
