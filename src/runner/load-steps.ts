import { createRequire, register } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, orUndefined, UserError } from '../core/errors.js';
import { uncoloured } from '../core/text.js';
import { builtFile } from '../system/package-info.js';
import { isOtherCucumberError } from './cucumber-internals/definitions.js';
import { stepFiles } from './step-files.js';
import { startTsNode } from './ts-node-service.js';
import type { Loader } from './worker-launch.js';

const PLAYWRIGHT_FILE = /[\\/]node_modules[\\/]playwright(-core)?[\\/]/;

let tsxReady: Promise<void> | undefined;

/** Lets this process import TypeScript. */
export function useTsx(): Promise<void> {
  tsxReady ??= registerTsx();
  return tsxReady;
}

async function registerTsx(): Promise<void> {
  const [esm, commonJs] = await Promise.all([import('tsx/esm/api'), import('tsx/cjs/api')]);
  esm.register();
  const { extensions } = createRequire(import.meta.url);
  const plain = extensions['.js'];
  commonJs.register();
  const transforming = extensions['.js'];
  // tsx would search Playwright's large bundles for syntax to transform, and find none.
  extensions['.js'] = (module, file) =>
    (PLAYWRIGHT_FILE.test(file) ? plain : transforming)(module, file);
}

function registerTsNode(projectDir: string): void {
  const require = createRequire(path.join(projectDir, 'package.json'));
  const versionOf = (name: string) =>
    orUndefined(() => Number.parseInt(require(`${name}/package.json`).version, 10));
  const typescript = versionOf('typescript');
  if (!versionOf('ts-node') || !typescript || typescript > 6) {
    throw new UserError(
      '--loader ts-node needs ts-node and TypeScript 5 or 6. Run `npm install -D ts-node typescript@5`, or drop --loader to use tsx.',
    );
  }
  startTsNode(projectDir, typescript);
  register(pathToFileURL(builtFile('runner/ts-node-hooks')), { data: { projectDir, typescript } });
}

/** `steps/cart.ts:12`, as far as the error tells. */
function whereItBroke(error: unknown, file: string): string {
  const text = `${messageOf(error)}\n${(error as Error)?.stack ?? ''}`;
  const afterName = text.split(path.basename(file)).slice(1);
  const line = afterName.map((rest) => /^(?:\?[^:]*)?[:(](\d+)/.exec(rest)?.[1]).find(Boolean);
  return line ? `${file}:${line}` : file;
}

async function load(file: string): Promise<void> {
  // Imported, a .cts file gets a cut-down `require` that cannot load ES modules such as ours.
  if (file.endsWith('.cts')) createRequire(file)(file);
  else await import(pathToFileURL(file).href);
}

/** Imports the project's support/ and steps/ files. */
export async function loadSteps(projectDir: string, loader: Loader): Promise<void> {
  const files = stepFiles(projectDir);
  if (loader === 'ts-node') registerTsNode(projectDir);
  else if (files.some((file) => !file.endsWith('.mjs'))) await useTsx();
  for (const file of files) {
    try {
      await load(path.join(projectDir, file));
    } catch (error) {
      const message = uncoloured(messageOf(error)).trim();
      const reason = isOtherCucumberError(error)
        ? 'it imports another copy of @cucumber/cucumber than the one that is running. Install cabinet-verify in this project, and run it from there.'
        : message.split('\nRequire stack:')[0];
      throw new UserError(`${whereItBroke(error, file)} could not be loaded: ${reason}`);
    }
  }
}
