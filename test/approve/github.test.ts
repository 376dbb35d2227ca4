// The approval workflow's command, against a stand-in for GitHub. `whole-way.test.ts` has a browser
// and the workflows' own steps.
import fs from 'node:fs';
import path from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { redSummary } from '../../src/github/comments.js';
import { loadCurrentHistory } from '../../src/verdicts/moves.js';
import { deferRun, IGNORED } from '../review/support.js';
import { projectWith, scratchDir } from '../support/project.js';
import { holds, textWith } from '../support/property.js';
import { FORK, filesIn, GitHub, PUSH_TOKEN, TOKEN, zipOf } from './github-stand-in.js';
import { record, reviewFileOf } from './support.js';

const LATER = '2099-01-01T00:00:00Z';
const SCREENS = { a: {}, b: {} };

/** A pull request whose gate has ended with two open questions. */
async function redPullRequest() {
  const github = await GitHub.start();
  const dev = await projectWith({ '.gitignore': IGNORED }, { app: false, git: true });
  dev.git('push', '-q', github.origin.dir, 'main');
  dev.git('switch', '-q', '-c', 'look');
  const push = (files = {}) => {
    dev.write(files);
    dev.commit();
    dev.git('push', '-q', '-f', github.origin.dir, 'look');
    return github.head;
  };
  push({ 'app.js': 'new' });

  async function gate(screens = SCREENS, { edit = (files) => zipOf(files), ...more } = {}) {
    const machine = github.checkOut(github.merge());
    const { open } = await deferRun(machine, screens);
    const artifacts = {
      'verify-signoff': edit(filesIn(machine.dir)),
      'verify-review.html': 'page',
    };
    github.addRun(Object.keys(open).length > 0 ? 'failure' : 'success', artifacts, more);
    return { open: Object.keys(open), answers: reviewFileOf(machine) };
  }
  const runner = github.checkOut();
  const approve = (event = 'issue_comment', env = {}) =>
    runner.call(['github'], { env: { ...github.envFor(event), ...env } });
  const signedOff = () =>
    loadCurrentHistory(github.checkOut('look').dir)
      .verdicts.all()
      .map((row) => `${row.checkId} ${row.verdict} ${row.reviewer}`)
      .sort();
  return { github, dev, push, gate, approve, signedOff, ...(await gate()) };
}

test('answers are recorded under the login, once, and two judges both count', async () => {
  const { github, gate, approve, signedOff, answers } = await redPullRequest();
  for (let count = 0; count < 120; count++) github.comment('reader', 'chatter');
  github.comment('reader', '<!-- cabinet-verify -->\nnot ours');
  await approve('workflow_run');
  expect(github.said).toEqual([expect.stringContaining('2 screens to review')]);

  const before = github.head;
  const first = github.comment('ana', answers('The Boss', { a: 'pass', b: 'pass' }));
  // Another's thumb is not our mark.
  first.marks.push({ content: '+1', user: { login: 'reader', type: 'User' } });
  const result = await approve();
  expect(result.exitCode, result.output).toBe(0);
  expect(signedOff()).toEqual(['a human:P ana', 'b human:P ana']);
  expect(github.origin.git('rev-parse', 'look^')).toBe(before);
  expect(github.dispatches).toEqual([
    { ref: 'refs/heads/look', inputs: { pull: '7', commit: github.merge() } },
  ]);
  expect(github.statuses).toMatchObject([
    { sha: github.head, context: 'signoff', state: 'pending' },
  ]);
  expect(new Set(github.storageLogins)).toEqual(new Set([undefined]));

  // Ben judged the same file, and pastes while the gate is running again.
  const second = github.comment('ben', answers('Ben', { b: 'issue it is cut off' }));
  github.addRun('action_required');
  await approve();
  expect(second.marks).toEqual(['eyes']);
  expect((await gate(SCREENS, { event: 'workflow_dispatch' })).open).toEqual([]);
  await approve('workflow_dispatch');
  expect(signedOff()).toContain('b human:I ben');
  expect(github.statuses.map(({ state }) => state)).toEqual(['pending', 'pending']);
  expect((await gate(SCREENS, { event: 'workflow_dispatch' })).open).toEqual(['b']);

  const late = github.comment('ana', answers('Ana', { a: 'pass', b: 'pass' }));
  const head = github.head;
  for (const event of ['workflow_dispatch', 'issue_comment']) await approve(event);
  expect(github.head).toBe(head);
  expect(github.statuses.at(-1)).toMatchObject({ sha: head, state: 'failure' });
  expect([first.marks.at(-1), second.marks.at(-1), late.marks]).toEqual(['+1', '+1', ['confused']]);
  expect(github.said).toEqual([
    expect.stringMatching(/1 screen to review.*Issues that stand.*ben: it is cut off/s),
    expect.stringMatching(/^@ana.*1 recorded before, 1 refused.*I by ben/s),
  ]);
});

