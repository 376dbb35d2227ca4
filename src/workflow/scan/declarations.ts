import type { Node, Program } from '@babel/types';
import { boundNames, isFunction, keyName, requiredModule, unwrap } from './syntax.js';

/**
 * `const` is a value that is certainly no function or class. `unknown` may be anything: the result
 * of a call, or a name from another module.
 */
export type ExportKind = 'function' | 'class' | 'const' | 'type' | 'unknown';

/** A name at the top level of a file. */
export interface Declaration {
  name: string;
  /** What it is or holds. */
  value: Node | undefined;
  /** The statement that declares it, which carries its comments. */
  statement: Node;
  /** Where an imported name comes from, and its name there. */
  origin?: { module: string; name: string };
}

/** The property that a variable is taken from: `exec` in `const { exec: run } = ...`. */
function keyOf(pattern: Node, name: string): string {
  const properties = pattern.type === 'ObjectPattern' ? pattern.properties : [];
  const found = properties.find(
    (part) => part.type === 'ObjectProperty' && boundNames(part.value).includes(name),
  );
  return (found?.type === 'ObjectProperty' && keyName(found.key, found.computed)) || name;
}

export function declaredBy(statement: Node): Declaration[] {
  const exported =
    statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
  const node = exported ? statement.declaration : statement;
  if (node?.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id, init }) => {
      const module = requiredModule(init);
      const whole = id.type === 'Identifier';
      return boundNames(id).map((name) => ({
        name,
        value: whole && init ? init : undefined,
        statement,
        origin: module ? { module, name: whole ? 'default' : keyOf(id, name) } : undefined,
      }));
    });
  }
  if (node?.type === 'ImportDeclaration') {
    return node.specifiers.map((specifier) => {
      const whole = specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*';
      const name = specifier.type === 'ImportSpecifier' ? moduleName(specifier.imported) : whole;
      return {
        name: specifier.local.name,
        value: undefined,
        statement,
        origin: { module: node.source.value, name },
      };
    });
  }
  return node && 'id' in node && node.id?.type === 'Identifier'
    ? [{ name: node.id.name, value: node, statement }]
    : [];
}

export function moduleName(node: Node): string {
  return node.type === 'StringLiteral' ? node.value : node.type === 'Identifier' ? node.name : '';
}

/**
 * Of a name that is declared twice, the first overload counts, and a value counts before a type.
 */
export function declarationsOf(program: Program): Map<string, Declaration> {
  const found = new Map<string, Declaration>();
  for (const declaration of program.body.flatMap(declaredBy)) {
    const earlier = found.get(declaration.name);
    if (!earlier || kindOf(earlier.value) === 'type') found.set(declaration.name, declaration);
  }
  return found;
}

export function kindOf(node: Node | undefined): ExportKind {
  const value = node && unwrap(node);
  if (!value) return 'unknown';
  if (isFunction(value) || value.type === 'TSDeclareFunction') return 'function';
  if (value.type.startsWith('Class')) return 'class';
  if (/Interface|TypeAlias/.test(value.type)) return 'type';
  return /Literal$|^(Object|Array|Binary|Unary|New)Expression$|^TS(Enum|Module)Declaration$/.test(
    value.type,
  )
    ? 'const'
    : 'unknown';
}
