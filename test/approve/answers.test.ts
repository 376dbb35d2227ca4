import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCodeState } from '../../src/system/fingerprint.js';
import { loadCurrentHistory } from '../../src/verdicts/moves.js';
import { cloneOf, deferRun, IGNORED } from '../review/support.js';
import { feature, Project, projectWith, scratchDir } from '../support/project.js';
import { openIn, record, reviewFileOf, signOffIn } from './support.js';

const newProject = (files = {}) =>
  projectWith({ '.gitignore': IGNORED, ...files }, { app: false, git: true });
const verdictsIn = (project) => project.rows().filter(({ by }) => by === 'person');

function artifactOf(project) {
  const artifact = new Project(scratchDir('artifact'));
  for (const folder of ['reports', 'screenshots'])
    fs.cpSync(project.path(folder), artifact.path(folder), { recursive: true });
  return artifact;
}

test('`answer --from` records a file or standard input, lists refusals, and is safe to repeat', async () => {
  const project = await newProject();
  await deferRun(project, { a: {}, b: {}, c: {} });
  const { fingerprint } = readCodeState(project.dir);
  const pins = [{ changeId: 'c1', summary: 'Go → Run', note: 'für später' }];
  const text = reviewFileOf(project)('Ana', { a: 'pass', b: 'issue too small', c: 'maybe' }, pins);
  project.write({ 'answers.txt': Buffer.from(`\ufeff${text}`, 'utf16le') });

  const first = await project.call(['answer', '--from', 'answers.txt']);
  expect(first.exitCode).toBe(2);
  expect(first.stdout).toContain('From Ana: 2 answers recorded, 1 refused.');
  expect(first.stderr).toContain('Refused: maybe on c in Shop. "maybe" is not an answer.');
  expect(verdictsIn(project)).toMatchObject([
    { checkId: 'a', verdict: 'human:P', reviewer: 'Ana', route: 'file', pins },
    { checkId: 'b', verdict: 'human:I', notes: 'too small' },
  ]);

  // Or the verdicts would be about other code than the folder holds.
  expect(readCodeState(project.dir).fingerprint).toBe(fingerprint);

  const input = text.replace('maybe', 'skip');
  const again = await project.call(['answer', '--from', '-', '--json'], {
    input,
    env: { CLAUDECODE: '1' },
  });
  expect(again.exitCode).toBe(0);
  expect(again.json.answers.map(({ result }) => result)).toEqual([
    'repeated',
    'repeated',
    'recorded',
  ]);
  expect(verdictsIn(project).slice(2)).toMatchObject([{ checkId: 'c', relayed: true }]);
  expect((await project.call(['answer', '--from', '-', 'a', 'P'])).stderr).toContain('takes no id');
  expect((await project.call(['answer', 'a'])).stderr).toContain("argument 'verdict'");
});

test('an answer counts in any run that shows the same evidence, and in no other', async () => {
  const seen = await newProject();
  await deferRun(seen, { a: {}, b: {}, c: {} });
  const text = reviewFileOf(seen)('Ana', { a: 'pass', b: 'pass', c: 'pass' });
  const later = await newProject();
  const now = { a: {}, b: { shade: 1 }, c: { row: { description: 'is it legal?' } } };
  await deferRun(later, now);
  const unknown = expect.stringContaining('No question here shows what its judge saw');
  expect(await record(later, text)).toEqual(['recorded', unknown, unknown]);
  expect(Object.keys((await deferRun(later, now)).open)).toEqual(['b', 'c']);

  // Where the judged screen is still in the ledger, the answer is about that one alone.
  await deferRun(seen, now);
  expect(await record(seen, text)).toEqual(['recorded', 'recorded', 'recorded']);
  expect(openIn(seen)).toEqual(['b', 'c']);
  expect(Object.keys((await deferRun(seen, now)).open)).toEqual(['b', 'c']);
});

