import fs from 'node:fs';
import { expect, test } from 'vitest';
import { feature, projectWith } from '../support/project.js';

const INDEX = '.verify-state/ledger-index';
const pictureless = feature({ Phone: ['Then the human walks through the checklist "list.md"'] });

test('the index notices files added, appended, rewritten and removed, and may be damaged or deleted', async () => {
  const project = await projectWith(
    { 'features/a.feature': pictureless, 'list.md': '## 1 Look\n', '.gitignore': 'reports' },
    { app: false },
  );
  await project.run({ answers: ['P'] });
  const [pass] = project.rows();
  const line = (id, fields) =>
    `${JSON.stringify({ ...pass, id, runId: id, order: pass.order + 1, ...fields })}\n`;
  const filler = line('filler', { checkId: 'other' }).repeat(2000);
  const labels = async () => (await project.labels()).join();

  project.write({ 'reports/big.jsonl': filler });
  expect(await labels()).toBe('clean');
  const index = fs.readFileSync(project.path(INDEX));

  project.write({ 'reports/merged.jsonl': line('merged', { verdict: 'human:I' }) });
  expect(await labels()).toBe('has-issues');
  // It was used, not rebuilt.
  expect(fs.readFileSync(project.path(INDEX)).equals(index)).toBe(true);
  fs.rmSync(project.path('reports/merged.jsonl'));

  const issue = line('issue', { verdict: 'human:I' });
  fs.appendFileSync(project.path('reports/big.jsonl'), issue.slice(0, 50));
  expect((await project.call(['report', 'status'])).stderr).toContain(
    'reports/big.jsonl:2001 is torn',
  );
  fs.appendFileSync(project.path('reports/big.jsonl'), issue.slice(50));
  expect(await project.cli(['report', 'status'])).toMatchObject({
    stdout: expect.stringContaining('has-issues'),
    stderr: '',
  });

  const sound = fs.readFileSync(project.path(INDEX));
  project.write({
    [INDEX]: Buffer.from(sound.toString('latin1').replaceAll('human:I', 'human:P'), 'latin1'),
  });
  expect(await labels()).toBe('has-issues');
  fs.rmSync(project.path(INDEX));
  expect(await labels()).toBe('has-issues');

  project.edit('reports/big.jsonl', 'human:I', 'human:P');
  expect(await labels()).toBe('clean');
  fs.appendFileSync(project.path('reports/big.jsonl'), issue);
  expect(await labels()).toBe('has-issues');
  fs.rmSync(project.path('reports/big.jsonl'));
  expect(await labels()).toBe('clean');
  // There is no git here, and status must still notice an edit to the app.
  project.write({ 'index.html': 'edited' });
  expect(await labels()).toBe('stale');
});
