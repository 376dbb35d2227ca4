// What is masked or secret is drawn in green here, and no file may hold that colour, or the text.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/core/bitmap.js';
import { cli, openPage } from '../review/support.js';
import { projectWith, SMOKE } from '../support/project.js';
import { countOf, PINK } from './support.js';

const [CARD, KEY, TOKEN] = ['4242987654321', 'sk-live-swordfish', 'Zm9v1b2F3r4QmF6x5y6z7Wq8'];
const green = (text, attributes = '') =>
  `<b ${attributes} style="color: #0f0; font-size: 30px">${text}</b>`;
const CARD_HTML = green(CARD, 'id="card" class="card"');
const PAGE = `<!doctype html><h1>Account</h1><p>Card ${CARD_HTML} and key ${green(KEY)}</p>
  <button id="pay" aria-labelledby="card">Pay</button><a id="call" href="tel:${CARD}">Call</a>
  <style>q::after { content: attr(data-tip); color: #0f0; font-size: 30px }</style><q data-tip="${KEY}"></q>
  <input style="color: #0f0; font-size: 30px"><p>${green('Tip 55512', 'class="tip"')}</p>
  <a id="export" download="export-${TOKEN}.csv" href="data:text/csv,card,key%0A${CARD},${KEY}">Export</a>
  <script>pay.onclick = () => {
    const toast = Object.assign(document.createElement('div'), { role: 'alert', style: 'position: fixed; bottom: 0; background: #ccc' });
    toast.innerHTML = 'Paid with ${CARD_HTML}, ${green(KEY)} and ${green('Tip 55512', 'class="tip"')}';
    document.body.append(toast); setTimeout(() => toast.remove(), 4000);
  }</script>`;
const steps = (last) => `steps:
  - navigate: /
  - fill: { selector: input, value: "\${API_KEY}", keyByKey: true }
  - click: "#pay"
  - download: "#export"
  - screenshot: account
  - ask: { id: paid, question: Paid?, mask: .tip }
  - ${last}
`;
const isGreen = (red, green, blue) => green - red > 60 && green - blue > 60;

function filesIn(project, ...folders) {
  return folders.flatMap((folder) =>
    fs
      .readdirSync(project.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name)),
  );
}

function leaksIn(files) {
  return files.filter((file) => {
    if (!file.endsWith('.png'))
      return [CARD, KEY, TOKEN, '55512'].some((text) =>
        fs.readFileSync(file, 'utf8').includes(text),
      );
    const { data } = decodePng(fs.readFileSync(file));
    return data.some((red, at) => at % 4 === 0 && isGreen(red, data[at + 1], data[at + 2]));
  });
}

/** Runs in a page: how many frames a clip has, and how many of them show green. */
async function greenFrames(svg) {
  const frames = [
    ...new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('image'),
  ];
  let leaks = 0;
  for (const frame of frames) {
    const image = Object.assign(new Image(), { src: frame.getAttribute('href') });
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, image.width, image.height);
    if (
      data.some(
        (red, at) => at % 4 === 0 && data[at + 1] - red > 60 && data[at + 1] - data[at + 2] > 60,
      )
    )
      leaks++;
  }
  return { frames: frames.length, leaks };
}

test('no picture, clip, text, download or sign-off holds what is masked or secret', async () => {
  const project = await projectWith(
    {
      'site/index.html': PAGE,
      'flows/a.yaml': `tags: [video]\n${steps('assert: { selector: h1, contains: Account }')}`,
      'flows/b.yaml': steps('assert: { selector: .card, contains: nothing, timeout: 100ms }'),
    },
    {
      config: {
        viewport: { width: 900, height: 400 },
        evidence: { quietMs: 100, mask: ['.card'] },
      },
    },
  );
  project.env.API_KEY = KEY;
  const run = await project.run({ answers: () => 'P' });
  expect([run.exitCode, run.questions.length], run.output).toEqual([1, 2]);
  await project.run({ args: ['flows/a.yaml'], env: SMOKE });
  await cli(project, 'signoff');
  expect(leaksIn(filesIn(project, 'screenshots', 'reports', 'signoffs'))).toEqual([]);

  const [question] = run.questions;
  expect(countOf(question.views[0].path, PINK)).toBeGreaterThan(10_000);
  expect(run.questions.flatMap(({ views }) => views.map(({ kind }) => kind))).toContain('message');
  const rows = project.rows();
  expect(rows.filter(({ evidence }) => evidence?.flaw === 'quick').map(({ by }) => by)).toEqual([
    'auto',
    'smoke',
  ]);
  const { page } = await openPage(project, 'about:blank');
  const clip = project.read(
    `screenshots/${rows.find(({ evidence }) => evidence?.clip).evidence.clip}.clip.svg`,
  );
  const { frames, leaks } = await page.evaluate(greenFrames, clip);
  expect([frames > 0, leaks]).toEqual([true, 0]);
});

test('a token that a step remembers is hidden from then on, and in the console lines before it', async () => {
  const project = await projectWith({
    'site/index.html': `<p>${green('tok-from-page', 'id="token"')}</p><script>console.error('early tok-from-page, late tok-from-api')</script>`,
    'site/login.csv': '{"data":{"access_token":"tok-from-api"}}',
    'flows/a.yaml': `steps:
      - request: { url: /login.csv, remember: { t: data.access_token } }
      - navigate: /
      - remember: { as: pageToken, selector: "#token" }
      - ask: Right?`,
  });
  const run = await project.run({ answers: ['P'] });
  expect(run.output).toContain('early [redacted], late [redacted]');
  expect(
    run.output + filesIn(project, 'reports').map((file) => fs.readFileSync(file, 'utf8')),
  ).not.toContain('tok-from');
  expect(leaksIn(filesIn(project, 'screenshots'))).toEqual([]);
});
