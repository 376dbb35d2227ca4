import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { workflowSection } from '../../src/config/workflow.js';
import { classify } from '../../src/workflow/hooks/detect/classify.js';
import { commitsIn, fromPowerShell } from '../../src/workflow/hooks/git-commit.js';
import { REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';

const DEFAULTS = workflowSection.parse({});

async function workflow(project, args, input = undefined) {
  const result = await project.call(['workflow', ...args], { input });
  expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  return result.json;
}

test('detect and score read an argument or stdin, and print JSON', async () => {
  const project = await projectWith({}, { app: false });
  expect(await workflow(project, ['detect', 'run until done: fix the bug'])).toEqual({
    loop_mode: true,
    trigger: 'run until done',
    score: 0.5,
    task_mode: true,
    mode: 'LOOP',
  });
  expect(await workflow(project, ['score'], 'refactor auth to use JWT\n')).toEqual({
    score: 0.8,
    task_mode: true,
    factors: [
      { factor: 'largeAction', matched: 'refactor', weight: 0.5 },
      { factor: 'sensitiveArea', matched: 'auth', weight: 0.3 },
    ],
  });
  const direct = { loop_mode: false, trigger: null, task_mode: false, mode: 'DIRECT' };
  expect(await workflow(project, ['detect', 'install', 'the', 'package'])).toMatchObject(direct);
  expect(await workflow(project, ['detect'], "don't keep going")).toMatchObject(direct);
  expect(await workflow(project, ['detect'], '')).toEqual({ ...direct, score: 0 });
  expect(await workflow(project, ['score', '- fix the typo'])).toMatchObject({
    score: 0.1,
    task_mode: false,
  });
  const piped = Buffer.from('\ufeffDON’T STOP\r\n', 'utf16le');
  expect(await workflow(project, ['detect'], piped)).toMatchObject({
    trigger: "don't stop",
  });
});

test('triggers, weights and the threshold come from the config', async () => {
  const settings = {
    loopTriggers: ['ship it'],
    extraLoopTriggers: ['mach weiter'],
    threshold: 0.9,
  };
  const config = { workflow: { ...settings, weights: { largeAction: 0.4 } } };
  const project = await projectWith({}, { app: false, config });
  expect(await workflow(project, ['detect', 'Mach weiter!'])).toMatchObject({
    mode: 'LOOP',
    trigger: 'mach weiter',
  });
  expect(await workflow(project, ['detect', 'refactor auth and keep going'])).toMatchObject({
    mode: 'DIRECT',
    score: 0.7,
  });
  project.write({ 'cabinet-verify.config.json': { workflow: { threshold: 5 } } });
  expect(await project.cli(['workflow', 'score', 'x'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cabinet-verify.config.json:3:5 workflow.threshold'),
  });
});

test.each([
  'run until done',
  "do all it's needed",
  'keep going',
  'iterate until',
  "don't stop",
  'until complete',
])(
  '"%s" starts a loop in any case and with any apostrophe, unless it is negated, quoted or part of a word',
  (phrase) => {
    const triggerOf = (request) => classify(request, DEFAULTS).trigger;
    const orders = [
      phrase,
      phrase.toUpperCase(),
      phrase.replace("'", '’'),
      `Fix the build, ${phrase}.`,
    ];
    expect(orders.map(triggerOf)).toEqual(orders.map(() => phrase));
    const mentions = [
      ...[`never ${phrase}`, `do not ${phrase}`, `x${phrase}`, `${phrase}x`],
      ...[
        `"${phrase}"`,
        `“${phrase}”`,
        `'${phrase}'`,
        `\`${phrase}\``,
        `> ${phrase}`,
        `See:\n\`\`\`\n${phrase}\n\`\`\``,
      ],
    ];
    expect(mentions.filter(triggerOf)).toEqual([]);
  },
);

test.each(['tuning', 'set-aside'])(
  'of the %s requests, nine in ten get their mode, and none a false LOOP',
  (part) => {
    const requests = fs
      .readFileSync(path.join(REPO, `test/fixtures/requests/${part}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const wrong = requests
      .map(({ request, mode }) => ({ request, mode, given: classify(request, DEFAULTS).mode }))
      .filter(({ mode, given }) => given !== mode);
    expect(wrong.filter(({ given }) => given === 'LOOP')).toEqual([]);
    expect(wrong.length / requests.length).toBeLessThanOrEqual(0.1);
  },
);

test.each([
  ['git commit -m "a; b"', ['.']],
  ['npm test && GIT_AUTHOR_NAME=x git -c core.editor=true --no-pager commit --amend', ['.']],
  ['(cd "a b" && git commit); git -C c commit -m --dry-run', ['a b', 'c']],
  ["bash -lc 'git add . && git.exe commit'", ['.']],
  [`git commit -m "$(cat <<'END'\nIt's done\nEND\n)"`, ['.']],
  ['echo git commit; grep "git commit" a # git commit', []],
  ["cat > notes <<'END'\ngit commit\nEND\ngit log --grep commit", []],
  ['sudo -u me git commit; eval "git commit"; bash <<E\ngit commit\nE', ['.', '.', '.']],
  ['cd a; cd -; git commit; pushd b; git commit; popd; git commit', ['.', 'b', '.']],
  ['if false; then cd a; git commit; fi; git commit', ['a', '.']],
  ['pwsh -Command "git commit"', ['.']],
  [fromPowerShell('Push-Location a; Pop-Location; $r = git commit\n<#\ngit commit\n#>'), ['.']],
  ['git commit --dry-run; git commit-graph write', []],
])('%j commits in %j', (line, folders) => {
  expect(commitsIn(line, REPO).map(({ folder }) => folder)).toEqual(
    folders.map((folder) => path.join(REPO, folder)),
  );
});
