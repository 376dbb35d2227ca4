import { execSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFileVariable } from '../../src/workflow/gates/validation.js';
import { gateProject, tool } from './support.js';

test('after-edit runs the commands whose glob matches, and the file arrives as one argument', async () => {
  const odd = 'src/a b;$(x).ts';
  const commands = {
    '*.ts': [tool('types {file}'), tool('quoted "--file={file}"')],
    'docs/*.md': tool('spell {file}'),
  };
  const project = await gateProject(
    [],
    { [odd]: '', '-x.ts': '', 'notes.md': '' },
    { validation: { afterFileEdit: { commands } } },
  );
  expect(
    (await project.cli(['validate', 'after-edit', 'a b;$(x).ts'], { cwd: 'src' })).exitCode,
  ).toBe(0);
  expect(project.readLines('ran.log')).toEqual([
    ['types', odd],
    ['quoted', `--file=${odd}`],
  ]);
  project.ran();
  expect(await project.cli(['validate', 'after-edit', 'notes.md'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Nothing was run'),
  });
  expect((await project.cli(['validate', 'after-edit', 'none.ts'])).exitCode).toBe(2);
  expect((await project.cli(['validate', 'after-edit'])).exitCode).toBe(2);

  project.write({ 'types.broken': 'TS2322' });
  expect(await project.cli(['validate', 'after-edit', './-x.ts'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('TS2322'),
  });
  expect(project.ran()[0]).toBe('types ./-x.ts');
  project.configure({
    validation: { afterFileEdit: { commands, fixErrorsBeforeContinuing: false } },
  });
  expect(await project.cli(['validate', 'after-edit', odd])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('TS2322'),
  });
});

test('after-task and before-commit run their own commands, when enabled', async () => {
  const validation = {
    afterTaskComplete: { commands: [tool('task')] },
    beforeCommit: { commands: [tool('commit')] },
  };
  const project = await gateProject([], { 'commit.broken': 'no' }, { validation });
  expect((await project.cli(['validate', 'after-task'])).exitCode).toBe(0);
  expect((await project.cli(['validate', 'before-commit'])).exitCode).toBe(1);
  project.configure({
    validation: { beforeCommit: { ...validation.beforeCommit, enabled: false } },
  });
  expect((await project.cli(['validate', 'before-commit'])).exitCode).toBe(0);
  expect(project.ran()).toEqual(['task', 'commit']);
});

test.runIf(process.platform !== 'win32')(
  'any file name reaches the command whole, however {file} is quoted',
  () => {
    const name = fc.string({
      unit: fc.constantFrom(...'ab \t\n\'"`$()\\;&|*?~#{}é'),
      minLength: 1,
    });
    const line = withFileVariable(
      `printf '%s/' {file} "{file}" '{file}' "it's {file}" \\'{file} 'x\\'{file}`,
    );
    fc.assert(
      fc.property(name, (file) => {
        const printed = execSync(line, { env: { CABINET_VERIFY_FILE: file }, encoding: 'utf8' });
        expect(printed).toBe(`${file}/${file}/${file}/it's ${file}/'${file}/x\\${file}/`);
      }),
      { seed: 7, numRuns: 40 },
    );
  },
);
