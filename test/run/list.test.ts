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

test.each([
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16 with no BOM', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-8 with a BOM', (text) => Buffer.from(`\ufeff${text}`)],
])('the built command reads a feature file in %s', async (_name, encode) => {
  const text =
    'Feature: Caf\u00e9\nScenario: cr\u00e8me br\u00fbl\u00e9e\nWhen I navigate to "/"\n';
  const project = await projectWith({ 'features/a.feature': encode(text) }, { app: false });
  expect((await project.call(['list'], { isReal: true })).stdout).toContain('crème brûlée');
});
