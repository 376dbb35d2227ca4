// What the copy of a page holds, what it leaves out, and what redrawing a stranger's copy can do.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { evidenceHash } from '../../src/ledger/evidence-store.js';
import { pack } from '../../src/ledger/packed-files.js';
import { REPO } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';

const GIF = fs.readFileSync(path.join(REPO, 'test/fixtures/media/spin.gif'));
const svg = (inner) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">${inner}</svg>`;
const css = (rules) => `<style>${rules}</style>`;

/** Asks about each page, and gives its row by name. A case is its HTML, and then any steps. */
async function askAbout(cases, { files = {}, env = {}, config = {} } = {}) {
  const entries = Object.entries(cases).map(([name, one]) => [name, [one].flat()]);
  const project = await projectWith(
    {
      ...files,
      ...Object.fromEntries(
        entries.map(([name, [html]]) => [`site/${name}.html`, `<!doctype html>${html}`]),
      ),
      'features/a.feature': feature(
        Object.fromEntries(
          entries.map(([name, [, ...steps]]) => [
            name,
            [
              `When I navigate to "/${name}"`,
              ...steps.map((step) => `And ${step}`),
              `Then ask the human "${name} right?"${name === 'subject' ? ' about "main"' : ''}`,
            ],
          ]),
        ),
      ),
    },
    { config: { viewport: { width: 500, height: 400 }, evidence: { quietMs: 0 }, ...config } },
  );
  for (const [name, [html]] of entries)
    project.write({
      [`site/${name}.html`]: `<!doctype html>${html.replaceAll('OTHER', project.url.replace('127.0.0.1', 'localhost'))}`,
    });
  const run = await project.run({ answers: () => 'P', env });
  expect(run.exitCode, run.output).toBe(0);
  const rows = run.rows.filter(({ source }) => source === 'human');
  return { project, rows: Object.fromEntries(rows.map((row) => [row.checkId, row])) };
}

const withoutCopy = (rows) =>
  Object.values(rows).flatMap(({ checkId, evidence }) =>
    evidence.copy ? [] : `${checkId}: ${evidence.noCopy}`,
  );

test('a copy gives the pictures of each kind of page', async () => {
  const { rows } = await askAbout(
    {
      fields: [
        `<input id="a"><input type="password" id="b"><input placeholder="Town"><textarea>Two\nlines</textarea>
        <select><option hidden selected>Choose<option>One</select><select><option>Tea<option selected>A long coffee</select><select multiple><option selected>a<option>b</select>
        <label><input type="checkbox">Gift</label><input type="radio" checked><input type="range" value="9"><input type="date" value="2026-01-02">
        <progress value="0.3"></progress><input type="submit" disabled><input type="file"><details open><summary>More</summary>Here</details>`,
        ...[
          'I fill "#b" with "hush"',
          'I click "label"',
          'I fill "#a" with "Ana"',
          'I press "ControlOrMeta+A"',
        ],
      ],
      rules: `<link rel="stylesheet" href="/own.css"><link rel="stylesheet" href="OTHER/foreign.css"><style id="s"></style>
        ${css(`@layer a, b; @layer b { p { color: green } } @layer a { p { color: red } } .n { & > b { color: blue } }
        .w\\:1\\/3 { width: 33.3333333%; background: var(--c, pink); background-repeat: no-repeat } a[href$=".pdf"]::after { content: " " attr(data-size) }
        input:checked + i, li:nth-child(2), li:has(u) { color: orange } @media (max-width: 9px) { p { display: none } }`)}
        <p class="n">One <b>two</b><div class="w:1/3">three</div><a href="/a.pdf" data-size="3 MB">four</a><input type="checkbox" checked hidden><i>five</i>
        <ul><li>a<li>b<li><u>c</u></ul><p class="own">six<p class="foreign">seven<p class="imported">eight<p class="scripted">nine
        <script>s.sheet.insertRule('.scripted { border: var(--b, 2px solid red); border-top-color: blue }');
        document.querySelector('ul').animate({ marginLeft: '30px' }, { fill: 'forwards', duration: 1 })</script>`,
      pictures: `<img src="/spin.gif" width="30"><img srcset="/dot.svg 2x"><img src="/gone.png" alt="Logo"><canvas width="30" height="30"></canvas>
        <svg style="display: none"><symbol id="star" viewBox="0 0 9 9"><path d="M0 0L9 4L0 9z"/></symbol></svg><svg width="30" height="30"><use href="#star"/></svg>
        <svg width="60" height="30"><linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient><rect width="30" height="30" fill="url(#g)"/><text x="31" y="20">ab</text></svg>
        <p style="background: url(/dot.svg)">x<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math><script>document.querySelector('canvas').getContext('2d').fillRect(3, 3, 9, 9)</script>`,
      shadows: `<x-card><b slot="top">Title</b>Body</x-card><script>const root = document.querySelector('x-card').attachShadow({ mode: 'closed' });
        root.innerHTML = '<header part="head"><slot name="top"></slot></header><slot></slot>'; const sheet = new CSSStyleSheet();
        sheet.replaceSync(':host { display: block; border: 1px solid } ::slotted(b) { color: red }'); root.adoptedStyleSheets = [sheet]</script>${css('x-card::part(head) { background: tan }')}`,
      layers: [
        `<button onclick="d.showModal(); p.showPopover()">Open</button><dialog id="d">Sure? <button id="y">Yes</button><p id="t">Tip</p></dialog><p id="p" popover="manual" style="margin: 0">Note</p>
        ${css('#t { display: none; position: absolute; margin: 0 } #y:hover + #t { display: block }')}`,
        ...['I click "text=Open"', 'I hover over "#y"'],
      ],
      frames: `<iframe srcdoc="<p>Own"></iframe><iframe src="OTHER/inner"></iframe><div id="a" style="height: 50px; overflow: auto">${'<p>Row'.repeat(6)}</div>
        <p style="height: 500px">End<script>a.scrollTop = 30; scrollTo(0, 40)</script>`,
      toast: [
        `<button onclick="n.textContent = 'Saved'; setTimeout(() => n.remove(), 2500)">Save</button><p id="n" role="status" style="position: fixed; bottom: 0; background: tan"></p>`,
        'I click "button"',
      ],
      tab: ['<a href="/inner" target="_blank">Open</a>', 'I click "a"'],
    },
    {
      config: { failedLoads: { fail: false } },
      files: {
        'site/own.css': '.own { border: var(--b, 3px solid teal); border-left: 0 }',
        'site/foreign.css': '@import url("imported.css"); .foreign { background: url(dot.svg) }',
        'site/imported.css': '.imported { color: purple }',
        'site/dot.svg': svg('<circle cx="9" cy="9" r="7" fill="teal"/>'),
        'site/spin.gif': GIF,
        'site/inner.html': `${'<p>Inner'.repeat(9)}`,
      },
    },
  );
  expect(withoutCopy(rows)).toEqual([]);
});

