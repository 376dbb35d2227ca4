// A sign-off holds on a machine with other fonts, and a real change is still asked about there.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasTwoFonts, twoMachines } from '../support/fonts.js';
import { detailsOf, feature, projectWith } from '../support/project.js';
import { textsOf } from './support.js';

const page = (more = '', family = 'Georgia, serif') => `<!doctype html><title>Shop</title>
  <style>.card { border: 1px solid; padding: 9px; font-family: ${family} } .unused { color: red }</style>
  <h1>Your basket</h1><p class="card">Green tea, two boxes. <b data-verify-mask>Packed at 10:41</b> Thank you.</p>${more}`;
const asking = (...names) =>
  feature(
    Object.fromEntries(
      names.map((name) => [
        name,
        [`When I navigate to "/${name}"`, `Then ask the human "${name} right?"`],
      ]),
    ),
  );
const CONFIG = { viewport: { width: 500, height: 300 }, evidence: { quietMs: 0 } };

/** Leaves what a fresh clone has. */
function forgetLocalFiles(project) {
  for (const local of ['reports', 'screenshots', '.verify-state'])
    fs.rmSync(project.path(local), { recursive: true, force: true });
}

async function signOff(project, env) {
  const run = await project.run({ env, answers: () => 'P' });
  const { exitCode, output: told } = await project.cli(['signoff']);
  expect(exitCode, run.output).toBe(0);
  project.commit();
  forgetLocalFiles(project);
  return { questions: run.questions, told };
}

const openQuestions = async (project) =>
  Object.fromEntries(
    (await project.cli(['pending', '--json'])).json.questions.map((one) => [one.checkId, one]),
  );

describe.runIf(hasTwoFonts)('signed off with other fonts', () => {
  test('an unchanged screen holds, and a changed one shows only its change', async () => {
    const [laptop, ci] = twoMachines();
    const scripted = `<div id="bar" style="height: 9px; background: blue"></div>
      <script>bar.style.width = document.querySelector('b').offsetLeft + 'px'</script>`;
    const unprovable = `<canvas id="c" width="9" height="9"></canvas><script>
      CSS.highlights.set('found', new Highlight(new StaticRange({ startContainer: document.body, startOffset: 0, endContainer: document.body, endOffset: 1 })))
      </script><style>::highlight(found) { background: yellow }</style>`;
    const project = await projectWith(
      {
        'features/a.feature': asking(
          'same',
          'colour',
          'font',
          'local',
          'masked',
          'scripted',
          'unprovable',
        ),
        'site/same.html': page(),
        'site/colour.html': page('<hr style="border: 4px solid green">'),
        'site/font.html': page(),
        'site/local.html': page(
          '<style>@font-face { font-family: a; src: local("Optima") }</style>',
        ),
        'site/masked.html': page(),
        'site/scripted.html': page(scripted),
        'site/unprovable.html': page(unprovable),
      },
      { git: true, config: CONFIG },
    );
    expect((await signOff(project, laptop)).told).toMatch(/pass of unprovable .* holds only on/);
    expect(project.list('signoffs/evidence').filter((name) => name.endsWith('.png'))).toEqual([]);

    project.edit('site/colour.html', 'solid green', 'solid red');
    project.write({ 'site/font.html': page('', 'Papyrus, serif') });
    project.edit('site/local.html', 'Optima', 'Futura');
    project.edit('site/masked.html', '<b ', '<b style="letter-spacing: 1px" ');
    const run = await project.run({ args: ['--defer'], env: ci });
    const carried = run.rows.filter(({ by }) => by === 'reuse');
    expect(carried).toMatchObject([
      { checkId: 'same', carriedFrom: expect.stringContaining('on Linux with') },
    ]);
    expect(run.output).toContain('carried over from chromium');
    const asked = await openQuestions(project);
    expect(asked.colour.changes).toHaveLength(1);
    expect(asked.colour.changes[0].after.box.height).toBeLessThan(20);
    expect(detailsOf(asked.colour).join()).toContain('redrawn here');
    expect(textsOf(asked.font).join()).toMatch(/- font 400 16px Georgia.*\+ font 400 16px Papyrus/);
    expect(detailsOf(asked.scripted).join()).toContain('A script that measures text');
    expect(detailsOf(asked.unprovable).join()).toMatch(
      /came from chromium.*Linux with .*could not be redrawn here: a copy of its page did not give/,
    );

    // What cannot be carried is judged once on each machine, whatever else has changed meanwhile.
    for (const { id } of Object.values(asked)) await project.cli(['answer', id, 'P']);
    await project.cli(['signoff']);
    project.commit();
    forgetLocalFiles(project);
    expect((await project.run({ args: ['--defer'], env: laptop })).exitCode).toBe(0);

    // The sign-off from the other machine has taken the place of this one's.
    project.edit('site/colour.html', 'solid red', 'solid green');
    await project.run({ args: ['--defer'], env: laptop });
    expect(Object.keys(await openQuestions(project))).toEqual(['colour']);
  });

  test('with carryOver off, each machine needs a judge, and keeps its own sign-off', async () => {
    const [laptop, ci] = twoMachines();
    const project = await projectWith(
      { 'features/a.feature': asking('same'), 'site/same.html': page() },
      { git: true, config: { ...CONFIG, carryOver: false, skipFreshPasses: true } },
    );
    await signOff(project, laptop);
    project.write({ 'README.md': 'Other code.' });
    expect((await signOff(project, ci)).questions).toHaveLength(1);
    expect(project.list('signoffs/evidence').join()).not.toContain('copy');
    expect((await project.run({ args: ['--defer'], env: laptop })).exitCode).toBe(0);
  });
});

test('the tiles of a scroll area that has passed are not joined again, unless it is asked about', async () => {
  const area = `<title>List</title><div style="height: 90px; overflow: auto">${'<p>Row'.repeat(9)}</div>`;
  const project = await projectWith(
    { 'features/a.feature': asking('list'), 'site/list.html': area },
    { git: true, config: CONFIG },
  );
  await signOff(project);
  const isStored = async (exitCode) => {
    const { rows, ...run } = await project.run({ args: ['--defer'] });
    expect(run.exitCode).toBe(exitCode);
    return project.has(`screenshots/${rows.at(-1).evidence.views[1].picture}.png`);
  };
  expect(await isStored(0)).toBe(false);
  project.edit('site/list.html', 'List', 'Rows');
  expect(await isStored(3)).toBe(true);
});
