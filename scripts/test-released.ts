// Builds the released commit from history, and has it write a ledger, sign-offs, an open question and a checkpoint.
// Today's code must open them all, and reuse the passes in a real browser. So it must with the latest release's passes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { LATEST, RELEASED, releasedBuild } from './released.js';
import { freePort, REPO, runAnswering, scratchFolder, sh, trialEnv } from './trial.js';

const FIXTURE = path.join(REPO, 'test/fixtures/released-project');

const [build, project, clone] = [releasedBuild(), scratchFolder(), scratchFolder()];
const port = await freePort();
const env = trialEnv({ PORT: String(port), CABINET_VERIFY_DEV_URL: `http://127.0.0.1:${port}` });
const [released, today] = [build, REPO].map((root) => `node "${path.join(root, 'bin/cabinet-verify.js')}"`);
const json = (line: string, cwd = project) => JSON.parse(sh(`${line} --json`, cwd, env));
const exitCodeOf = (line: string, cwd = project) =>
  spawnSync(line, { cwd, env, shell: true, stdio: ['ignore', 2, 2] }).status;
const commit = (message: string) => sh(`git add -A && git -c commit.gpgsign=false commit -qm "${message}"`, project);

/** How each check of the latest run ended: reused, or why it was asked. */
function lastRun(cwd: string): Record<string, string> {
  const rows: { checkId: string; by: string; why?: string }[] = json(`${today} report last`, cwd).rows;
  return Object.fromEntries(rows.map((row) => [row.checkId, row.why ?? row.by]));
}

fs.cpSync(FIXTURE, project, { recursive: true });
fs.copyFileSync(path.join(REPO, '.gitignore'), path.join(project, '.gitignore'));
sh('git init -q -b main && git config user.name Tester && git config user.email tester@example.com', project);
commit('Start');

console.error(`\n${RELEASED} writes the files.`);
const PASSED = ['plain', 'tall', 'very-tall', 'masked', 'links', 'element'];
assert.equal(exitCodeOf(`${released} run --defer`), 3);
for (const id of [...PASSED, 'shell']) sh(`${released} answer ${id} P`, project, env);
sh(`${released} answer faulty I the total is cut off`, project, env);
sh(`${released} signoff`, project, env);
commit('Sign off');
const stopped = await runAnswering(`${released} tasks run --exec "node task.cjs"`, project, env, (id) =>
  id === 'A' ? 'continue' : 'abort',
);
assert.deepEqual(stopped.asked, ['A', 'B']);
const stored = ['reports', 'signoffs'].flatMap((folder) =>
  fs
    .readdirSync(path.join(project, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => path.join(project, folder, name)),
);
const contents = stored.map((file) => fs.readFileSync(file, 'utf8'));

console.error("\nToday's code opens them.");
assert.deepEqual(json(`${today} report status`), json(`${released} report status`));
const [question, ...others] = json(`${today} pending`).questions;
const [asReleased] = json(`${released} pending`).questions;
assert.deepEqual(others, []);
for (const [field, value] of Object.entries(asReleased)) assert.deepEqual(question[field], value, field);
assert.deepEqual(
  question.views.map((view: { path: string }) => view.path),
  [question.screenshotPath],
);
sh(`${today} answer ${question.id} P && ${today} report html`, project, env);

const resumed = await runAnswering(`${today} tasks run --exec "node task.cjs"`, project, env, () => 'rollback');
assert.deepEqual(resumed.asked, ['B']);
assert.deepEqual(
  ['A', 'B'].map((id) => fs.existsSync(path.join(project, `${id}.txt`))),
  [true, false],
);

const expected = {
  ...Object.fromEntries(PASSED.map((id) => [id, 'reuse'])),
  // Its judge never saw the end of the scroll area.
  shell: 'this version sees more of the screen than the one that it was judged with',
  faulty: 'last verdict was I',
};
assert.equal(exitCodeOf(`${today} run --defer`), 3);
assert.deepEqual(lastRun(project), { ...expected, open: 'reuse' });

console.error('\nA clone has only the sign-offs.');
sh(`git clone -q "${project}" .`, clone);
assert.equal(exitCodeOf(`${today} run --defer`, clone), 3);
assert.deepEqual(lastRun(clone), { ...expected, open: 'never judged' });

assert.deepEqual(
  stored.map((file) => fs.readFileSync(file, 'utf8')),
  contents,
);
console.error(`\nAll that ${RELEASED} stored opens, and ${PASSED.length} of its passes are reused.`);

const later = scratchFolder();
const latest = `node "${path.join(releasedBuild(LATEST), 'bin/cabinet-verify.js')}"`;
fs.cpSync(FIXTURE, later, { recursive: true });
const { asked } = await runAnswering(`${latest} run`, later, env, () => 'P');
assert.equal(exitCodeOf(`${today} run --defer`, later), 0);
assert.deepEqual(lastRun(later), Object.fromEntries(asked.map((id) => [id, 'reuse'])));
console.error(`\nAll ${asked.length} passes that ${LATEST} stored are reused.`);
