// Builds dist/. A package in devDependencies is bundled, and one in dependencies is loaded from
// node_modules.
import fs from 'node:fs';
import path from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { ADAPTER_ENTRIES, PLAYWRIGHT_ENTRY } from '../src/api/playwright/entry-points.js';
import { NODE_ENTRIES, PAGE_ENTRIES, REVIEW_PAGE_ENTRY } from '../src/system/entry-points.js';

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));

/** These are dependencies only because our type declarations mention them. */
const NEEDED_FOR_TYPES = ['picocolors', 'zod'];

/** Bundled CommonJS code calls `require`, which an ES module lacks. */
const DEFINE_REQUIRE = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);
`;

/** Puts `contents` in place of a library's file. The build fails if that file is gone. */
function replacing(filter: RegExp, contents: string): Plugin {
  return {
    name: `replace ${filter}`,
    setup(bundler) {
      let isReplaced = false;
      bundler.onLoad({ filter }, () => {
        isReplaced = true;
        return { contents };
      });
      bundler.onEnd(() => ({ errors: isReplaced ? [] : [{ text: `No file matches ${filter}.` }] }));
    },
  };
}

const MODELS = 'node_modules/jschardet/build/models/models.bin.js';

const WITHOUT_UNUSED_PARTS = [
  // jschardet also guesses each text's language, which would cost every command 80 ms.
  replacing(
    /jschardet.build.pipeline.language\.js$/,
    'export const fillLanguages = (_, all) => all;',
  ),
  // Its megabyte of models is needed only for a file that is neither UTF-8 nor UTF-16.
  replacing(
    /jschardet.build.models.models\.bin\.js$/,
    `import { createRequire } from 'node:module';
    export const readBytes = () => createRequire(import.meta.url)('../encoding-models.cjs').readBytes();`,
  ),
  // The tables for Chinese, Japanese and Korean encodings, which src/core/encoding.ts never picks.
  replacing(/iconv-lite.encodings.dbcs-data\.js$/, 'module.exports = {};'),
];

function bundle(entries: readonly string[], options: BuildOptions) {
  return build({
    entryPoints: entries.map((entry) => ({ in: `./src/${entry}`, out: entry })),
    outdir: 'dist',
    bundle: true,
    logLevel: 'warning',
    legalComments: 'none',
    ...options,
    write: false,
    metafile: true,
  });
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(
    fs.readFileSync(path.join(folder, 'package.json'), 'utf8'),
  );
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  const texts = files.map((file) => fs.readFileSync(path.join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

const results = await Promise.all([
  bundle([...NODE_ENTRIES, ...ADAPTER_ENTRIES], {
    platform: 'node',
    target: 'node20',
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    // The `main` of jsonc-parser finds its parts at run time, where a bundler cannot follow.
    mainFields: ['module', 'main'],
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
      (name) => !NEEDED_FOR_TYPES.includes(name),
    ),
    plugins: WITHOUT_UNUSED_PARTS,
  }),
  bundle([], {
    entryPoints: [{ in: MODELS, out: 'encoding-models' }],
    platform: 'node',
    outExtension: { '.js': '.cjs' },
  }),
  bundle([PLAYWRIGHT_ENTRY], { platform: 'node', target: 'node20', format: 'esm' }),
  bundle([PLAYWRIGHT_ENTRY], {
    ...{ platform: 'node', target: 'node20', outExtension: { '.js': '.cjs' } },
    define: { 'import.meta.url': '__filename' },
  }),
  bundle(PAGE_ENTRIES, { format: 'iife', globalName: 'kit', minify: true }),
  bundle([REVIEW_PAGE_ENTRY], {
    format: 'esm',
    minify: true,
    jsx: 'automatic',
    jsxImportSource: 'preact',
  }),
]);

// A chunk's name is a hash of its content, so those of earlier builds would pile up.
fs.rmSync('dist/chunks', { recursive: true, force: true });
for (const { path: file, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text.includes('var __require =') ? DEFINE_REQUIRE + text : text);
}

// TypeScript lets a CommonJS file import only types that are marked as CommonJS.
const types = `dist/${PLAYWRIGHT_ENTRY}.d.ts`;
if (fs.existsSync(types)) fs.copyFileSync(types, types.replace(/ts$/, 'cts'));

const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
const notices = [...new Set(packages)].sort().map(noticeOf);
fs.writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  `${['The files in this folder include the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
);