test('nothing is recorded from a commenter without access, or from a forged or oversized comment', async () => {
  const { github, approve, answers } = await redPullRequest();
  const text = answers('ana', { a: 'pass' });
  const head = github.head;
  const refused = [
    [github.comment('reader', text), 'Only someone with write access'],
    [github.comment('nobody', text), 'Only someone with write access'],
    [github.comment('ana', text, { updated_at: LATER, lastEditedAt: LATER }), 'was edited'],
    [github.comment('ana', `${text}${'x'.repeat(70_000)}`), 'too long'],
    [
      github.comment('ana', text.replace('end of answers', '$(touch x) @all')),
      '`comment:4: "$(touch x) @all"',
    ],
    [github.comment('ben', text.replace(/[0-9a-f]{16}/, '0'.repeat(16))), 'No question here shows'],
  ];
  const ignored = [
    github.comment('ben', text.replace(/^/gm, '> ')),
    github.comment({ login: 'ana', type: 'Bot' }, text),
    github.comment(null, text),
  ];
  const flood = github.comment('reader', text);
  expect((await approve()).exitCode).toBe(0);
  await approve();
  expect(github.head).toBe(head);
  for (const [comment, reason] of refused) {
    expect(comment.marks).toEqual(['confused']);
    expect(github.said.filter((body) => body.includes(comment.html_url))).toEqual([
      expect.stringContaining(reason),
    ]);
  }
  expect([...ignored, flood].map(({ marks }) => marks)).toEqual([[], [], [], ['confused']]);
  expect(github.said).toHaveLength(refused.length + 1);
});

test('after a newer push, answers wait for the gate, and count only for screens that are the same', async () => {
  const { github, push, gate, approve, signedOff, answers } = await redPullRequest();
  const newer = push({ 'app.js': 'newer' });
  const comment = github.comment('ana', answers('Ana', { a: 'pass', b: 'pass' }));
  await approve();
  expect([github.head, comment.marks]).toEqual([newer, ['eyes']]);
  expect(github.said).toEqual([expect.stringContaining('The answers from `ana` are kept')]);

  // GitHub may move this time with no edit.
  comment.updated_at = LATER;
  await gate({ a: {}, b: { shade: 1 } });
  await approve('workflow_run');
  expect(signedOff()).toEqual(['a human:P ana']);
  expect(github.said[1]).toMatch(/1 answer recorded, 1 refused.*pass on b in Shop/s);
});

test.each(['moves on', 'is set back'])(
  'a branch that %s during the job is never overwritten',
  async (how) => {
    const { github, push, approve, answers } = await redPullRequest();
    const comment = github.comment('ana', answers('Ana', { a: 'pass' }));
    let [theirs, listings] = ['', 0];
    github.intercept = (request) => {
      // The third is the push's own, after the look at the branch and the fetch.
      if (!request.endsWith('/info/refs') || ++listings !== 3) return;
      if (how === 'is set back') github.origin.git('update-ref', 'refs/heads/look', 'look^');
      else push({ 'app.js': 'newer' });
      theirs = github.head;
    };
    expect((await approve()).exitCode).toBe(0);
    expect([github.head, comment.marks, github.dispatches]).toEqual([theirs, ['eyes'], []]);
  },
);

