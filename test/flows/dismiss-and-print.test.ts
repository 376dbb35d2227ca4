import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sizeOfPng } from '../../src/core/bitmap.js';
import { projectWith, SMOKE } from '../support/project.js';

const BANNER = `<div id=banner style="position:fixed;inset:0;background:#ccc"><button onclick="banner.remove()">Accept</button><button>Stay</button></div>`;

describe('dismiss', () => {
  it('leaves the same screen whether or not the banner came', async () => {
    const home = (extra) =>
      `<!doctype html><button onclick="this.textContent='Bought'">Buy</button>${extra}`;
    const project = await projectWith(
      {
        'site/index.html': home(''),
        'flows/a.yaml': `steps:
  - dismiss: { role: button, name: Accept }
  - navigate: /
  - ask: Is it clear?
  - click: { text: Buy }
  - assert: { text: Bought }`,
      },
      { config: { skipFreshPasses: true } },
    );
    await project.run({ answers: ['P'] });
    project.write({ 'site/index.html': home(BANNER) });
    const again = await project.run();
    expect([again.exitCode, again.rows.map(({ by }) => by)]).toEqual([0, ['reuse', 'auto']]);
  });

  it('frees an action that a late banner blocks', async () => {
    const project = await projectWith({
      'site/index.html': `<!doctype html><button id=buy disabled>Buy</button><script>setTimeout(() => {
        document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(BANNER)}); buy.disabled = false }, 600)</script>`,
      'flows/a.yaml': 'steps:\n  - navigate: /\n  - dismiss: { text: Accept }\n  - click: "#buy"\n',
    });
    expect((await project.run({ env: SMOKE })).exitCode).toBe(0);
  });
});

describe('a question about the printed page', () => {
  it('shows the print styles on paper, and gives the screen back', async () => {
    const project = await projectWith({
      'site/index.html': `<!doctype html><style>@media print { nav { display: none } }</style>
        <nav>Menu</nav><p></p><script>onbeforeprint = () => document.querySelector('p').append('Terms')</script>`,
      'flows/a.yaml': `steps:
  - navigate: /
  - ask: { question: Fit to print?, print: true }
  - ask: And on screen?`,
    });
    const { questions, rows } = await project.run({ answers: () => 'P' });
    const widths = questions.map(
      ({ screenshotPath }) => sizeOfPng(fs.readFileSync(screenshotPath)).width,
    );
    expect(widths).toEqual([718, 1280]);
    const [printed, shown] = rows.map(({ evidence }) =>
      project.read(`screenshots/${evidence.aria}.aria.txt`),
    );
    expect([printed.includes('Menu'), printed.includes('Terms'), shown.includes('Menu')]).toEqual([
      false,
      true,
      true,
    ]);
  });
});
