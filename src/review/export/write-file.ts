import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../config/settings.js';
import { escapeMarkup } from '../../core/text.js';
import { rewrite } from '../../system/files.js';
import { builtFile, PACKAGE_ROOT } from '../../system/package-info.js';
import { CONTENT_ID, type Content } from './content.js';
import { gather } from './gather.js';
import { type Loss, type Picture, shrink } from './pictures.js';
import { plainView } from './plain-view.js';

/** For up to 200 questions, and as much again for each further 200. */
export const MOST_BYTES = 49_000_000;

const REMARKS: Record<Loss, string> = {
  diffs: 'To keep this file small, its diff pictures are left out.',
  detail:
    'To keep this file small, its diff pictures are left out, and its largest pictures are compressed with loss of detail.',
};

/**
 * Hides the plain view while the file loads. If the page then fails to start, the plain view is
 * back.
 */
const FIRST_SCRIPT = `document.documentElement.className = 'loading';
addEventListener('DOMContentLoaded', function () { document.documentElement.className = ''; });`;

const asset = (name: string) => fs.readFileSync(path.join(PACKAGE_ROOT, 'assets', name), 'utf8');

/** The served page's style sheets, in its order, and then our own. */
function styles(): string {
  const links = asset('review/index.html').matchAll(/rel="stylesheet" href="([^"]+)"/g);
  return [...[...links].map(([, name = '']) => name), 'review/export.css'].map(asset).join('');
}

function* documentOf(content: Content, pictures: ReadonlyMap<string, Picture>): Generator<string> {
  const script = fs.readFileSync(builtFile('review/export/page/main'), 'utf8');
  const hashes = [FIRST_SCRIPT, script].map(
    (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`,
  );
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta http-equiv="content-security-policy" content="default-src 'none'; script-src ${hashes.join(' ')}; style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'">
<title>Review · ${escapeMarkup(content.project)}</title>
<link rel="icon" href="data:,">
<style>${styles()}</style>
<script>${FIRST_SCRIPT}</script>
</head>
<body class="plain">\n`;
  yield* plainView(content, pictures);
  const json = JSON.stringify(content).replaceAll('<', '\\u003c');
  yield `<script type="application/json" id="${CONTENT_ID}">${json}</script>
<script type="module">${script}</script>
</body>
</html>\n`;
}

export interface Exported {
  questions: number;
  bytes: number;
  /** Questions that lack a picture, so that nobody can pass them. */
  incomplete: string[];
  remark?: string;
}

/** Writes the review page with its open questions as one HTML file. */
export async function exportReview(
  settings: Settings,
  file: string,
  mostBytes = MOST_BYTES,
): Promise<Exported> {
  const { content, pictures: originals } = await gather(settings);
  const views = content.items.flatMap((item) => item.views);
  const empty = new Map(
    [...originals].map(([address, { type }]) => [address, { type, bytes: Buffer.alloc(0) }]),
  );
  const frameBytes = Buffer.byteLength([...documentOf(content, empty)].join(''));
  const room = mostBytes * Math.max(1, content.items.length / 200) - frameBytes;
  const diffs = new Set(views.flatMap(({ diffPath }) => diffPath ?? []));
  // Base64 takes four bytes for three.
  const { pictures, loss } = shrink(originals, diffs, (room * 3) / 4);
  if (loss) for (const view of views) view.diffPath = undefined;
  content.remark = loss && REMARKS[loss];
  rewrite(file, documentOf(content, pictures));
  const isMissing = (address?: string) => address !== undefined && !pictures.has(address);
  return {
    questions: content.items.length,
    bytes: fs.statSync(file).size,
    incomplete: content.items
      .filter((item) =>
        item.views.some((view) => isMissing(view.path) || isMissing(view.earlierPath)),
      )
      .map(({ label }) => label),
    remark: content.remark,
  };
}
