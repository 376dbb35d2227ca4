import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Entry } from './entry-points.js';

// By the package's own name, which works from the source and from anywhere in the bundle.
const MANIFEST = createRequire(import.meta.url).resolve('cabinet-verify/package.json');

/** The folder that holds our package.json. */
export const PACKAGE_ROOT = path.dirname(MANIFEST);

export function packageVersion(): string {
  return JSON.parse(fs.readFileSync(MANIFEST, 'utf8')).version;
}

/** The built file of an entry point. */
export function builtFile(entry: Entry): string {
  return path.join(PACKAGE_ROOT, 'dist', `${entry}.js`);
}