test('a copy holds only what is drawn', async () => {
  const hide = (style) => `<p style="${style}">LEAK text</p>`;
  const { project, rows } = await askAbout(
    {
      hidden: `<title>Shop</title><meta name="csrf" content="LEAK"><!-- LEAK --><script>window.a = 'LEAK'</script><noscript>LEAK</noscript><template>LEAK</template>
        ${css('/* LEAK */ .LEAK-unused { content: "LEAK" } :root { --unused: "LEAK" } [data-user="LEAK"], .LEAK, #LEAK { color: teal }')}
        <p id="LEAK" class="LEAK" data-user="LEAK" title="LEAK" onclick="LEAK()" aria-label="LEAK" style="--LEAK: 1">Shown</p>
        <a href="/reset?LEAK">Link</a><input type="hidden" value="LEAK"><input value="Ana" name="LEAK" placeholder="LEAK"><input type="checkbox" value="LEAK">
        <input type="password" value="LEAK"><input style="-webkit-text-security: disc" value="LEAK"><p style="-webkit-text-security: disc">LEAK</p><textarea style="visibility: hidden">LEAK</textarea><img src="/dot.svg?LEAK" alt="LEAK"><details><summary>More</summary>LEAK<p>LEAK</details>
        ${['display: none', 'visibility: hidden', 'opacity: 0', 'color: transparent', 'font-size: 0', 'height: 0; overflow: hidden', 'position: absolute; left: -9999px', 'position: absolute; width: 1px; height: 1px; overflow: hidden', 'position: absolute; clip: rect(0 0 0 0)', 'text-indent: -9999px', 'content-visibility: hidden'].map(hide).join('')}
        <svg width="9" height="9"><title>LEAK</title><desc>LEAK</desc><symbol id="s"><text>LEAK</text></symbol><text visibility="hidden">LEAK</text></svg>
        <iframe hidden srcdoc="LEAK"></iframe><canvas width="9" height="9">LEAK</canvas><img src="/private.svg" style="opacity: 0"><dialog>LEAK</dialog>`,
      masked: `${css('.n::after { content: "LEAK" } .face { background: url(/private.svg) }')}<p>Card <b data-verify-mask>LEAK <i>LEAK</i></b> on file
        <p class="n" data-verify-mask></p><input data-verify-mask value="LEAK"><img data-verify-mask src="/private.svg"><p class="face" data-verify-mask>LEAK</p>
        <div data-verify-mask><svg width="20" height="20"><path d="M0 0L9 9" id="LEAK"/></svg><div style="width: 73.73px; height: 9px"></div></div>
        <svg hidden width="0" height="0"><symbol id="m"><text y="9">LEAK</text></symbol></svg><svg data-verify-mask width="9" height="9"><use href="#m"/></svg><select data-verify-mask><option>LEAK</select><iframe data-verify-mask srcdoc="LEAK"></iframe>`,
      secret: '<p>Your key is LEAK-key-1</p><input value="LEAK-key-1">',
      subject: '<p>LEAK outside</p><main>Shown</main><p>LEAK outside</p>',
    },
    {
      env: { API_KEY: 'LEAK-key-1' },
      files: {
        'site/dot.svg': svg('<!-- LEAK --><script>LEAK</script><circle r="7" onclick="LEAK()"/>'),
        'site/private.svg': svg('<text y="15">LEAK</text>'),
      },
    },
  );
  expect(withoutCopy(rows)).toEqual([]);
  const copied = project.list('screenshots').filter((name) => /\.(copy\.json|bin)$/.test(name));
  const text = copied.map((name) => project.read(`screenshots/${name}`)).join('\n');
  expect(text).toContain('Shown');
  expect(text.match(/.{0,60}(LEAK|73\.73|M0 0L9 9).{0,20}/g)).toBeNull();
});