test('a pass replaces an issue only from a file that showed it, also where only the sign-off is left', async () => {
  const project = await newProject();
  await deferRun(project, { a: {} });
  const oldFile = reviewFileOf(project);
  await record(project, oldFile('Ana', { a: 'pass' }));
  signOffIn(project);
  project.commit();

  const clone = cloneOf(project);
  expect(await record(clone, oldFile('Ben', { a: 'issue it is cut off' }))).toEqual(['recorded']);
  expect((await deferRun(clone, { a: {} })).open).toHaveProperty('a');
  const unseen = expect.stringMatching(/was not shown \(I by Ben .*it is cut off/);
  expect(await record(clone, oldFile('Cy', { a: 'pass' }))).toEqual([unseen]);
  expect(await record(clone, oldFile('Ana', { a: 'pass' }))).toEqual([unseen]);
  expect(await record(clone, reviewFileOf(clone)('Ana', { a: 'pass' }))).toEqual(['recorded']);
  expect((await deferRun(clone, { a: {} })).open).toEqual({});
});

test('however the texts of two judges are ordered and repeated, an issue that its judge keeps stands', async () => {
  const step = fc.record({ index: fc.nat(3), runsAgain: fc.boolean() });
  const verdict = fc.constantFrom('pass', 'issue wrong', 'note fine', 'skip');
  const story = fc.tuple(
    fc.tuple(verdict, verdict, verdict, verdict),
    fc.array(step, { minLength: 3, maxLength: 7 }),
  );
  for (const [verdicts, steps] of fc.sample(story, {
    seed: Number(process.env.FC_SEED ?? 20),
    numRuns: 25,
  })) {
    const project = await projectWith({}, { app: false });
    await deferRun(project, { a: {} });
    const file = reviewFileOf(project);
    const texts = verdicts.map((line, at) => file(at < 2 ? 'Ana' : 'Ben', { a: line }));
    const given = new Set();
    for (const { index, runsAgain } of steps) {
      await record(project, texts[index]);
      const count = verdictsIn(project).length;
      await record(project, texts[index]);
      expect(verdictsIn(project)).toHaveLength(count);
      given.add(index);
      if (runsAgain) await deferRun(project, { a: {} });
    }
    const lastWords = [
      [0, 1],
      [2, 3],
    ].map((own) => verdicts[own.findLast((index) => given.has(index))]);
    const { verdicts: held } = loadCurrentHistory(project.dir);
    const standing = held
      .all()
      .filter((row) => row.verdict === 'human:I' && !held.isReplaced(row.id));
    const story = JSON.stringify([verdicts, steps]);
    for (const [at, reviewer] of ['Ana', 'Ben'].entries())
      if (lastWords[at] === 'issue wrong')
        expect(
          standing.map((row) => row.reviewer),
          story,
        ).toContain(reviewer);
    if (lastWords.includes('issue wrong'))
      expect((await deferRun(project, { a: {} })).open, story).toHaveProperty('a');
  }
});

test("CI's questions can be answered and signed off whatever is checked out", async () => {
  const ask = (id) => ['When I navigate to "/"', `Then ask the human "${id} is it right?"`];
  const branch = await projectWith(
    { '.gitignore': IGNORED, 'features/a.feature': feature({ Home: ask(1) }) },
    { git: true },
  );
  // The merge commit has a scenario that the branch lacks, and another look.
  const ci = cloneOf(branch);
  await ci.serve();
  ci.write({
    'features/b.feature': feature({ New: ask(2) }),
    'site/index.html': '<h1>Merged</h1>',
  });
  ci.commit('merge');
  expect((await ci.run({ args: ['--defer'] })).exitCode).toBe(3);
  const artifact = artifactOf(ci);
  expect(openIn(artifact)).toEqual(['1', '2']);

  // A later run here has passed the branch's own look.
  await branch.run({ answers: ['P'] });
  expect((await branch.call(['report', 'merge', artifact.dir])).exitCode).toBe(3);
  expect(openIn(branch)).toEqual(['1', '2']);
  await record(branch, reviewFileOf(artifact)('Ana', { 1: 'pass' }));
  expect((await branch.call(['answer', '2', 'P'])).exitCode).toBe(0);
  signOffIn(branch);
  fs.cpSync(branch.path('signoffs'), ci.path('signoffs'), { recursive: true });
  expect((await ci.run({ args: ['--defer'] })).exitCode).toBe(0);
});

test('signing off inside the artifact keeps the baseline pictures that came with it', async () => {
  const ci = await newProject();
  await deferRun(ci, { a: {} });
  const artifact = artifactOf(ci);
  const baseline = `signoffs/evidence/${'0'.repeat(24)}.png`;
  artifact.write({ [baseline]: 'a picture' });
  await artifact.call(['answer', 'a', 'P']);
  expect((await artifact.call(['signoff', '--json'])).json.added).toMatchObject([{ checkId: 'a' }]);
  expect(artifact.has(baseline)).toBe(true);
});

test('a pass replaces an issue that only CI had, from the base branch', async () => {
  const ci = await newProject();
  const branch = cloneOf(ci);
  await deferRun(ci, { a: {} });
  await record(ci, reviewFileOf(ci)('Ben', { a: 'issue wrong' }));
  signOffIn(ci);
  ci.commit();
  const merged = cloneOf(ci);
  await deferRun(merged, { a: { shade: 1 } });
  await branch.call(['report', 'merge', artifactOf(merged).dir]);
  expect(await record(branch, reviewFileOf(merged)('Ana', { a: 'pass' }))).toEqual(['recorded']);
  signOffIn(branch);
  fs.cpSync(branch.path('signoffs'), merged.path('signoffs'), { recursive: true });
  expect((await deferRun(merged, { a: { shade: 1 } })).open).toEqual({});
});
