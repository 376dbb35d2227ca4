// How long a question takes on a quiet page with no inner scrolling, today and at the released
// commit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { RELEASED, releasedBuild } from '../../scripts/released.js';
import { binOf, median, REPO, runNode, scratchProject } from '../support/project.js';

const CAPTURES = 5;
const ROUNDS = 2;

// The click restarts the quiet time, so that neither side is credited with the wait for the
// network.
const STEPS = `import fs from 'node:fs';
import { Then } from '@cucumber/cucumber';
import { askHumanVerdict } from 'cabinet-verify';
Then('the page is quiet', function () {
  return this.page.waitForLoadState('networkidle');
});
Then('its corner is clicked', function () {
  return this.page.mouse.click(0, 0);
});
Then('a question is timed', async function () {
  const began = performance.now();
  await askHumanVerdict(this.page, 'a', 'right?');
  fs.appendFileSync('capture-ms', performance.now() - began + ' ');
});`;

function timedProject(checkout: string, url: string, route: string) {
  const steps = [
    `I navigate to "${route}"`,
    'the page is quiet',
    'its corner is clicked',
    'a question is timed',
  ];
  const scenario = (number: number) =>
    `Scenario: ${number}\n${steps.map((step) => `* ${step}\n`).join('')}`;
  const dir = scratchProject(
    {
      'cabinet-verify.config.json': { baseUrl: url, workers: 1 },
      'features/a.feature': `Feature: F\n${Array.from({ length: CAPTURES }, (_, number) => scenario(number)).join('')}`,
      'steps/a.mjs': STEPS,
    },
    checkout,
  );
  const command = (...args: string[]) => runNode([binOf(checkout), ...args], dir);
  const times = { new: [] as number[], reused: [] as number[] };
  return {
    async run(kind: keyof typeof times) {
      fs.writeFileSync(path.join(dir, 'capture-ms'), '');
      const { exitCode, output } = await command('run', '--defer');
      assert.equal(exitCode, kind === 'new' ? 3 : 0, output);
      times[kind].push(
        ...fs.readFileSync(path.join(dir, 'capture-ms'), 'utf8').trim().split(' ').map(Number),
      );
    },
    async pass() {
      for (const { id } of JSON.parse((await command('pending', '--json')).stdout).questions)
        await command('answer', id, 'P');
    },
    reusedMs: () => median(times.reused),
    figures: () =>
      `${Math.round(median(times.new))} ms never judged, ${Math.round(median(times.reused))} ms reused`,
  };
}

export async function timeCaptures(url: string, route: string): Promise<string> {
  const both = [REPO, releasedBuild()].map((checkout) => timedProject(checkout, url, route));
  for (const kind of ['new', 'reused'] as const) {
    if (kind === 'reused') for (const project of both) await project.pass();
    for (let round = 0; round < ROUNDS; round++)
      for (const project of both) await project.run(kind);
  }
  const [today, released] = both.map((project) => project.figures());
  return `a question takes ${today}; at ${RELEASED}, ${released} (medians of ${CAPTURES * ROUNDS})`;
}

/** An unchanged question about a large scroll area, against one about a plain page. */
export async function timeLargeArea(url: string): Promise<string> {
  const both = ['/diagram', '/login'].map((route) => timedProject(REPO, url, route));
  for (const project of both) {
    await project.run('new');
    await project.pass();
  }
  for (let round = 0; round < ROUNDS; round++)
    for (const project of both) await project.run('reused');
  const [area = 0, plain = 0] = both.map((project) => Math.round(project.reusedMs()));
  return `an unchanged question takes ${area} ms with a 5,000 px square scroll area, and ${plain} ms on a plain page: ${(area / plain).toFixed(1)} x`;
}
