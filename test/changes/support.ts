import { expect } from 'vitest';
import { screenOf } from '../../bench/changes/site.js';
import { loadSettings } from '../../src/config/settings.js';
import { Inbox } from '../../src/run/inbox.js';
import { cli, IGNORED } from '../review/support.js';
import { feature, NO_COPIES, projectWith } from '../support/project.js';

export const BUTTON = 'button.primary { background: #2a66bb }';

export const stepsOf = (numbers) =>
  numbers.flatMap((number) => [
    `When I navigate to "/${number}"`,
    `Then ask the human "s${number} is it right?"`,
  ]);

/**
 * A site whose screens s0, s1… a person has passed. `release` gives it a new look, and some screens
 * one of their own.
 */
export async function passedSite(scenarios, numbers) {
  const project = await projectWith(
    {
      'features/site.feature': typeof scenarios === 'string' ? scenarios : feature(scenarios),
      '.gitignore': IGNORED,
    },
    { config: { ...NO_COPIES, viewport: { width: 900, height: 600 } }, git: true },
  );
  const publish = (look, own = {}) => {
    for (const number of numbers)
      project.write({ [`site/${number}.html`]: screenOf(number, { ...look, ...own[number] }) });
    project.commit();
  };
  publish({});
  expect((await project.run({ args: ['--defer'] })).exitCode).toBe(3);
  const inbox = new Inbox(loadSettings({ cwd: project.dir, env: {} }));
  for (const { id } of inbox.deferred()) await inbox.answer(id, { verdict: 'P' });
  inbox.close();
  return { project, publish };
}

/** What `pending --json` lists, with each group's check ids. */
export async function pendingGroups(project) {
  const { groups, questions } = (await cli(project, 'pending', '--json')).json;
  const checkOf = (id) => questions.find((question) => question.id === id).checkId;
  return groups.map((group) => ({ ...group, checks: group.questions.map(checkOf).sort() }));
}
