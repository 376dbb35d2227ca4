import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { loadHistory } from '../../src/ledger/load.js';
import { Inbox } from '../../src/run/inbox.js';
import { allStandingIssues } from '../../src/verdicts/check-verdicts.js';
import { signOff } from '../../src/verdicts/signoff.js';
import { REPO } from '../support/command.js';
import { Project, projectWith, scratchDir } from '../support/project.js';
import { cli, cloneOf, deferRun, IGNORED } from './support.js';

const repository = () => projectWith({ '.gitignore': IGNORED }, { app: false, git: true });
const settingsOf = (project) => loadSettings({ cwd: project.dir, env: {} });

async function give(project, method, checkId, verdict) {
  const inbox = new Inbox(settingsOf(project));
  await inbox[method](checkId, { verdict });
  inbox.close();
}

/** Judges `{ checkId: [verdict, shade] }`, signs off and commits. */
async function sign(project, verdicts) {
  const checks = Object.entries(verdicts);
  // Other screens come from other code.
  project.write({ [`${checks.map(([checkId, [, shade]]) => checkId + shade).join('')}.css`]: '' });
  await deferRun(
    project,
    Object.fromEntries(checks.map(([checkId, [, shade]]) => [checkId, { shade }])),
  );
  for (const [checkId, [verdict]] of checks) await give(project, 'answer', checkId, verdict);
  expect((await cli(project, 'signoff')).exitCode).toBe(0);
  project.commit();
}

test('branches merge with no conflict, and a pass that was not shown an I does not beat it', async () => {
  const main = await repository();
  await sign(main, { a: ['P', 0], b: ['P', 0], c: ['P', 1] });
  const [left, right] = [cloneOf(main), cloneOf(main)];
  await sign(left, { a: ['P', 2], c: ['I', 3] });
  await sign(right, { b: ['P', 4], c: ['P', 5] });
  for (const branch of [left, right])
    main.git('pull', '-q', '--no-rebase', '--no-edit', branch.dir, 'main');

  const screens = { a: { shade: 2 }, b: { shade: 4 }, c: { shade: 5 } };
  expect((await deferRun(cloneOf(main), screens)).open).toEqual({ c: 'last verdict was I' });
  expect((await cli(main, 'signoff', '--no-prune')).stdout).toContain('none of them new');
  expect(main.git('status', '--porcelain')).toBe('');

  // The pass that replaces the I is itself superseded before anyone signs off.
  await deferRun(main, screens);
  await give(main, 'answer', 'c', 'P');
  await sign(main, { c: ['P', 6] });
  const latest = { ...screens, c: { shade: 6 } };
  expect((await deferRun(cloneOf(main), latest)).open).toEqual({});

  await deferRun(main, latest);
  await cli(main, 'signoff');
  // Three baselines. The issue, the pass that missed it and the one that closed it tell the release.
  const files = main.list('signoffs/verdicts');
  expect([files.length, files.filter((name) => name.includes('superseded')).length]).toEqual([
    6, 3,
  ]);
  const texts = main.list('signoffs/evidence').filter((name) => name.includes('aria'));
  expect(texts).toHaveLength(3);
  main.commit();
  const pruned = cloneOf(main);
  // An old branch may still bring the I back.
  fs.cpSync(left.path('signoffs'), pruned.path('signoffs'), { recursive: true });
  expect((await deferRun(pruned, latest)).open).toEqual({});
});

test('signoff leaves out a doubted pass, mends a damaged copy, and says when git ignores it', async () => {
  const project = await repository();
  await sign(project, { a: ['P', 0] });
  const file = `signoffs/verdicts/${project.list('signoffs/verdicts')[0]}`;
  project.write({ [file]: '<<<<<<< HEAD\n' });
  await cli(project, 'signoff');
  expect(project.git('status', '--porcelain')).toBe('');

  await deferRun(project, { b: { shade: 1 } });
  await give(project, 'answer', 'b', 'P');
  fs.appendFileSync(project.path(project.ledgers().at(-1)), '{"checkId":"b","verdict":"hum');
  project.write({ '.gitignore': `${IGNORED}*.png\n` });
  const { added, warnings } = (await cli(project, 'signoff', '--json')).json;
  expect(added).toEqual([]);
  expect(warnings.join('\n')).toMatch(
    /b in shop.js was left out.*git ignores files in signoffs\/ \(.*\*\.png\)/s,
  );
});

test('an I that 0.2 recorded is signed off too', async () => {
  const project = await repository();
  fs.cpSync(path.join(REPO, 'test/fixtures/project-0.2'), project.dir, { recursive: true });
  const issuesIn = ({ dir }) =>
    allStandingIssues(loadHistory(dir))
      .map(({ checkId, notes }) => `${checkId} ${notes}`)
      .sort();
  const issues = issuesIn(project);
  expect(issues).not.toEqual([]);
  await cli(project, 'signoff');
  project.commit();
  const clone = cloneOf(project);
  fs.rmSync(clone.path('reports'), { recursive: true, force: true });
  expect(issuesIn(clone)).toEqual(issues);
  expect((await cli(clone, 'signoff', '--prune', '--json')).json).toMatchObject({
    added: [],
    removed: [],
  });
});

