// The steps of the workflows that `init` writes, with a real browser and real git.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { answerOnPage, openPage } from '../review/support.js';
import { DEPENDS, linkCommand, shell } from '../setup/support.js';
import { hasPty } from '../support/command.js';
import { feature, linkPackages, Project, projectWith, scratchDir } from '../support/project.js';
import { filesIn, GitHub, zipOf } from './github-stand-in.js';

const ask = (route, id) => [
  `When I navigate to "/${route}"`,
  `Then ask the human "${id} is the ${route} right?"`,
];
const screen = (title, word = 'Go') =>
  `<!doctype html><title>Shop</title><header><button>${word}</button></header><h1>${title}</h1>`;

test.runIf(hasPty)('red gate, file, answers, comment, commit, green gate', async () => {
  const github = await GitHub.start();
  const dev = await projectWith(
    {
      'e2e/package.json': DEPENDS,
      'e2e/cabinet-verify.config.json': { evidence: { quietMs: 50 } },
      'e2e/features/shop.feature': feature({ Basket: ask('basket', 1), Pay: ask('pay', 2) }),
      'site/basket.html': screen('Basket'),
      'site/pay.html': screen('Pay'),
    },
    { git: true },
  );
  await dev.cli(['init', '--ci', 'signoff'], { cwd: 'e2e' });
  await dev.call(['run', '--defer'], { cwd: 'e2e' });
  for (const id of ['1', '2']) await dev.call(['answer', id, 'P'], { cwd: 'e2e' });
  await dev.call(['signoff'], { cwd: 'e2e' });
  dev.commit();
  dev.git('switch', '-q', '-c', 'look');
  dev.write({ 'site/basket.html': screen('Basket', 'Run'), 'site/pay.html': screen('Pay', 'Run') });
  // Were any of the pull request's code run with the token, this would leave a mark.
  const marks = scratchDir('marks');
  dev.write({
    'e2e/support/mark.mjs': `import fs from 'node:fs'; if (process.env.GITHUB_TOKEN) fs.writeFileSync(${JSON.stringify(path.join(marks, 'ran'))}, '')`,
  });
  dev.commit();
  // The base has gained a screen meanwhile, which only the merge commit asks about.
  dev.git('switch', '-q', 'main');
  dev.write({
    'e2e/features/help.feature': feature({ Help: ask('help', 3) }),
    'site/help.html': screen('Help'),
  });
  dev.commit();
  dev.git('push', '-q', github.origin.dir, 'main', 'look');

  /** Runs a job's cabinet-verify steps and uploads on a new machine, as GitHub would. */
  async function runJob(file, name, commit, env = {}) {
    const machine = github.checkOut(commit);
    linkPackages(machine.dir);
    linkCommand(machine);
    await machine.serve();
    const { jobs, defaults } = parse(machine.read(`.github/workflows/${file}`));
    const [cwd, temp] = [defaults.run['working-directory'], scratchDir('temp')];
    const artifacts = {};
    let hasFailed = false;
    for (const step of jobs[name].steps) {
      if (step.if ? step.if === 'failure()' && !hasFailed : hasFailed) continue;
      if (step.run?.includes('cabinet-verify') && !step.run.includes('install --browsers')) {
        const fixed = Object.entries(step.env ?? {}).filter(([, value]) => !value.includes('${{'));
        const ran = await shell(machine, step.run, {
          cwd,
          env: { ...Object.fromEntries(fixed), ...env, RUNNER_TEMP: temp },
        });
        expect(step.run.includes(' run ') ? [0, 3] : [0], ran.output).toContain(ran.exitCode);
        hasFailed ||= ran.exitCode !== 0;
      }
      if (!step.uses?.startsWith('actions/upload-artifact')) continue;
      const paths = step.with.path.replace('${{ runner.temp }}', temp).trim().split('\n');
      artifacts[step.with.name] =
        step.with.archive === false
          ? fs.readFileSync(paths[0])
          : zipOf(
              filesIn(
                machine.path(cwd),
                paths.map((one) => path.posix.relative(cwd, one)),
              ),
            );
    }
    return [hasFailed ? 'failure' : 'success', artifacts];
  }
  const gate = async (commit, event) =>
    github.addRun(...(await runJob('verify-signoff.yml', 'signoff', commit)), { event }).conclusion;
  const approve = (event) => runJob('verify-approve.yml', 'approve', 'main', github.envFor(event));

  expect(await gate(github.merge(), 'pull_request')).toBe('failure');
  await approve('workflow_run');
  expect(github.said).toEqual([
    expect.stringMatching(/3 screens to review.*Changes.* on 2 screens.*3 in Help/s),
  ]);

  const [, id] = /\[Open the review file\]\(\S+\/artifacts\/(\d+)\)/.exec(github.said[0]);
  const laptop = new Project(scratchDir('laptop'));
  laptop.write({ 'review.html': github.artifacts.find((one) => one.id === Number(id)).content });
  const { page, seen } = await openPage(dev, pathToFileURL(laptop.path('review.html')).href);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const handIn = page.getByRole('button', { name: 'Hand in your answers' });
  await page.getByRole('button', { name: /^Pin/ }).first().click();
  await page.keyboard.type('a better word\n');
  while (!(await handIn.isVisible())) {
    await page.waitForFunction(() => !document.querySelector('[data-state=loading]'));
    await answerOnPage(page, 'p');
  }
  await handIn.click();
  await page.getByLabel('Your name').fill('Ana Designer');
  await page.getByRole('button', { name: 'Copy answers' }).click();
  await page.getByText('Copied.').waitFor();
  const pasted = await page.evaluate(() => navigator.clipboard.readText());
  expect(seen.errors).toEqual([]);

  const comment = github.comment('ana', `Lovely.\r\n\r\n${pasted.replaceAll('\n', '\r\n')}`);
  await approve('issue_comment');
  expect(comment.marks).toEqual(['+1']);
  expect(github.origin.git('diff', '--name-only', 'look^', 'look')).toMatch(
    /^(e2e\/signoffs\/.*\n?)+$/,
  );
  const branch = github.checkOut('look');
  const rows = branch
    .list('e2e/signoffs/verdicts')
    .map((name) => branch.readJson(`e2e/signoffs/verdicts/${name}`));
  expect(rows.map(({ checkId, reviewer, route }) => [checkId, reviewer, route]).sort()).toEqual(
    ['1', '2', '3'].map((checkId) => [checkId, 'ana', 'pull-request']),
  );
  expect(rows.flatMap(({ pins = [] }) => pins)).toContainEqual(
    expect.objectContaining({ note: 'a better word', box: expect.anything() }),
  );

  expect(await gate(github.dispatches[0].inputs.commit, 'workflow_dispatch')).toBe('success');
  await approve('workflow_dispatch');
  expect(github.statuses.at(-1)).toMatchObject({
    sha: github.head,
    context: 'signoff',
    state: 'success',
  });
  expect(github.said).toEqual([expect.stringContaining('every screen is signed off')]);
  expect(fs.readdirSync(marks)).toEqual([]);
});
