import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readResponseFile } from '../../src/verdicts/questions/response-file.js';
import { projectWith } from '../support/project.js';

test('a response that grows past the limit while it is read is refused', async () => {
  const project = await projectWith({ 'response.json': '' });
  const file = project.path('response.json');
  const empty = fs.statSync(file);
  fs.writeFileSync(file, JSON.stringify({ verdict: 'P', notes: 'x'.repeat(70_000) }));
  const stat = vi.spyOn(fs, 'statSync').mockReturnValue(empty);
  onTestFinished(() => stat.mockRestore());
  expect(readResponseFile(file)).toEqual({ refused: expect.stringContaining('limit of 64 KB') });
});
