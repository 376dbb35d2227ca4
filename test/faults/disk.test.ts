// No file mode stops root, and a small disk needs a mount, so mostly the system call is made to
// fail.
import { expect, test } from 'vitest';
import { BIN, cleanEnv, start } from '../support/command.js';
import { feature, projectWith } from '../support/project.js';
import { preload, STACK_TRACE, visit } from './support.js';

const ask = 'Then ask the human "1.01 right?"';

/**
 * Has `fs[call]` fail with `code`, after it has run `before`, whenever `when` holds of its `file`
 * and `text`.
 */
function failing(project, { call, when, code = 'ENOSPC', before = '' }) {
  return preload(
    project,
    `import fs from 'node:fs';
    const real = fs.${call};
    fs.${call} = (file, text, ...rest) => {
      if (!(${when})) return real(file, text, ...rest);
      ${before}
      throw Object.assign(new Error('${code}'), { code: '${code}' });
    };`,
  );
}

test.each([
  ['ENOSPC', 'the disk is full', 'human:P'],
  ['EROFS', 'the disk is read-only', 'run-start'],
])(
  '%s while writing the ledger stops the run with exit 2, and no answer is acknowledged',
  async (code, message, failsAt) => {
    const project = await projectWith({
      'features/a.feature': feature({ A: [visit, ask, 'And I navigate to "/next"'] }),
    });
    const when = `(globalThis.hasFailed ||= text.includes('${failsAt}'))`;
    const run = project.start(['run'], {
      env: failing(project, { call: 'appendFileSync', when, code }),
    });
    if (failsAt !== 'run-start') {
      const answer = await project.call(['answer', (await project.question()).id, 'P']);
      expect(answer).toMatchObject({ exitCode: 2, stdout: '' });
    }
    const { exitCode, stderr } = await run.done;
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(STACK_TRACE);
    expect([project.requests.includes('/next'), project.has('.verify-state/lock')]).toEqual([
      false,
      false,
    ]);
    expect(project.ledgers()).toHaveLength(failsAt === 'run-start' ? 0 : 1);
  },
);

test('a line that the disk took only in part costs no earlier pass, unless it was an I', async () => {
  const project = await projectWith({ 'features/a.feature': feature({ A: [visit, ask] }) });
  await project.run({ answers: ['P'] });
  const afterTearing = async (verdict) => {
    const when = `text.includes('"verdict":"human:${verdict}"')`;
    const env = failing(project, {
      call: 'appendFileSync',
      when,
      before: 'real(file, text.slice(0, 50));',
    });
    const run = project.start(['run'], { env });
    project.respond({ id: (await project.question()).id, verdict });
    expect((await run.done).exitCode).toBe(2);
    return project.run({ args: ['--defer'] });
  };
  expect(await afterTearing('S')).toMatchObject({ exitCode: 0, rows: [{ by: 'reuse' }] });
  expect(await afterTearing('I')).toMatchObject({
    exitCode: 3,
    rows: [{ why: expect.stringContaining('unreadable') }],
  });
});

test('a picture that cannot be stored stops the run, and fails no check', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ A: [visit, ask], B: [visit, ask] }),
  });
  const env = failing(project, { call: 'writeFileSync', when: `String(file).includes('.png')` });
  for (const workers of ['1', '2']) {
    expect(await project.run({ env, args: ['--workers', workers] })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/screenshots.\w+\.png: the disk is full/),
      rows: [],
    });
  }
});

test('prune, which the message recommends, works on a disk with no room for the lock', async () => {
  const project = await projectWith(
    { 'traces/run-2026-05-04T14-38-56-475Z-a1b2c3-1-shop.zip': 'old' },
    { app: false },
  );
  const env = failing(project, { call: 'writeFileSync', when: 'text.length > 0' });
  const pruned = await project.cli(['prune', '--days', '0'], { env });
  expect(pruned).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Removed 1 file') });
  expect(project.list('traces')).toEqual([]);
});

test('a file where the ledger folder should be gets a message', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ A: [visit] }),
    reports: 'a file',
  });
  expect(await project.call(['run'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/reports: a file stands where a folder is needed/),
  });
});

test.runIf(process.platform !== 'win32')(
  'a temporary folder that is not there gets a message',
  async () => {
    const project = await projectWith({ 'features/a.feature': feature({ A: [visit] }) });
    const { exitCode, stderr } = await project.run({ env: { TMPDIR: '/no/such/folder' } });
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(/^Cannot write in .* \/no\/such\/folder .* Set TMPDIR.*\n$/),
    ]);
  },
);

test.runIf(process.platform !== 'win32')(
  'output that a file takes only in part is no success',
  async () => {
    const scenarios = Object.fromEntries(
      Array.from({ length: 20 }, (_, at) => [`S${at}`, [visit]]),
    );
    const project = await projectWith({ 'features/a.feature': feature(scenarios) }, { app: false });
    const listWithin = (blocks) => {
      const line = `ulimit -f ${blocks}; exec "$0" "$1" list --json > list.json`;
      return start('sh', ['-c', line, process.execPath, BIN], { cwd: project.dir, env: cleanEnv() })
        .done;
    };
    expect((await listWithin(100)).exitCode).toBe(0);
    expect(project.readJson('list.json')).toHaveLength(20);
    expect(await listWithin(1)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('cut short'),
    });
  },
);
