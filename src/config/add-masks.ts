import path from 'node:path';
import { codeUnitsOf } from '../core/encoding.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { readIfPresent, rewrite } from '../system/files.js';
import { setJson } from './set-json.js';

/**
 * Appends to `evidence.mask`. The file keeps its comments, its layout and its encoding. The
 * selectors are ASCII.
 */
export function addMasks(projectDir: string, selectors: readonly string[]): void {
  const file = path.join(projectDir, CONFIG_FILE);
  const { text, encode } = codeUnitsOf(readIfPresent(file) ?? Buffer.from('{}\n'));
  const [mark = ''] = /^(\ufeff|ï»¿)/.exec(text) ?? [];
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const edited = selectors.reduce(
    (json, selector) => setJson(json, ['evidence', 'mask', -1], selector, eol),
    text.slice(mark.length),
  );
  rewrite(file, encode(mark + edited));
}
