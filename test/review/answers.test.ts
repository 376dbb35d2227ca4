import fs from 'node:fs';
import { expect, test } from 'vitest';
import { detailsOf, projectWith } from '../support/project.js';
import { askAbout, cli, deferRun, openRun } from './support.js';

const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
const outcomeOf = async (project) => (await cli(project, 'report', 'last', '--json')).json.outcome;

test('a wrong answer is corrected by a new row, and only a pass that stands clears an I', async () => {
  const project = await projectWith({}, { app: false });
  await deferRun(project, { a: {} });
  await cli(project, 'answer', 'a', 'P');
  expect(await cli(project, 'answer', 'a', 'I')).toMatchObject(refusal('add --correct'));
  expect(await cli(project, 'answer', 'a', 'I', '--correct', '--agent')).toMatchObject(
    refusal("a person's verdict"),
  );
  await cli(project, 'answer', 'a', 'I', 'cut off', '--correct');
  expect(await outcomeOf(project)).toBe('failed');
  expect(await cli(project, 'answer', 'a', 'S', '--correct')).toMatchObject(
    refusal('Only a pass takes back an I'),
  );

  expect((await deferRun(project, { a: {} })).open).toEqual({ a: 'last verdict was I' });
  await cli(project, 'answer', 'a', 'P');
  expect((await cli(project, 'answer', 'a', 'S', '--correct')).stderr).toContain(
    'An I on a still stands',
  );
  expect((await deferRun(project, { a: {} })).open).toEqual({ a: 'last verdict was I' });
  await cli(project, 'answer', 'a', 'N', 'better');
  expect((await deferRun(project, { a: {} })).open).toEqual({});
  expect(
    project
      .rows()
      .filter((row) => row.by === 'person')
      .map((row) => row.verdict.at(-1)),
  ).toEqual([...'PIPSN']);
});

test('a verdict binds to the picture that was asked about', async () => {
  const project = await projectWith({}, { app: false });
  const { rows } = await deferRun(project, { a: {}, b: { shade: 1 } });
  await cli(project, 'answer', 'a', 'P');
  fs.writeFileSync(rows[1].screenshotPath, 'not the picture');
  expect(await cli(project, 'answer', 'b', 'P')).toMatchObject(
    refusal('picture is missing or damaged'),
  );

  expect((await deferRun(project, { a: { shade: 2 }, b: { shade: 1 } })).open).toEqual({
    a: 'screen changed',
    b: 'never judged',
  });
  expect(await cli(project, 'answer', rows[1].open.id, 'P')).toMatchObject(
    refusal('no open question'),
  );
  await cli(project, 'prune', '--days', '0');
  const [{ screenshotPath, views }] = (await cli(project, 'pending', '--json')).json.questions;
  expect([screenshotPath, views[0].earlierPath, views[0].diffPath].map(fs.existsSync)).toEqual([
    true,
    true,
    true,
  ]);
});

test('correcting a live answer changes the outcome of the run that is still going', async () => {
  const project = await projectWith({}, { app: false });
  const run = await openRun(project);
  const asking = askAbout(run, 'a');
  const { id } = await project.question();
  await cli(project, 'answer', id, 'P');
  expect((await asking).verdict).toBe('human:P');
  expect((await cli(project, 'answer', id, 'I', '--correct')).exitCode).toBe(0);
  expect(await run.finish()).toMatchObject({ outcome: 'failed', exitCode: 1 });
  await cli(project, 'answer', id, 'P', '--correct');
  expect(await outcomeOf(project)).toBe('passed');
});

test('each operating system keeps its own verdict and its own open question', async () => {
  const project = await projectWith({}, { app: false });
  const [mac, linux] = [{ a: { os: 'macOS' } }, { a: { os: 'Linux', shade: 1 } }];
  await deferRun(project, mac);
  await cli(project, 'answer', 'a', 'P');
  const [onLinux] = (await deferRun(project, linux)).rows;
  expect(detailsOf(onLinux.open).join()).toMatch(
    /The baseline came from chromium 1 on macOS.*chromium 1 on Linux/,
  );
  expect((await deferRun(project, mac)).open).toEqual({});
  expect((await cli(project, 'answer', onLinux.open.id, 'P')).exitCode).toBe(0);
  expect((await deferRun(project, mac)).open).toEqual({});
  expect((await deferRun(project, linux)).open).toEqual({});
});

test('a row says how its answer came, and reports say when an agent relayed it', async () => {
  const project = await projectWith({}, { app: false });
  const env = { CLAUDECODE: '1' };
  await deferRun(project, { a: {}, b: {}, c: {}, d: {} });
  await cli(project, 'answer', 'a', 'P');
  await project.call(['answer', 'b', 'P', '--reviewer', 'Ana'], { env });
  await project.call(['answer', 'c', 'P', '--agent'], { env });
  // An editor's terminal has the variable too.
  await project.startOnPty(['answer', 'd', 'P'], { env }).done;
  const { stdout } = await cli(project, 'report', 'last');
  expect(stdout).toContain('P by Ana (relayed by an agent)');
  expect(stdout).toContain("An agent relayed 1 verdict in a person's name.");

  const run = await openRun(project);
  const asking = askAbout(run, 'e');
  project.respond({
    id: (await project.question()).id,
    verdict: 'P',
    route: 'terminal',
    origin: { route: 'page' },
  });
  await asking;
  await run.finish();
  const origins = project
    .rows()
    .flatMap(({ route, relayed }) => (route ? `${route}${relayed ? ' relayed' : ''}` : []));
  expect(origins).toEqual(['command', 'command relayed', 'command', 'command', 'handshake']);
});
