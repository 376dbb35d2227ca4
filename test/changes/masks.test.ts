import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';

const FLOW =
  'steps:\n  - navigate: /\n  - ask: { id: home, question: Is it tidy? }\n  - navigate: /still\n  - ask: Is this?';

test('masks names what differs between two runs, proposes the narrowest masks, and writes them when told to', async () => {
  const project = await projectWith({ 'flows/home.yaml': FLOW, 'site/still.html': '<h1>Still</h1><ul><li>Tea</ul>' });
  let visits = 0;
  project.routes['/'] = (_, response) => {
    visits++;
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>Shop</h1>
      <p class="note">Open daily</p><p class="note tip">Tip number ${visits}</p>
      <ul id="order"><li>Tea<li id="r${visits}x">Order ${visits * 37}</ul>`);
  };
  const config = project.read('cabinet-verify.config.json');

  const shown = await project.cli(['masks']);
  expect([shown.exitCode, shown.questions]).toEqual([0, []]);
  expect(shown.stdout).toContain('1 of 2 screens differed');
  expect(shown.stdout).toContain('text of `p.tip');
  expect(project.read('cabinet-verify.config.json')).toBe(config);
  expect(await project.labels()).toEqual(['unverdicted']);

  const masks = ['.tip', '#order > li:nth-of-type(2)'];
  expect((await project.cli(['masks', '--write', '--json'])).json).toMatchObject({ screens: 2, masks, written: true });
  expect(project.readJson('cabinet-verify.config.json').evidence).toEqual({ quietMs: 50, mask: masks });
  expect((await project.cli(['masks'])).stdout).toContain('Nothing differs between the two runs, on 2 screens.');
});

test('masks proposes none for a whole page that differs, and says what to do', async () => {
  const project = await projectWith({ 'flows/home.yaml': 'steps:\n  - navigate: /\n  - ask: Is it tidy?' });
  let visits = 0;
  project.routes['/'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<main style="height: 95vh">Visit ${++visits}</main>`);
  const { json } = await project.cli(['masks', '--write', '--json']);
  expect(json).toMatchObject({ masks: [], written: false });
  expect(json.differing[0].remarks).toEqual([expect.stringContaining('would hide too much')]);
});
