import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { hasPty, until } from '../support/command.js';
import { feature, projectWith } from '../support/project.js';
import { DEPENDS, linkCommand, shell } from './support.js';

const VERDICTS = {
  1: ['P', ''],
  2: ['I', "- it's cut off: $(x) `y`"],
  3: ['S', 'not today'],
  4: ['N', 'a bit pale'],
};
const FOUR_QUESTIONS = {
  'features/home.feature': feature({
    Home: [
      'When I navigate to "/"',
      ...Object.keys(VERDICTS).map((id) => `Then ask the human "${id} is it right?"`),
    ],
  }),
};

async function projectWithSkill() {
  const project = await projectWith(
    { ...FOUR_QUESTIONS, 'package.json': DEPENDS },
    { config: { cleanup: { command: 'echo removed since {timestamp}' } } },
  );
  linkCommand(project);
  await project.cli(['init', '--skill']);
  const skill = project.read('.claude/skills/verify/SKILL.md');
  const commands = [...skill.matchAll(/```sh\n\s*(.+)\n/g)].map((match) => match[1]);
  /** Runs the first of the skill's commands that matches, with its <placeholders> filled in. */
  const use = (pattern, values = {}) => {
    const line = commands.find((command) => pattern.test(command));
    return shell(
      project,
      line.replace(/<(\w+)>/g, (_, name) => values[name].replaceAll("'", "'\\''")),
    );
  };
  return { project, skill, use };
}

/** The skill's steps 1 to 5. */
async function orchestrate(use, onQuestion) {
  expect((await use(/pending --json/)).json.running).toBe(false);
  await use(/&$/);
  for (;;) {
    const news = (await use(/pending --wait/)).json;
    if (news.state === 'question') await onQuestion(news.questions[0]);
    const log = news.state === 'ended' ? (await use(/^tail/)).stdout : '';
    const exitCode = /exit code: (\d+)\n$/.exec(log)?.[1];
    if (exitCode) return { exitCode: Number(exitCode), log, news };
  }
}

test.runIf(hasPty)(
  "an orchestrator with only the skill's commands completes a run with P, I, S and N",
  async () => {
    const { project, skill, use } = await projectWithSkill();
    const front = parse(skill.split('---')[1]);
    expect(front.name).toBe('verify');
    expect(front.description.length).toBeLessThanOrEqual(1024);
    expect(skill.split('\n').length).toBeLessThan(250);
    expect(skill).not.toMatch(/\{\{|npx (?!--no-install)/);

    const { exitCode, news } = await orchestrate(use, async ({ id, checkId, screenshotPath }) => {
      expect(fs.readFileSync(screenshotPath, 'latin1')).toMatch(/^.PNG/);
      const [verdict, notes] = VERDICTS[checkId];
      if (checkId === '1') {
        expect((await use(/ answer /, { id, verdict: 'nope', notes })).exitCode).toBe(2);
        expect((await use(/cleanup$/)).stderr).toContain('in use by another run');
      }
      expect(
        (await use(checkId === '4' ? /--agent/ : / answer /, { id, verdict, notes })).exitCode,
      ).toBe(0);
    });
    expect([exitCode, news.lastRun.exitCode]).toEqual([1, 1]);
    expect((await use(/report last/)).json.rows).toMatchObject([
      { verdict: 'human:P', by: 'person' },
      { verdict: 'human:I', by: 'person', notes: VERDICTS[2][1] },
      { verdict: 'human:S', by: 'person' },
      { verdict: 'human:N', by: 'agent' },
    ]);
    expect((await use(/cleanup$/)).stdout).toContain(`removed since ${news.lastRun.startedAt}`);

    project.write({ 'flows/drafted.yaml': /```yaml\n([\s\S]*?)```/.exec(skill)[1] });
    expect((await use(/ list$/)).stdout).toContain('A member adds an item');

    project.write({ 'features/broken.feature': feature({ Broken: ['When nobody defined this'] }) });
    expect(await orchestrate(use, () => expect.unreachable())).toMatchObject({
      exitCode: 2,
      log: expect.stringContaining('undefined step'),
    });
  },
);

test('so does one that knows only the 0.2 files', async () => {
  const project = await projectWith(FOUR_QUESTIONS);
  const run = project.start(['run']);
  const events = () =>
    project.has('.verify-progress.jsonl') ? project.read('.verify-progress.jsonl') : '';
  for (let last = ''; ; ) {
    const { checkId } = await until(
      () =>
        events().includes('"run-end"') ||
        [project.pending()].find((question) => question && question.checkId !== last),
    );
    if (!checkId) break;
    const [verdict, notes] = VERDICTS[checkId];
    project.respond({ verdict, notes });
    last = checkId;
  }
  expect((await run.done).exitCode).toBe(1);
  expect(project.readJson('.last-verify-run')).toMatchObject({
    exitCode: 1,
    scenarios: { passed: 0, failed: 1, skipped: 0 },
  });
  expect(project.rows().map((row) => row.verdict)).toEqual([
    'human:P',
    'human:I',
    'human:S',
    'human:N',
  ]);
});

test("pending --wait never gives an earlier run's result for one that was killed", async () => {
  const project = await projectWith({
    ...FOUR_QUESTIONS,
    '.last-verify-run': { outcome: 'passed', exitCode: 0 },
  });
  const wait = async () => (await project.call(['pending', '--wait', '600', '--json'])).json;
  const run = project.start(['run']);
  await project.question();
  expect(await wait()).toMatchObject({
    running: true,
    state: 'question',
    questions: [{ checkId: '1' }],
  });
  run.child.kill('SIGKILL');
  await run.done;
  expect(await wait()).toEqual({
    running: false,
    state: 'ended',
    groups: [],
    questions: [],
    shared: [],
    lastRun: null,
  });
});
