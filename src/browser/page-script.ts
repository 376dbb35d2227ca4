import fs from 'node:fs';
import { builtFile } from '../system/package-info.js';

const bundles = new Map<string, string>();

/**
 * A script that runs the bundle of a folder's in-page/ code and then `then`, and leaves no variable
 * in the page.
 */
export function pageScript(
  folder: 'browser/capture' | 'browser/naming' | 'record',
  then = '',
): string {
  const bundle =
    bundles.get(folder) ?? fs.readFileSync(builtFile(`${folder}/in-page/main`), 'utf8');
  bundles.set(folder, bundle);
  return `(() => { ${bundle}; ${then} })()`;
}