test('an artifact is data: its paths stay in its folder, and its verdicts and choices count for nothing', async () => {
  const { github, gate, approve, signedOff, answers } = await redPullRequest();
  const outside = scratchDir('outside');
  const comment = github.comment('ana', answers('Ana', { a: 'issue wrong' }));
  const head = github.head;
  for (const edit of [
    (files) => zipOf({ ...files, [`screenshots/${'../'.repeat(12)}${outside}/x`]: 'x' }),
    (files) => zipOf({ ...files, [path.join(outside, 'x')]: 'x' }),
    (files) => zipOf({ ...files, 'screenshots\\..\\..\\x': 'x' }),
    (files) => zipOf(files, { claimedSize: 10 }),
    (files) => zipOf(files, { claimedSize: 2 ** 31 }),
    () => Buffer.from('no zip'),
  ]) {
    await gate(SCREENS, { edit });
    const result = await approve('workflow_run');
    expect([result.exitCode, result.stderr]).toEqual([
      2,
      expect.stringMatching(/^The gate's artifact was refused/),
    ]);
  }
  expect([fs.readdirSync(outside), github.head, comment.marks]).toEqual([[], head, ['eyes']]);
  expect(github.said).toEqual([expect.stringContaining('artifact was refused')]);

  await gate(SCREENS, {
    edit(files) {
      const name = Object.keys(files).find((file) => file.endsWith('.jsonl'));
      const [start, a, b, ...rest] = files[name]
        .toString()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      a.open.choices = [{ ...a.open.choices[0], words: ['issue'] }];
      const pass = {
        ...b,
        id: 'x#1',
        open: undefined,
        answers: b.id,
        by: 'person',
        verdict: 'human:P',
        reviewer: 'ben',
      };
      const lines = [start, a, b, pass, ...rest].map((line) => JSON.stringify(line)).join('\n');
      return zipOf({
        ...files,
        [name]: lines,
        'signoffs/verdicts/b_P.jsonl': JSON.stringify(pass),
        '.github/workflows/x.yml': 'x',
      });
    },
  });
  await approve('workflow_run');
  expect(signedOff()).toEqual(['a human:I ana']);
  expect(github.origin.git('diff', '--name-only', head, 'look')).toMatch(/^(signoffs\/.*\n?)+$/);
});

test("the commit replaces the answered check's baseline, and leaves every other file alone", async () => {
  const { github, dev, push, gate, approve, signedOff } = await redPullRequest();
  for (const shade of [1, 2]) {
    dev.write({ 'app.js': `look ${shade}` });
    await deferRun(dev, { a: { shade }, b: { shade } });
    await record(dev, reviewFileOf(dev)(`dev${shade}`, { a: 'pass', b: 'pass' }));
    await dev.call(['signoff', '--no-prune']);
  }
  push({ 'app.js': 'look 3', 'signoffs/README.md': 'Ours.', 'signoffs/my notes.txt': 'Mine.' });
  const screens = { a: { shade: 3 }, b: { shade: 1 } };
  github.comment('ana', (await gate(screens)).answers('Ana', { a: 'pass' }));
  await approve('issue_comment', { CABINET_VERIFY_PUSH_TOKEN: PUSH_TOKEN });
  expect(signedOff()).toEqual(['a human:P ana', 'b human:P dev1', 'b human:P dev2']);
  expect(github.origin.git('ls-tree', '--name-only', 'look:signoffs')).toMatch(
    /README.md.*my notes/s,
  );
  // That token's push starts the gate by itself.
  expect([github.pushes, github.dispatches, github.statuses]).toEqual([[PUSH_TOKEN], [], []]);
  expect((await gate(screens)).open).toEqual([]);
  await approve('workflow_run');
  expect(github.said).toEqual([expect.stringContaining('every screen is signed off')]);
});

test('a link in place of signoffs/, or a push that is refused, is told to the judge', async () => {
  const { github, dev, push, gate, approve, answers } = await redPullRequest();
  const hook = github.origin.path('hooks/pre-receive');
  fs.writeFileSync(hook, '#!/bin/sh\necho GH006: Protected branch >&2; exit 1', { mode: 0o755 });
  github.comment('ana', answers('Ana', { a: 'pass' }));
  const refused = await approve();
  expect(refused.exitCode).toBe(2);
  expect(github.said.at(-1)).toMatch(/nothing was recorded.*GH006/s);
  expect(refused.output + github.said).not.toContain(TOKEN);

  fs.rmSync(hook);
  const outside = scratchDir('outside');
  fs.symlinkSync(outside, dev.path('signoffs'));
  const head = push();
  await gate();
  github.comment('ana', answers('Ana', { a: 'pass' }));
  await approve();
  expect(github.said.at(-1)).toContain('signoffs on the branch is in the way');
  expect([github.head, fs.readdirSync(outside)]).toEqual([head, []]);
});

test('a fork gets the file and the steps, and its run never speaks for the same commit here', async () => {
  const { github, gate, approve, answers } = await redPullRequest();
  github.addRun('success', {}, { head_repository: FORK });
  await approve('workflow_dispatch');
  expect(github.said).toEqual([expect.stringContaining('2 screens to review')]);

  github.source = FORK;
  await gate();
  const comment = github.comment('ana', answers('Ana', { a: 'pass' }));
  await approve('workflow_run');
  const steps = /from a fork.*gh run download \d+ .*report merge.*answer --from.*signoff/s;
  expect(github.said).toEqual([expect.stringMatching(steps), expect.stringMatching(steps)]);
  expect(github.said[0]).toContain(`/artifacts/${github.artifacts.at(-1).id})`);
  expect([comment.marks, github.pushes]).toEqual([['confused'], []]);
});

test("GitHub's limits are waited out, its errors are named, and no answer is lost to them", async () => {
  const { github, approve, signedOff, answers } = await redPullRequest();
  const comment = github.comment('ana', answers('Ana', { a: 'pass' }));
  const failing = (pattern, ...replies) => {
    github.intercept = (request) => (pattern.test(request) ? replies.shift() : undefined);
  };
  const hour = {
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': `${Math.round(Date.now() / 1000) + 3600}`,
  };
  for (const [reply, message] of [
    [[403, { message: 'API rate limit exceeded' }, hour], 'once the rate limit has passed'],
    [[403, { message: 'Resource not accessible by integration' }], "Check the job's permissions"],
    [[200, { role: 'write' }], 'not as documented'],
  ]) {
    failing(/permission$/, reply);
    expect(await approve()).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  }
  failing(/zip$/, [410, { message: 'Artifact has expired' }]);
  await approve();
  expect([github.said, comment.marks]).toEqual([
    [expect.stringContaining('has expired')],
    ['eyes'],
  ]);

  failing(/pulls\/7$/, [502, {}], [429, {}, { 'retry-after': '0' }]);
  const limits = github.intercept;
  github.intercept = (request) =>
    request.endsWith('dispatches')
      ? [422, { message: 'Unexpected inputs provided' }]
      : limits(request);
  expect((await approve()).exitCode).toBe(2);
  expect(signedOff()).toEqual(['a human:P ana']);
  expect(github.said).toEqual([expect.stringMatching(/could not be started.*Unexpected inputs/)]);
  expect((await approve('pull_request')).stderr).toContain('This pull_request event is no comment');
});

test("the pull request's text makes no link, mention or markup in the comment, which always fits", () => {
  const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
  holds(
    textWith('`', '\n', '@all', '[a](http://x)', '<b>', '<!--', '\\', 'x'.repeat(300)),
    (text) => {
      const named = `Z${text}`;
      const issue = { verdict: 'I', by: 'person', reviewer: named, notes: named };
      const row = (more) => ({
        checkId: named,
        scenarioTitle: named,
        why: named,
        notes: named,
        ...more,
      });
      const questions = Array.from({ length: 30 }, (_, at) => [
        row({ changes: [{ summary: at + named, keys: [`${at}`] }] }),
        row({ leavesOpen: ['i'], open: { earlier: [issue] } }),
        row(),
      ]).flat();
      const body = redSummary({
        pull: { head: { sha: 'abc', repo: { id: 1 } }, base: { repo: { id: 1 } } },
        run: { html_url: 'http://run' },
        results: { questions, failures: questions },
      });
      expect(body.length).toBeLessThan(65_536);
      const outsideCode = nodesIn(fromMarkdown(body)).filter(({ type }) => type !== 'inlineCode');
      expect(outsideCode.filter(({ value }) => /[Z@]/.test(value ?? ''))).toEqual([]);
    },
  );
});
