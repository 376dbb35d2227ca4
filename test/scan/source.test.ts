import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { componentsOf } from '../../src/workflow/scan/components.js';
import { exportsOf, resolvedExportsOf } from '../../src/workflow/scan/exports.js';
import { parseSource } from '../../src/workflow/scan/source.js';
import { scratchDir } from '../support/project.js';

const kinds = (exports) => exports.map(({ name, kind }) => `${name} ${kind}`);
const exported = (file, text) => kinds(exportsOf(parseSource(file, text)));
const components = (file, text) => componentsOf(parseSource(file, text)).map(({ name }) => name);

test('ES module exports have their kinds, and comments and strings export nothing', () => {
  const text = `
    // export function ghost() {}
    const text = 'export function phantom() {}';
    export function login(a: string): void;
    export function login(a: unknown) {}
    export const logout = (async () => {}) satisfies Handler, LIMIT = 3, slow = debounce(login);
    export const { a, b: [c] } = parts;
    export class Cart {}
    export interface Item {}
    const hidden = <T>(value: T) => <string>value;
    export { hidden as shown };
    export default function main() {}`;
  expect(exported('a.ts', text)).toEqual([
    ...[
      'login function',
      'logout function',
      'LIMIT const',
      'slow unknown',
      'a unknown',
      'c unknown',
    ],
    ...['Cart class', 'Item type', 'shown function', 'default function'],
  ]);
  expect(exportsOf(parseSource('a.ts', text)).at(-1)).toMatchObject({
    localName: 'main',
    line: 12,
  });
});

test.each([
  [
    'function a() {}\nmodule.exports = { a, b() {}, c: 1 };',
    ['a function', 'b function', 'c const'],
  ],
  [
    'exports.a = void 0;\nexports.a = () => {};\nmodule.exports.B = class {};',
    ['a function', 'B class'],
  ],
  ['module.exports = function run() {};', ['default function']],
  ['Object.assign(exports, { a() {} });\nother.exports.b = 1;', ['a function']],
])('CommonJS: %s', (text, expected) => {
  expect(exported('a.js', text)).toEqual(expected);
});

test('re-exports are followed through relative modules, and through a circle', () => {
  const root = scratchDir();
  fs.writeFileSync(
    path.join(root, 'a.ts'),
    "export function a() {}\nexport default class {}\nexport * from './b';",
  );
  fs.writeFileSync(path.join(root, 'b.ts'), "export const b = 1;\nexport * from './a';");
  const index =
    "export * from './a.js';\nexport { default as A } from './a';\nexport * from 'elsewhere';";
  const found = resolvedExportsOf(parseSource('index.ts', index), root);
  expect(kinds(found)).toEqual(['a function', 'b const', 'A class', '* unknown']);
});

test('scripts of Vue and Svelte files keep their lines, and a Svelte property is no export', () => {
  const vue = `<template><p>it's</p></template>\n<!-- <script>export const no = 1</script> -->\n<script lang="ts" generic="T extends A<B>">\nexport const yes: number = 1</script>`;
  expect(exportsOf(parseSource('a.vue', vue))).toMatchObject([
    { name: 'yes', line: 4 },
    { name: 'default' },
  ]);
  const svelte =
    '<script context="module">export function load() {}</script>\n<script>export let title;</script>';
  expect(exported('a.svelte', svelte)).toEqual(['load function', 'default unknown']);
});

test('components are told from other capitalised names', () => {
  const text = `
    export function Cart() { return <ul />; }
    export function Parser() { return 1; }
    export const Row = memo(() => <li />), Box = styled.div\`color: red\`, ICON_SET = () => <i />;
    const Context = createContext(null), renderRow = () => <li />;
    class Old extends React.Component {}
    export default () => <main />;`;
  expect(components('shop/index.tsx', text)).toEqual(['Cart', 'Row', 'Box', 'Old', 'Shop']);
  expect(components('user-card.vue', '<template />')).toEqual(['UserCard']);
  expect(
    componentsOf(parseSource('x.jsx', 'const Cart = () => <b />;\nexport default memo(Cart);')),
  ).toEqual([{ name: 'Cart', line: 1, exported: true }]);
});

test('a file that cannot be parsed says where, and no text makes the parser throw', () => {
  expect(parseSource('a.ts', '\nexport function (').problem).toMatch(/^a\.ts:2: /);
  const piece = fc.constantFrom(
    'export ',
    'default ',
    'a',
    '=',
    '{',
    '}',
    '<script>',
    '</script>',
    '\n',
    '(',
    ')',
    '`',
  );
  const file = fc.constantFrom('a.ts', 'a.jsx', 'a.vue', 'a.svelte');
  const lineInFile = (name, pieces) => {
    const source = parseSource(name, pieces.join(''));
    return [...exportsOf(source), ...componentsOf(source)].every(
      ({ line }) => line <= source.text.split('\n').length,
    );
  };
  fc.assert(fc.property(file, fc.array(piece), lineInFile), { seed: 7, numRuns: 300 });
});
