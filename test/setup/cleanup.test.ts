import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';

const REMOVER = `console.log('since', process.argv[2], 'in', require('node:path').basename(process.cwd()), process.env.DB_PASSWORD);
process.exit(Number(process.env.END_WITH ?? 0));`;

test("cleanup runs the project's command with the last run's start", async () => {
  const project = await projectWith(
    { 'remove.cjs': REMOVER, '.env.local': 'DB_PASSWORD=hunter22', 'sub/.keep': '' },
    { app: false },
  );
  const refusal = async () => {
    const { exitCode, stdout, stderr } = await project.cli(['cleanup']);
    expect([exitCode, stdout]).toEqual([2, '']);
    return stderr;
  };
  expect(await refusal()).toContain('There is no cleanup command');
  project.write({
    'cabinet-verify.config.json': { cleanup: { command: 'node remove.cjs {timestamp}' } },
  });
  expect(await refusal()).toContain('There is no run to clean up after');
  project.write({ '.last-verify-run': { startedAt: '2026-05-04; echo surprise' } });
  expect(await refusal()).toMatch(/^\.last-verify-run:2:3 startedAt: expected a time/);

  project.write({ '.last-verify-run': { startedAt: '2026-05-04T14:38:56.475Z' } });
  expect((await project.cli(['cleanup', '--dry-run'])).stdout).toBe(
    'node remove.cjs 2026-05-04T14:38:56.475Z\n',
  );
  const done = await project.cli(['cleanup'], { cwd: 'sub' });
  expect(done.exitCode).toBe(0);
  expect(done.stdout).toMatch(
    /^since 2026-05-04T14:38:56.475Z in project-\w+ \[redacted\]\n✓ Cleaned up/,
  );
  expect(project.ledgers()).toEqual([]);

  // A run that was killed has a ledger and nothing else.
  const killed = {
    kind: 'run-start',
    runId: 'run-2026-06-01T00-00-00-000Z',
    runStartedAt: '2026-06-01T00:00:00.000Z',
  };
  project.write({
    [`reports/${killed.runId}.jsonl`]: `${JSON.stringify({ ...killed, gitSha: 'unknown' })}\n`,
  });
  const failed = await project.cli(['cleanup'], { env: { END_WITH: '7' } });
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout).toContain(`since ${killed.runStartedAt}`);
  expect(failed.stderr).toContain('failed (exit code 7)');
});

test('a command that hangs is ended', async () => {
  const cleanup = { command: 'node -e "setInterval(() => {}, 1000)"', timeoutMs: 100 };
  const project = await projectWith({}, { app: false, config: { cleanup } });
  expect(await project.cli(['cleanup'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('did not end within'),
  });
});
