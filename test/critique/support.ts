import { projectWith } from '../support/project.js';

export const POST_CODE = [1, 2, 3, 4, 5].map((n) => `SC-5.5.${n}`);
export const POST_TEST = [1, 2, 3, 4, 5, 6].map((n) => `SC-6.5.${n}`);

/** Counts its runs in an ignored file, and fails while the cart is marked as broken. */
const TESTS = `const fs = require('node:fs');
fs.appendFileSync('ran.log', 'tests\\n');
if (fs.readFileSync('src/cart.js', 'utf8').includes('BROKEN')) process.exitCode = 1;`;

/** A committed project with the task T-1, whose work so far is a change to src/cart.js. */
export async function critiqueProject(files = {}, config = {}) {
  const project = await projectWith(
    {
      '.gitignore': 'node_modules\nran.log\n',
      'tasks.md': '- [ ] T-1: Total the cart\n',
      'tests.cjs': TESTS,
      'src/cart.js': 'const items = [];\n',
      ...files,
    },
    {
      app: false,
      git: true,
      config: {
        gates: { commands: { tests: 'node tests.cjs' } },
        security: { checkPatterns: { npmAudit: false } },
        ...config,
      },
    },
  );
  const change = (line = '// more') =>
    project.write({ 'src/cart.js': `${project.read('src/cart.js')}${line}\n` });
  change('const total = items.length;');
  return Object.assign(project, {
    change,
    critique: (args = [], options = {}) => project.cli(['critique', 'T-1', ...args], options),
    summary: async () => (await project.cli(['critique', 'T-1', '--summary'])).stdout,
    record: (phase) => project.readJson(`reports/critique/self-critique-T-1-${phase}.json`),
    testRuns: () => (project.has('ran.log') ? project.read('ran.log').split('\n').length - 1 : 0),
  });
}

/** An id as a word of its own, since notes that differ only by a number are refused. */
export const wordFor = (checkId) =>
  `item${checkId.replace(/\W/g, '').replace(/\d/g, (digit) => 'abcdefghij'[digit])}`;

export const passOn = (checkId) => `P went through src/cart.js for ${wordFor(checkId)}`;

/** A responder that passes each item properly, except those that it is given answers for. */
export const passing =
  (others = {}) =>
  ({ checkId }) =>
    others[checkId] ?? passOn(checkId);

export const asked = ({ questions }) => questions.map(({ checkId }) => checkId);
