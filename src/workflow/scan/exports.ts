import path from 'node:path';
import type { Node } from '@babel/types';
import { statIfPresent } from '../../system/files.js';
import { readUserText } from '../../system/user-text.js';
import {
  type Declaration,
  declarationsOf,
  declaredBy,
  type ExportKind,
  kindOf,
  moduleName,
} from './declarations.js';
import { isSingleFileComponent, isSourceFile } from './file-kinds.js';
import { parseSource, type Source, scriptBlocks } from './source.js';
import {
  dottedName,
  isCall,
  keyName,
  lastName,
  lineOf,
  requiredModule,
  stringValue,
  unwrap,
} from './syntax.js';

export interface Export {
  /**
   * `default` for the default export or a whole `module.exports`; `*` for everything of another
   * module.
   */
  name: string;
  /** Its name inside the file, such as `login` in `export default function login`. */
  localName?: string;
  kind: ExportKind;
  line: number;
  /** Whether a doc comment stands above it. */
  documented: boolean;
  /** Set when it comes from another module. */
  origin?: Declaration['origin'];
}

/** An export as its statement gives it, before a name in `value` is looked up. */
type Mention = Pick<Export, 'name' | 'origin'> & { at: Node; value?: Node };

function moduleExports(statement: Node): Mention[] {
  switch (statement.type) {
    case 'ExportAllDeclaration':
      return [{ name: '*', at: statement, origin: { module: statement.source.value, name: '*' } }];
    case 'ExportDefaultDeclaration':
      return [{ name: 'default', at: statement, value: statement.declaration }];
    case 'TSExportAssignment':
      return wholeModule(statement, statement.expression);
    case 'ExportNamedDeclaration':
      if (statement.declaration)
        return declaredBy(statement).map(({ name, value }) => ({ name, value, at: statement }));
      return statement.specifiers.map((at) => {
        const name = moduleName(at.exported);
        const local = at.type === 'ExportSpecifier' ? at.local : undefined;
        if (!statement.source) return { name, at, value: local };
        return {
          name,
          at,
          origin: { module: statement.source.value, name: local ? moduleName(local) : '*' },
        };
      });
    case 'ExpressionStatement':
      return commonJsExports(statement, statement.expression);
    default:
      return [];
  }
}

const EXPORTS_OBJECT = /^(module\.)?exports$/;

function commonJsExports(at: Node, expression: Node): Mention[] {
  if (isCall(expression)) {
    const [first, second] = expression.arguments;
    const callee = dottedName(expression.callee);
    if (lastName(expression.callee) === '__exportStar' && first) return members(at, first);
    if (!first || !second || !EXPORTS_OBJECT.test(dottedName(first))) return [];
    if (callee === 'Object.assign') return members(at, second);
    const name = callee === 'Object.defineProperty' ? stringValue(second) : undefined;
    return name && name !== '__esModule' ? [{ name, at }] : [];
  }
  if (expression.type !== 'AssignmentExpression') return [];
  let value: Node = expression.right;
  while (value.type === 'AssignmentExpression') value = value.right;
  const chained = commonJsExports(at, expression.right);
  const target = dottedName(expression.left);
  if (target === 'module.exports') return [...wholeModule(at, value), ...chained];
  const name = /^(?:module\.)?exports\.([^.?]+)$/.exec(target)?.[1];
  // Compilers first announce every name with `void 0`.
  const announced = value.type === 'UnaryExpression' && value.operator === 'void';
  return name && name !== '__esModule' && !announced ? [{ name, at, value }, ...chained] : chained;
}

function wholeModule(at: Node, value: Node): Mention[] {
  return unwrap(value).type === 'ObjectExpression' || requiredModule(value)
    ? members(at, value)
    : [{ name: 'default', at, value }];
}

function members(at: Node, object: Node): Mention[] {
  const module = requiredModule(object);
  if (module) return [{ name: '*', at, origin: { module, name: '*' } }];
  const literal = unwrap(object);
  if (literal.type !== 'ObjectExpression') return [];
  return literal.properties.flatMap((property) => {
    if (property.type === 'SpreadElement') return members(property, property.argument);
    const name = keyName(property.key, property.computed);
    return name
      ? [
          {
            name,
            at: property,
            value: property.type === 'ObjectMethod' ? property : property.value,
          },
        ]
      : [];
  });
}

