// What programs and scripts may rely on. A line that leaves these snapshots is a break; `vitest -u`
// records an addition.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';

const manifest = JSON.parse(fs.readFileSync(path.join(REPO, 'package.json'), 'utf8'));

/**
 * The exports of a declaration file, and every type of ours that they mention, without comments.
 */
function declarationsOf(file) {
  const program = ts.createProgram([file], {
    module: ts.ModuleKind.NodeNext,
    types: [],
    noLib: true,
  });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const resolved = (symbol) =>
    symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isOurs = (node) => !node.getSourceFile().fileName.includes('/node_modules/');
  const printed = new Map();
  const print = (symbol) => {
    for (const node of symbol?.declarations?.filter(isOurs) ?? []) {
      if (printed.has(node) || ts.isTypeParameterDeclaration(node)) continue;
      printed.set(node, printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));
      const follow = (child) => {
        if (ts.isTypeReferenceNode(child))
          print(resolved(checker.getSymbolAtLocation(child.typeName)));
        child.forEachChild(follow);
      };
      node.forEachChild(follow);
    }
  };
  // What is passed on from another package changes with that package.
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
    .filter((symbol) => symbol.declarations?.some(isOurs));
  for (const symbol of exported) print(resolved(symbol));
  const withoutPrivates = [...printed.values()].map((text) =>
    text.replace(/^ +private .*\n/gm, ''),
  );
  return `Exports: ${exported
    .map(({ name }) => name)
    .sort()
    .join(', ')}\n\n${withoutPrivates.sort().join('\n')}\n`;
}

test('the public API is as it was', async () => {
  const entries = Object.entries(manifest.exports).map(
    ([name, { import: asModule, types = asModule?.types }]) =>
      `# ${name}\n${types ? declarationsOf(path.join(REPO, types)) : ''}`,
  );
  await expect(
    `Bins: ${Object.keys(manifest.bin).join(', ')}\n\n${entries.join('\n')}`,
  ).toMatchFileSnapshot('api.txt');
});

test('the commands and their flags are as they were', async () => {
  const project = await projectWith({}, { app: false });
  const helpOf = async (words) => {
    const { stdout, exitCode } = await project.call([...words, '--help']);
    expect(exitCode).toBe(0);
    const listed =
      stdout
        .split(/^Options:\n(?:.+\n)+/m)[1]
        ?.match(/^\S.*:\n(?: {2}.*\n)+/gm)
        ?.join('') ?? '';
    let text = `${stdout}\n`;
    for (const [, name] of listed.matchAll(/^ {2}(?!help |cabinet-verify )([a-z-]+)/gm))
      text += await helpOf([...words, name]);
    return text;
  };
  await expect(await helpOf([])).toMatchFileSnapshot('help.txt');
});

test('help reaches a subcommand, and names a mistyped one', async () => {
  const project = await projectWith({}, { app: false });
  expect((await project.call(['help', 'report', 'html'])).stdout).toContain('--output');
  expect((await project.call(['help', 'rnu'])).stderr).toContain('Did you mean run?');
});
