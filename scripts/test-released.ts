// Builds each released commit from history, and has it write a ledger, sign-offs, open questions
// and a checkpoint. Today's code must open them all, and use the passes in a real browser.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { factLines } from '../src/core/fact.js';
import { REASONS } from '../src/core/reason.js';
import { LATEST, RELEASED, releasedBuild } from './released.js';
import { freePort, REPO, runAnswering, scratchFolder, sh, trialEnv } from './trial.js';

const FIXTURE = path.join(REPO, 'test/fixtures/released-project');
const PASSED = ['plain', 'tall', 'very-tall', 'masked', 'links', 'element', 'shell'];

const port = await freePort();
const env = trialEnv({ PORT: String(port), CABINET_VERIFY_DEV_URL: `http://127.0.0.1:${port}` });
const commandIn = (root: string) => `node "${path.join(root, 'bin/cabinet-verify.js')}"`;
const today = commandIn(REPO);
const json = (line: string, cwd: string) => JSON.parse(sh(`${line} --json`, cwd, env));
const exitCodeOf = (line: string, cwd: string) =>
  spawnSync(line, { cwd, env, shell: true, stdio: ['ignore', 2, 2] }).status;
const commit = (message: string, cwd: string) =>
  sh(`git add -A && git -c commit.gpgsign=false commit -qm "${message}"`, cwd);

/** Runs today's code, and gives how each check ended: reused, or why it was asked. */
function runToday(cwd: string): Record<string, string> {
  assert.equal(exitCodeOf(`${today} run --defer`, cwd), 3);
  const rows: { checkId: string; by: string; why?: string }[] = json(
    `${today} report last`,
    cwd,
  ).rows;
  return Object.fromEntries(rows.map((row) => [row.checkId, row.why ?? row.by]));
}

function ledgersIn(project: string): Record<string, string> {
  const files = ['reports', 'signoffs'].flatMap((folder) =>
    fs
      .readdirSync(path.join(project, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => path.join(project, folder, name)),
  );
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(file, 'utf8')]));
}

/** Gives a project with passes, an issue, an open question, sign-offs and a stopped task. */
async function projectWrittenBy(released: string): Promise<string> {
  const project = scratchFolder();
  fs.cpSync(FIXTURE, project, { recursive: true });
  fs.copyFileSync(path.join(REPO, '.gitignore'), path.join(project, '.gitignore'));
  sh(
    'git init -q -b main && git config user.name Tester && git config user.email tester@example.com',
    project,
  );
  commit('Start', project);
  assert.equal(exitCodeOf(`${released} run --defer`, project), 3);
  for (const id of PASSED) sh(`${released} answer ${id} P`, project, env);
  sh(`${released} answer faulty I the total is cut off`, project, env);
  sh(`${released} signoff`, project, env);
  commit('Sign off', project);
  const stopped = await runAnswering(
    `${released} tasks run --exec "node task.cjs"`,
    project,
    env,
    (id) => (id === 'A' ? 'continue' : 'abort'),
  );
  assert.deepEqual(stopped.asked, ['A', 'B']);
  return project;
}

/** `ofPass` is what a run makes of each stored pass. */
async function tryFilesOf(release: string, ofPass: string): Promise<void> {
  console.error(`\n${release} writes the files.`);
  const released = commandIn(releasedBuild(release));
  const project = await projectWrittenBy(released);
  const stored = ledgersIn(project);

  console.error("\nToday's code opens them.");
  assert.deepEqual(
    json(`${today} report status`, project),
    json(`${released} report status`, project),
  );
  const [question, ...others] = json(`${today} pending`, project).questions;
  const [{ details, links, change, ...asReleased }] = json(
    `${released} pending`,
    project,
  ).questions;
  assert.deepEqual([others, links, change], [[], [], undefined]);
  for (const [field, value] of Object.entries(asReleased))
    assert.deepEqual(question[field], value, field);
  assert.deepEqual(question.facts.flatMap(factLines), details);
  assert.deepEqual(
    question.views.map((view: { path: string }) => view.path),
    [question.screenshotPath],
  );
  sh(`${today} answer ${question.id} P && ${today} report html`, project, env);

  const resumed = await runAnswering(
    `${today} tasks run --exec "node task.cjs"`,
    project,
    env,
    () => 'rollback',
  );
  assert.deepEqual(resumed.asked, ['B']);
  assert.deepEqual(
    ['A', 'B'].map((id) => fs.existsSync(path.join(project, `${id}.txt`))),
    [true, false],
  );

  const expected = {
    ...Object.fromEntries(PASSED.map((id) => [id, ofPass])),
    faulty: REASONS['last-was-issue'],
  };
  assert.deepEqual(runToday(project), { ...expected, open: ofPass });

  console.error('\nA clone has only the sign-offs.');
  const clone = scratchFolder();
  sh(`git clone -q "${project}" .`, clone);
  assert.deepEqual(runToday(clone), { ...expected, open: REASONS['never-judged'] });
  if (ofPass !== 'reuse') {
    for (const id of PASSED) sh(`${today} answer ${id} P`, clone, env);
    const again = runToday(clone);
    assert.deepEqual(
      PASSED.filter((id) => again[id] !== 'reuse'),
      [],
      'each is asked only once',
    );
  }

  const after = ledgersIn(project);
  for (const [file, content] of Object.entries(stored)) assert.equal(after[file], content, file);
  console.error(`\nAll that ${release} stored opens.`);
}

await tryFilesOf(RELEASED, REASONS['sees-more']);
await tryFilesOf(LATEST, 'reuse');