test('whatever is answered, corrected, signed and pruned, the sign-offs alone decide as the whole ledger does', async () => {
  const move = fc.record({
    kind: fc.constantFrom('answer', 'answer', 'correct', 'sign', 'prune'),
    verdict: fc.constantFrom(...'PPIS'),
    shade: fc.nat(2),
  });
  const agree = fc.asyncProperty(
    fc.array(move, { minLength: 3, maxLength: 10 }),
    fc.nat(2),
    async (moves, shade) => {
      const [project, elsewhere] = [new Project(scratchDir()), new Project(scratchDir())];
      const signNow = (prune) => signOff(settingsOf(project), { prune });
      for (const move of moves) {
        if (move.kind === 'answer') await deferRun(project, { a: move });
        if (move.kind === 'answer' || move.kind === 'correct')
          await give(project, move.kind, 'a', move.verdict);
        else signNow(move.kind === 'prune');
      }
      signNow(false);
      if (project.has('signoffs'))
        fs.cpSync(project.path('signoffs'), elsewhere.path('signoffs'), { recursive: true });
      const decision = async (folder) => [
        allStandingIssues(loadHistory(folder.dir)).map(({ id }) => id),
        (await deferRun(folder, { a: { shade } })).open,
      ];
      expect(await decision(elsewhere)).toEqual(await decision(project));
    },
  );
  await fc.assert(agree, { seed: 6, numRuns: 30 });
});

test('two renderings that were passed on one code both hold, in a clone and after a prune, until an I', async () => {
  const project = await repository();
  for (const shade of [0, 1]) {
    await deferRun(project, { a: { shade } });
    await give(project, 'answer', 'a', 'P');
  }
  signOff(settingsOf(project), { prune: true });
  project.commit();
  await cli(project, 'prune', '--days', '0');
  for (const folder of [project, cloneOf(project)])
    for (const shade of [0, 1]) expect((await deferRun(folder, { a: { shade } })).open).toEqual({});

  await deferRun(project, { a: { shade: 2 } });
  await give(project, 'answer', 'a', 'I');
  await deferRun(project, { a: { shade: 1 } });
  await give(project, 'answer', 'a', 'P');
  expect((await deferRun(project, { a: { shade: 0 } })).open).toEqual({ a: 'screen changed' });
});

test.each([
  ['at once', () => {}],
  [
    'after another commit',
    (project) => {
      project.write({ 'notes.txt': '' });
      project.commit();
    },
  ],
])(
  'a look that a sign-off superseded (%s) is asked about when its code comes back',
  async (_when, meanwhile) => {
    const project = await repository();
    await sign(project, { a: ['P', 0] });
    project.write({ 'a1.css': '' });
    await deferRun(project, { a: { shade: 1 } });
    await give(project, 'answer', 'a', 'P');
    meanwhile(project);
    expect((await cli(project, 'signoff', '--no-prune', '--json')).json.removed).toEqual([]);
    expect((await cli(project, 'signoff')).stdout).toMatch(/Removed \d+ superseded files/);
    for (const file of ['a1.css', 'notes.txt']) fs.rmSync(project.path(file), { force: true });
    project.commit();
    for (const folder of [cloneOf(project), project])
      expect((await deferRun(folder, { a: { shade: 0 } })).open).toEqual({ a: 'screen changed' });
  },
);

test("a pass on another branch neither joins nor supersedes this branch's sign-off", async () => {
  const project = await repository();
  await sign(project, { a: ['P', 0] });
  project.git('switch', '-q', '-c', 'other');
  project.commit();
  await sign(project, { a: ['P', 1] });
  project.git('switch', '-q', 'main');
  project.write({ 'notes.txt': '' });
  expect(signOff(settingsOf(project))).toMatchObject({ added: [], outdated: [] });
  expect((await deferRun(project, { a: { shade: 0 } })).open).toEqual({});
});

test("stored rows that name an agent are an agent's, in the sign-offs too, and clear no person's issue", async () => {
  const project = await repository();
  const store = (day, rows) => {
    const run = {
      runId: `run-${day}`,
      runStartedAt: `2026-05-0${day}T00:00:00Z`,
      scenarioFile: 'shop.js',
    };
    const lines = rows.map(([checkId, verdict, source]) =>
      JSON.stringify({ ...run, checkId, verdict, source }),
    );
    project.write({ [`reports/run-${day}.jsonl`]: lines.join('\n') });
  };
  store(1, [
    ['a', 'claude:I', 'claude'],
    ['b', 'human:I', 'human'],
    ['c', 'claude:I', 'claude'],
    ['d', 'human:I', 'human'],
  ]);
  store(2, [
    ['b', 'claude:P', 'claude'],
    ['c', 'claude:P', 'claude'],
    ['d', 'human:P', 'claude'],
  ]);
  signOff(settingsOf(project));
  project.commit();
  for (const { dir } of [project, cloneOf(project)]) {
    const history = loadHistory(dir);
    const issues = allStandingIssues(history).map(({ checkId, by }) => `${checkId} ${by}`);
    expect([history.damage, issues.sort()]).toEqual([[], ['a agent', 'b person', 'd person']]);
  }
});

