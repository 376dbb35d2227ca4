import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { copyBase } from '../../src/compare/base-copy.js';
import { framesOver, LONGEST_SIDE } from '../../src/compare/pictures.js';
import { sizeOfPng } from '../../src/core/bitmap.js';
import { overlaps } from '../../src/core/box.js';
import { routesFor } from '../../src/workflow/gates/criteria/before-and-after.js';
import { listen } from '../support/browser.js';
import { detailsOf, projectWith, scratchDir } from '../support/project.js';

const SERVER = `const fs = require('node:fs');
fs.appendFileSync(process.env.STARTS, process.cwd() + '\\n');
require('node:http').createServer((request, response) => {
  const file = 'site' + (request.url === '/' ? '/index' : request.url) + '.html';
  const isThere = fs.existsSync(file);
  response.writeHead(isThere ? 200 : 404, { 'content-type': 'text/html' });
  response.end(isThere ? fs.readFileSync(file) : '');
}).listen(process.argv[2], '127.0.0.1');`;
const cart = (label) =>
  `<!doctype html><h1>Cart</h1><div style="height:4000px"></div><button>${label}</button>`;

async function shop(config = {}) {
  const { url, close } = await listen(() => {});
  close();
  const webServer = { command: `node server.cjs ${new URL(url).port}` };
  const project = await projectWith(
    {
      'server.cjs': SERVER,
      '.gitignore': 'node_modules\n.verify-state\n',
      'site/index.html': '<!doctype html><h1>Home</h1>',
      'site/cart.html': cart('Buy'),
    },
    { app: false, git: true, config: { baseUrl: url, webServer, ...config } },
  );
  project.env.STARTS = path.join(scratchDir(), 'starts');
  const copies = () =>
    fs
      .readFileSync(project.env.STARTS, 'utf8')
      .split('\n')
      .filter((one) => one.includes('cabinet-verify-') && !one.startsWith(project.dir));
  return { project, copies };
}

describe('compare', () => {
  it('shows the work tree against a copy of its base, records nothing, and remembers the base', async () => {
    const { project, copies } = await shop();
    project.write({ 'site/cart.html': cart('Pay now'), 'site/help.html': '<h1>Help</h1>' });
    const status = project.git('status', '--porcelain');
    const { json, exitCode } = await project.call(['compare', '/', '/cart', '/help', '--json']);
    expect([exitCode, ...json.screens.map((one) => `${one.name} ${one.status}`)]).toEqual([
      0,
      '/ same',
      '/cart changed',
      '/help new',
    ]);
    const [{ before, after, frame }] = json.screens[1].pictures;
    expect([before, after].map((file) => path.basename(file))).toEqual([
      'cart-before.png',
      'cart-after.png',
    ]);
    expect(sizeOfPng(fs.readFileSync(after)).height).toBe(LONGEST_SIDE);
    expect(frame.y + frame.height).toBeGreaterThan(4000);
    expect(fs.readFileSync(json.html, 'utf8')).toContain('Pay now');
    expect([project.git('status', '--porcelain'), project.ledgers()]).toEqual([status, []]);
    expect(copies().map((copy) => fs.existsSync(copy))).toEqual([false]);

    project.write({ 'site/help.html': '<script>nothing()</script>' });
    const again = await project.call(['compare', '/cart', '/help']);
    expect(again.stdout).toMatch(/\/cart: changed.*Pay now.*\/help fails.*nothing is not defined/s);
    expect([again.exitCode, copies().length]).toEqual([1, 1]);

    // The base's app reads this file too, so what it showed before may no longer hold.
    project.write({ '.env': 'CURRENCY=EUR\n' });
    await project.call(['compare', '/cart']);
    expect(copies()).toHaveLength(2);
  });

  it('says why a base cannot start, and takes one that is running', async () => {
    const project = await projectWith(
      { 'flows/home.yaml': 'name: Home\nsteps:\n  - navigate: /\n  - ask: Tidy?\n' },
      { git: true },
    );
    const refused = await project.call(['compare']);
    expect([refused.exitCode, refused.stderr]).toEqual([
      2,
      expect.stringMatching(/no webServer.*--base-url/s),
    ]);
    const own = project.url.replace('127.0.0.1', 'localhost');
    expect((await project.call(['compare', '--base-url', own])).stderr).toContain('own app');
    const base = await projectWith({ 'site/index.html': '<title>Shop</title><h1>Soon</h1>' });
    const { json } = await project.call(['compare', 'home', '--base-url', base.url, '--json']);
    expect(json.screens).toMatchObject([{ name: 'Home: tidy', status: 'changed' }]);
  });

  it('gives done the before and after of a criterion that no walkthrough shows', async () => {
    const { project } = await shop({ qualityGates: { feature: { require: [] } } });
    project.write({
      'site/cart.html': cart('Pay now'),
      'tasks.md': '- [ ] T-1: Reword\n  - The button on /cart is easy to spot\n',
    });
    await project.call(['done', 'T-1', '--skip-critique', '--defer']);
    const { questions } = (await project.call(['pending', '--json'])).json;
    const question = questions.find(({ checkId }) => checkId === 'criterion-1');
    const { path: now, earlierPath } = question.views.find(({ label }) => label === '/cart: Page');
    expect([now, earlierPath].map((file) => fs.existsSync(file))).toEqual([true, true]);
    expect(detailsOf({ findings: [], ...question })).toContain(
      '/cart is changed, against the base.',
    );
  });
});

