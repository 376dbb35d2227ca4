import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli, expectAccessible, openPage, shows, startReview } from '../review/support.js';
import { projectWith } from '../support/project.js';

const SLIDE = `<!doctype html><html lang="en"><title>Drawer</title>
  <style>div { width: 300px; height: 300px; background: #c00; transition: translate 1.5s linear } .open { translate: 600px }</style>
  <button onclick="drawer.className = 'open'">Open</button><div id="drawer"></div>`;

/** Runs in a page: where the red box starts in each frame of a clip. */
async function boxPositions(svg) {
  const positions = [];
  for (const frame of new DOMParser()
    .parseFromString(svg, 'image/svg+xml')
    .querySelectorAll('image')) {
    const image = Object.assign(new Image(), { src: frame.getAttribute('href') });
    await image.decode();
    const canvas = new OffscreenCanvas(1280, 720).getContext('2d');
    canvas.drawImage(image, 0, 0, 1280, 720);
    const { data } = canvas.getImageData(0, 150, 1280, 1);
    positions.push(Math.floor(data.findIndex((green, at) => at % 4 === 1 && green < 100) / 4));
  }
  return positions;
}

test('@video gives each question a clip of the steps since the last, on the page and in the report, and is always asked', async () => {
  const project = await projectWith({
    'site/index.html': SLIDE,
    'flows/a.yaml':
      'tags: [video]\nsteps:\n  - navigate: /\n  - click: button\n  - ask: { id: slide, question: Smooth? }\n  - ask: { id: rest, question: Still? }\n',
  });
  await project.run({ args: ['--defer'] });
  const { page, seen } = await openPage(project, (await startReview(project)).url);
  const clips = project
    .rows()
    .map(({ evidence }) => project.read(`screenshots/${evidence.clip}.clip.svg`));
  const [slide, rest] = [
    await page.evaluate(boxPositions, clips[0]),
    await page.evaluate(boxPositions, clips[1]),
  ];
  expect(
    [slide.some((x) => x > 30 && x < 580), slide.at(-1) > 600, rest.every((x) => x > 600)],
    String(slide),
  ).toEqual([true, true, true]);

  await shows(page, 'slide');
  const clip = page.getByRole('region', { name: 'Clip of the steps' });
  const frameShown = () => clip.getByRole('img').getAttribute('src');
  await clip.getByRole('slider').fill('0');
  const first = await frameShown();
  await clip.getByRole('button', { name: 'Play' }).click();
  await expect.poll(frameShown, { timeout: 60_000 }).not.toBe(first);
  await expectAccessible(page);
  expect(seen.errors).toEqual([]);

  for (const id of ['slide', 'rest']) await cli(project, 'answer', id, 'P');
  const again = await project.run({ args: ['--defer'] });
  expect([again.exitCode, ...again.rows.map(({ reason }) => reason)]).toEqual([
    3,
    'video',
    'video',
  ]);
  await cli(project, 'report', 'html');
  await page.goto(pathToFileURL(project.path('reports/report.html')).href);
  await page.getByText('Play the clip').first().click();
  const picture = async () =>
    (await page.getByRole('img', { name: 'Clip of the steps, check slide' }).screenshot()).toString(
      'base64',
    );
  const before = await picture();
  await expect.poll(picture, { timeout: 60_000 }).not.toBe(before);
});