function hasDocComment(node: Node | undefined): boolean {
  return (
    node?.leadingComments?.some(
      ({ type, value }) => type === 'CommentBlock' && value.startsWith('*'),
    ) ?? false
  );
}

function describe(
  { name, at, value, origin }: Mention,
  declared: Map<string, Declaration>,
): Export {
  const inner = value && unwrap(value);
  let declaration: Declaration | undefined;
  let held = inner;
  // Follows `const a = b`, and gives up on a circle.
  for (let hops = 0; held?.type === 'Identifier' && hops < 10; hops++) {
    declaration = declared.get(held.name);
    held = declaration?.value && unwrap(declaration.value);
  }
  const named = inner && 'id' in inner ? inner.id : inner;
  const module = requiredModule(inner);
  return {
    name,
    localName: named?.type === 'Identifier' ? named.name : undefined,
    kind: kindOf(held),
    line: lineOf(at),
    documented: hasDocComment(at) || hasDocComment(declaration?.statement),
    origin: origin ?? declaration?.origin ?? (module ? { module, name: 'default' } : undefined),
  };
}

/** In Svelte only a module script exports: `export let` in the other declares a property. */
function exportingStatements({ file, text, program }: Source): Node[] {
  if (!/\.svelte$/i.test(file)) return program.body;
  const modules = scriptBlocks(text).filter(({ attributes }) => /\bmodule\b/.test(attributes));
  return program.body.filter((node) =>
    modules.some(({ start, end }) => start <= (node.start ?? 0) && (node.start ?? 0) < end),
  );
}

/** What the file itself says that it exports, in ES module or CommonJS form. */
export function exportsOf(source: Source): Export[] {
  const declared = declarationsOf(source.program);
  const found = new Map<string, Export>();
  for (const mention of exportingStatements(source).flatMap(moduleExports)) {
    const key = mention.name === '*' ? `* ${mention.origin?.module}` : mention.name;
    if (!found.has(key) || found.get(key)?.kind === 'type')
      found.set(key, describe(mention, declared));
  }
  if (isSingleFileComponent(source.file) && !found.has('default')) {
    found.set('default', { name: 'default', kind: 'unknown', line: 1, documented: false });
  }
  return [...found.values()];
}

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];

function resolveModule(from: string, module: string): string | undefined {
  if (!module.startsWith('.')) return undefined;
  const base = path.resolve(path.dirname(from), module);
  const stems = [base.replace(/\.[cm]?jsx?$/, ''), path.join(base, 'index')];
  const candidates = [
    base,
    ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension)),
  ];
  return candidates.find((file) => isSourceFile(file) && statIfPresent(file)?.isFile());
}

/**
 * Like `exportsOf`, with re-exports from relative modules looked up on disk, where `source.file` is
 * relative to `root`. A `*` or an `origin` that is left could not be followed.
 */
export function resolvedExportsOf(source: Source, root: string): Export[] {
  const known = new Map<string, Export[] | undefined>();
  const read = (file: string) => {
    if (!known.has(file)) {
      known.set(file, []);
      const parsed = parseSource(file, readUserText(file));
      known.set(file, parsed.problem ? undefined : resolve(parsed, file));
    }
    return known.get(file);
  };
  const resolve = (parsed: Source, file: string): Export[] =>
    exportsOf(parsed).flatMap((entry) => {
      const target = entry.origin && resolveModule(file, entry.origin.module);
      const theirs = target ? read(target) : undefined;
      if (!theirs) return entry;
      if (entry.name === '*') {
        return theirs
          .filter(({ name }) => name !== 'default')
          .map((found) => ({ ...found, line: entry.line }));
      }
      const found = theirs.find(({ name }) => name === entry.origin?.name);
      return found ? { ...found, name: entry.name, line: entry.line } : entry;
    });
  return resolve(source, path.resolve(root, source.file));
}
