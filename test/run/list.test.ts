import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';

test('list gives the contract pathHash for plain scenarios, outlines, rules and French', async () => {
  const project = await projectWith({}, { app: false });
  fs.cpSync(path.join(REPO, 'test/fixtures/path-hash'), project.path('features'), {
    recursive: true,
  });
  const listed = (await project.cli(['list', '--json'])).json;
  const found = listed.flatMap(({ file, example, checks }) =>
    checks.map((check) => ({ file: path.basename(file), example: example?.plan, ...check })),
  );
  const expected = project.readJson('features/expected.json');
  expect(found).toEqual(expect.arrayContaining(expected));
  expect(found).toHaveLength(expected.length);
  expect(listed.at(-1)).toMatchObject({
    file: 'features/plain.feature',
    line: 7,
    name: 'Pay for one item',
    tags: ['@free'],
  });
});