test('a pass that once cleared an issue stops being a baseline when it is superseded', async () => {
  const project = await repository();
  await sign(project, { a: ['I', 1] });
  await sign(project, { a: ['P', 2] });
  await sign(project, { a: ['P', 3] });
  const clone = cloneOf(project);
  clone.write({ 'other.css': '' });
  expect((await deferRun(clone, { a: { shade: 2 } })).open).toEqual({ a: 'screen changed' });
  expect((await deferRun(clone, { a: { shade: 3 } })).open).toEqual({});
  expect((await cli(clone, 'signoff', '--json')).json).toMatchObject({ added: [], removed: [] });
});

const CONFIGS = [{}, { reuseAgentVerdicts: true }, { workflow: { refuseRelayed: ['release'] } }];
const ANSWERS = [[[]], [['--agent']], [[], { CLAUDECODE: '1' }]].flatMap(([flags, env]) =>
  ['P', 'S'].map((verdict) => ({ args: [verdict, ...flags], env })),
);

test.each(CONFIGS.flatMap((config) => ANSWERS.map((answer) => [config, answer])))(
  'under %j, %j supersedes a baseline only if runs reuse it, and signoff warns if they will ask',
  async (config, { args, env }) => {
    const project = await repository();
    project.write({ 'cabinet-verify.config.json': config });
    await sign(project, { a: ['P', 1] });
    project.write({ 'other.css': '' });
    await deferRun(project, { a: { shade: 2 } });
    expect((await project.call(['answer', 'a', ...args], { env })).exitCode).toBe(0);
    const { warnings } = (await cli(project, 'signoff', '--json')).json;
    project.commit();
    const isAsked = async (shade) =>
      'a' in (await deferRun(cloneOf(project), { a: { shade } })).open;
    const asksAgain = await isAsked(2);
    expect(warnings.join().includes('Runs will ask again about 1 check')).toBe(asksAgain);
    expect(await isAsked(1)).toBe(args[0] === 'P' && !asksAgain);
  },
);

test("signoff does not warn of an agent's pass that a person has confirmed", async () => {
  const project = await repository();
  for (const flags of [['--agent'], []]) {
    await deferRun(project, { a: { shade: 1 } });
    await cli(project, 'answer', 'a', 'P', ...flags);
  }
  expect((await cli(project, 'signoff', '--json')).json.warnings).toEqual([]);
});

test('a sign-off outlasts an edit to its steps until the check is passed again, or deleted', async () => {
  const flow = (...steps) => ({
    'flows/a.yaml': { name: 'A', steps: [{ navigate: '/' }, ...steps] },
  });
  const ask = { ask: { id: 'a', question: 'Right?' } };
  const project = await projectWith({ '.gitignore': IGNORED, ...flow(ask) }, { git: true });
  const passAndSign = async () => {
    await cli(project, 'run', '--defer');
    await give(project, 'answer', 'a', 'P');
    return signOff(settingsOf(project));
  };
  await passAndSign();
  const [first] = project.list('signoffs/verdicts');
  fs.rmSync(project.path('reports'), { recursive: true });

  project.write(flow({ reload: true }, ask));
  expect((await cli(project, 'signoff', '--json')).json).toMatchObject({
    removed: [],
    warnings: ['Runs will ask again about 1 check: steps changed.'],
  });
  project.edit('flows/a.yaml', '"A"', '"Renamed"');
  expect(signOff(settingsOf(project)).outdated).toEqual([]);
  project.write(flow({ reload: true }, ask));
  await cli(project, 'run', '--defer');
  await give(project, 'answer', 'a', 'S');
  expect((await cli(project, 'signoff', '--json')).json).toMatchObject({
    removed: [],
    warnings: [],
  });
  project.write(flow(ask));
  expect((await cli(project, 'run', '--defer')).exitCode).toBe(0);

  project.write(flow({ reload: true }, { reload: true }, ask));
  expect(await passAndSign()).toMatchObject({
    outdated: expect.arrayContaining([`signoffs/verdicts/${first}`]),
    refusals: [],
  });
  fs.rmSync(project.path('flows/a.yaml'));
  signOff(settingsOf(project));
  expect(project.list('signoffs/verdicts')).toEqual([]);
});