describe("the base's copy", () => {
  const workspace = async () => {
    const project = await projectWith(
      {
        '.gitignore': 'node_modules\n.env\n',
        '.env': 'A=1',
        'package.json': { dependencies: { left: '1' } },
        'packages/ui/button.js': 'then',
      },
      { app: false, git: true },
    );
    fs.symlinkSync(project.path('packages/ui'), project.path('node_modules/ui'), 'junction');
    const copy = path.join(scratchDir(), 'base');
    return { project, copy, make: () => copyBase(project.dir, 'HEAD', copy) };
  };

  it("leads to the base's own version of a workspace's package", async () => {
    const { project, copy, make } = await workspace();
    project.write({ 'packages/ui/button.js': 'now' });
    await make();
    const read = (file) => fs.readFileSync(path.join(copy, file), 'utf8');
    expect([read('node_modules/ui/button.js'), read('.env')]).toEqual(['then', 'A=1']);
  });

  it('reads and writes nothing of the work tree through a setting or a link', async () => {
    const { project, copy, make } = await workspace();
    const real = path.join(scratchDir(), 'real.sqlite');
    fs.writeFileSync(real, 'rows');
    fs.symlinkSync(real, project.path('app.sqlite'));
    const settings = (dir) =>
      `PAGES="${path.join(dir, 'packages')}"\r\nOTHER=${project.dir}-data\r\n`;
    project.write({ '.gitignore': '.env\n*.sqlite\n', '.env': settings(project.dir) });
    await make();
    fs.appendFileSync(path.join(copy, 'app.sqlite'), ' of the base');
    expect(fs.readFileSync(real, 'utf8')).toBe('rows');
    expect(fs.readFileSync(path.join(copy, '.env'), 'utf8')).toBe(settings(copy));
  });

  it('is refused where the installed packages would hide an upgrade', async () => {
    const { project, make } = await workspace();
    project.write({ 'package.json': { dependencies: { left: '2' } } });
    await expect(make()).rejects.toThrow('other versions of left');
  });
});

it('cuts pictures that fit a model, and hold both ends of every change', () => {
  const bounds = { x: 0, y: 0, width: 1900, height: 9000 };
  const box = fc.record({
    x: fc.nat(900),
    y: fc.nat(5000),
    width: fc.integer({ min: 1, max: 1000 }),
    height: fc.integer({ min: 1, max: 4000 }),
  });
  fc.assert(
    fc.property(fc.array(box, { maxLength: 5 }), (boxes) => {
      const frames = framesOver(
        boxes.map((one) => ({ box: one, shift: 0 })),
        bounds,
      ).map(({ frame }) => frame);
      for (const { width, height } of frames)
        expect(Math.max(width, height)).toBeLessThanOrEqual(LONGEST_SIDE);
      for (const { x, y, width, height } of boxes)
        for (const point of [
          { x, y },
          { x: x + width - 1, y: y + height - 1 },
        ])
          expect(frames.some((frame) => overlaps(frame, { ...point, width: 1, height: 1 }))).toBe(
            true,
          );
    }),
    { seed: 1 },
  );
});

it("takes a criterion's routes from its words, or else from the pages that changed", () => {
  const files = [
    'src/app/(shop)/cart/page.tsx',
    'pages/index.vue',
    'pages/items/[id].vue',
    'public/faq.html',
    'src/a.css',
  ];
  expect(routesFor('The total on /cart/new is bold, as in /src/a.css', files)).toEqual([
    '/cart/new',
  ]);
  expect(routesFor('It is red and/or bold', files)).toEqual(['/cart', '/', '/faq.html']);
});
