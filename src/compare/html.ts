// A comparison as one HTML file, with no script.
import fs from 'node:fs';
import path from 'node:path';
import { sizeOfPng } from '../core/bitmap.js';
import type { Box } from '../core/box.js';
import { Gallery } from '../report/html/gallery.js';
import { html, Markup } from '../report/html/markup.js';
import { writeAtomic } from '../system/files.js';
import { PACKAGE_ROOT } from '../system/package-info.js';
import type { Compared, ComparedScreen } from './compare.js';
import { headline, linesOf, STATUS_WORDS } from './wording.js';

function screenSection(screen: ComparedScreen, gallery: Gallery): Markup {
  const { name, status, views, changes, findings } = screen;
  const figure = (file: string, caption: string, boxes: { box: Box; tone: string }[]) => {
    const { width, height } = sizeOfPng(fs.readFileSync(file));
    const share = (length: number, of: number) => `${((100 * length) / of).toFixed(2)}%`;
    const outlines = boxes.map(
      ({ box, tone }) =>
        html`<i class="${tone}" style="left:${share(box.x, width)};top:${share(box.y, height)};width:${share(box.width, width)};height:${share(box.height, height)}"></i>`,
    );
    const picture = gallery.embed(file);
    return html`<figure><figcaption>${caption}</figcaption>${
      picture
        ? html`<div class="picture ${picture}" role="img" aria-label="${caption}, ${name}">${outlines}</div>`
        : 'Left out, for the size of this file.'
    }</figure>`;
  };
  const hasDiff = views.some(({ diffPath }) => diffPath);
  const pairs = views.flatMap(({ label, path: now, earlierPath, diffPath, isNew }) => {
    const changed = (when: 'before' | 'after') =>
      changes.flatMap((one) =>
        one.view === label && one[when] ? { box: one[when].box, tone: 'change' } : [],
      );
    const faults = findings.flatMap((one) =>
      one.kind === 'layout' && one.view === label ? { box: one.box, tone: 'fault' } : [],
    );
    if (hasDiff && !diffPath && !isNew && faults.length === 0) return [];
    const before =
      diffPath && earlierPath && figure(earlierPath, `Before: ${label}`, changed('before'));
    return html`<div class="pair">${before}${figure(now, `Now: ${label}`, [...changed('after'), ...faults])}</div>`;
  });
  const lines = linesOf(screen).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`);
  return html`<details${status !== 'same' && new Markup(' open')}><summary><b>${name}</b> ${STATUS_WORDS[status]}</summary><dl>${lines}</dl>${pairs}</details>`;
}

export function writeHtml(file: string, compared: Compared): void {
  const { screens, failures, warnings, store } = compared;
  const gallery = new Gallery(store);
  const isSame = ({ status }: ComparedScreen) => Number(status === 'same');
  const body = html`<h1>${headline(compared)}</h1>${warnings.map((text) => html`<p>${text}</p>`)}${failures.map(
    ({ name, error }) =>
      html`<details open><summary><b>${name}</b> fails</summary><pre>${error}</pre></details>`,
  )}${screens.toSorted((a, b) => isSame(a) - isSame(b)).map((one) => screenSection(one, gallery))}`;
  function* parts() {
    yield `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Before and after</title><style>`;
    yield fs.readFileSync(path.join(PACKAGE_ROOT, 'assets/compare.css'), 'utf8');
    yield* gallery.styleRules();
    yield `</style>${body.source}</html>\n`;
  }
  writeAtomic(file, parts());
}
