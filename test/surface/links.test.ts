import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';

const read = (file) => fs.readFileSync(path.join(REPO, file), 'utf8');
const shipped = globSync(['README.md', ...JSON.parse(read('package.json')).files], { cwd: REPO });
const tokensOf = (file) => new MarkdownIt().parse(read(file), {});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(file) {
  return tokensOf(file)
    .filter((_token, index, all) => all[index - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

test('every link in the manual leads to a file and a heading that the package has', () => {
  const links = shipped
    .filter((file) => /^(docs\/)?[^/]+\.md$/.test(file))
    .flatMap((file) =>
      tokensOf(file)
        .flatMap(({ children }) => children ?? [])
        .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
        .flatMap((link) => (/^[a-z]+:/.test(link) ? [] : { file, link })),
    );
  const dead = links.filter(({ file, link }) => {
    const [name, anchor] = link.split('#');
    const target = name ? path.posix.join(path.posix.dirname(file), name) : file;
    return !shipped.includes(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(dead).toEqual([]);
});