test("a stranger's copy runs nothing and reaches no address, and a huge one is refused", async () => {
  const names = ['active', 'bomb', 'deep', 'wide', 'garbage'];
  const { project } = await askAbout(Object.fromEntries(names.map((name) => [name, `<p>${name}`])));
  await project.cli(['signoff']);
  const url = `${project.url}/reached`;
  const element = (tag, attributes, more) => ({ tag, attributes, ...more });
  const inBody = (copy, children, styles = []) => {
    const [document] = copy[0].documents;
    Object.assign(document, { styles, sheets: styles.map((_, at) => at) });
    document.children[0].children.at(-1).children = children;
    return JSON.stringify(copy);
  };
  const forgeries = {
    active: (copy) =>
      inBody(
        copy,
        [
          element('script', {}, { children: [`fetch('${url}')`] }),
          element('img', { src: url, srcset: url, onerror: `fetch('${url}')` }, { file: 9 }),
          element('iframe', { src: url, srcdoc: `<img src="${url}">` }, { document: 0 }),
          element('link', { rel: 'stylesheet', href: url }),
          element('meta', { 'http-equiv': 'refresh', content: `0;${url}` }),
          element('object', { data: url }),
          element('image', { href: url, onload: `fetch('${url}')` }, { namespace: 'svg' }),
          element('p', { style: `background: url(${url})` }, { children: ['Forged'] }),
        ],
        [
          `@import url(${url}); @font-face { font-family: a; src: url(${url}) } p { font-family: a }`,
        ],
      ),
    bomb: () => ' '.repeat(200_000_000),
    deep: () => '['.repeat(1_000_000),
    wide: (copy) => inBody(copy, [element('p', { style: 'width: 90000px; height: 90000px' })]),
    garbage: () => '{"documents": 7}',
  };
  for (const file of project.list('signoffs/verdicts').map((name) => `signoffs/verdicts/${name}`)) {
    const row = project.readJson(file);
    const forged = Buffer.from(
      forgeries[row.checkId](project.readJson(`screenshots/${row.evidence.copy.hash}.copy.json`)),
    );
    row.evidence.copy.hash = evidenceHash(forged);
    row.evidence.renderer.os = 'macOS';
    const { name, bytes } = pack({ hash: row.evidence.copy.hash, kind: 'copy.json' }, forged);
    project.write({ [file]: `${JSON.stringify(row)}\n`, [`signoffs/evidence/${name}`]: bytes });
    project.write({ [`site/${row.checkId}.html`]: '<!doctype html><p>Changed' });
  }
  fs.rmSync(project.path('reports'), { recursive: true });

  const run = await project.run({ args: ['--defer'] });
  expect(run.exitCode, run.output).toBe(3);
  expect(project.requests).not.toContain('/reached');
  const told = run.rows.map(({ checkId, open }) => `${checkId}: ${open.facts.at(0).text}`);
  expect(told).toEqual([
    expect.stringMatching(/^active: .*were redrawn here/),
    expect.stringMatching(/^bomb: .*too large/),
    expect.stringMatching(/^deep: .*too large/),
    expect.stringMatching(/^wide: .*too large/),
    expect.stringMatching(/^garbage: .*could not be drawn/),
  ]);
});

test('a hover that nobody has seen is asked about, although the copy could draw it', async () => {
  const project = await projectWith(
    {
      'site/index.html': `<!doctype html>${css('b:hover { color: red }')}<p><b>One</b> <b>Two</b>`,
      'features/a.feature': feature({
        A: ['When I navigate to "/"', 'And I point at a word', 'Then ask the human "1 right?"'],
      }),
      'steps/a.mjs': steps(`When('I point at a word', function () {
        return this.page.getByText(process.env.WORD).hover();
      });`),
    },
    { config: { evidence: { quietMs: 0 } } },
  );
  const { rows } = await project.run({ answers: ['P'], env: { WORD: 'One' } });
  expect(rows.at(-1).evidence.copy).toBeDefined();
  expect((await project.run({ args: ['--defer'], env: { WORD: 'Two' } })).exitCode).toBe(3);
});
