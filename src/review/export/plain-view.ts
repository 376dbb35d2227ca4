// The review file as it shows where scripts do not run. Its `img` elements hold the pictures for the
// page too, so that none is in the file twice.
import { causesIn } from '../../core/causes.js';
import { findingLines } from '../../core/finding.js';
import { plural } from '../../core/text.js';
import type { View } from '../../core/view.js';
import { html, Markup } from '../../report/html/markup.js';
import { type Content, type ExportedItem, PICTURE_ATTRIBUTE } from './content.js';
import type { Picture } from './pictures.js';

const anchorOf = (address: string) => address.replace(/\W/g, '-');

class Pictures {
  private readonly placed = new Set<string>();

  constructor(private readonly all: ReadonlyMap<string, Picture>) {}

  figure(address: string, caption: string): Markup {
    const shown = this.placed.has(address)
      ? html`<a href="#${anchorOf(address)}">The same as an earlier picture</a>`
      : (this.image(address, caption) ?? html`<p class="gone">This picture is missing.</p>`);
    return html`<figure><figcaption>${caption}</figcaption>${shown}</figure>`;
  }

  /** Those that only the page shows, such as cut-outs. */
  *rest(): Generator<string> {
    for (const address of this.all.keys())
      if (!this.placed.has(address)) yield this.image(address, '')?.source ?? '';
  }

  private image(address: string, alt: string): Markup | undefined {
    const picture = this.all.get(address);
    if (!picture) return undefined;
    this.placed.add(address);
    const source = new Markup(`data:${picture.type};base64,${picture.bytes.toString('base64')}`);
    return html`<img id="${anchorOf(address)}" ${PICTURE_ATTRIBUTE}="${address}" loading="lazy" alt="${alt}" src="${source}">`;
  }
}

function viewOf({ label, path, earlierPath }: View, pictures: Pictures): Markup {
  const hasChanged = earlierPath !== undefined && earlierPath !== path;
  return html`<div class="pair">${hasChanged && pictures.figure(earlierPath, `${label}, before`)}${pictures.figure(path, hasChanged ? `${label}, now` : label)}</div>`;
}

function sectionOf(item: ExportedItem, pictures: Pictures): Markup {
  const { label, text, why, changes = [], findings, earlier, verdicts, views } = item;
  const issues = [...earlier, ...verdicts].filter(({ choice }) => choice === 'I');
  const points = [
    ...issues.map(({ judge, notes }) => `An issue from ${judge}: ${notes}`),
    ...causesIn(changes).map(({ words }) => words.replaceAll('`', '')),
  ];
  const lines = findings.flatMap(findingLines);
  return html`<section>
<p class="id">${label}${why && ` · ${why}`}</p>
<h2>${text}</h2>
${points.length > 0 && html`<ul>${points.map((point) => html`<li>${point}</li>`)}</ul>`}
${lines.length > 0 && html`<details><summary>Text and events</summary><pre>${lines.join('\n')}</pre></details>`}
${views.map((view) => viewOf(view, pictures))}
</section>\n`;
}

export function* plainView(
  { project, items, remark }: Content,
  all: ReadonlyMap<string, Picture>,
): Generator<string> {
  const pictures = new Pictures(all);
  yield html`<p id="loading">Loading the pictures…</p>
<div id="plain" role="main">
<h1>${project}: ${items.length > 0 ? plural(items.length, 'question') : 'nothing'} to review</h1>
${
  items.length > 0 &&
  html`<p class="notice"><b>You can look here, but not answer,</b> because this view runs no scripts. Download this file, and open it in an up-to-date browser. On a phone that only previews files, use a computer, or send what you see to whoever asked you.</p>`
}
${remark && html`<p>${remark}</p>`}\n`.source;
  for (const item of items) yield sectionOf(item, pictures).source;
  yield '</div>\n<template>';
  yield* pictures.rest();
  yield '</template>\n';
}
