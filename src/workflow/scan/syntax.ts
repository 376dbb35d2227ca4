import type {
  CallExpression,
  Function as FunctionNode,
  Node,
  OptionalCallExpression,
} from '@babel/types';

export type Call = CallExpression | OptionalCallExpression;

function childrenOf(node: Node): Node[] {
  return Object.entries(node).flatMap(([key, value]) => {
    if (key.endsWith('Comments') || value === null || typeof value !== 'object') return [];
    return [value].flat().filter((child) => typeof child?.type === 'string');
  });
}

/**
 * Visits `root` and all below it in source order; a visitor that returns false skips the node's
 * children. It does not recurse, because generated code nests deeper than the stack goes.
 */
export function walk(root: Node, visit: (node: Node, parent: Node | undefined) => unknown): void {
  const stack: [Node, Node | undefined][] = [[root, undefined]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, parent] = next;
    if (visit(node, parent) === false) continue;
    for (const child of childrenOf(node).reverse()) stack.push([child, node]);
  }
}

export function lineOf(node: Node): number {
  return node.loc?.start.line ?? 1;
}

export function endLineOf(node: Node): number {
  return node.loc?.end.line ?? 1;
}

/** The expression inside any casts and non-null marks. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'TypeCastExpression':
      return unwrap(node.expression);
    default:
      return node;
  }
}

export function isFunction(node: Node): node is FunctionNode {
  return /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/.test(
    node.type,
  );
}

export function isCall(node: Node): node is Call {
  return node.type === 'CallExpression' || node.type === 'OptionalCallExpression';
}

/** The value of a string that is written out in full. */
export function stringValue(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node);
  if (inner?.type === 'StringLiteral') return inner.value;
  return inner?.type === 'TemplateLiteral' && inner.expressions.length === 0
    ? inner.quasis[0]?.value.cooked
    : undefined;
}

/** The name that a key spells: `a` in `x.a`, `x['a']` and `{ a: 1 }`, but not in `x[a]`. */
export function keyName(key: Node, computed?: boolean): string | undefined {
  if (key.type === 'PrivateName') return key.id.name;
  return key.type === 'Identifier' && !computed ? key.name : stringValue(key);
}

/** A chain of names with dots, such as `module.exports.run`. A part that is not a name is `?`. */
export function dottedName(node: Node): string {
  const inner = unwrap(node);
  if (inner.type === 'Identifier') return inner.name;
  if (inner.type === 'ThisExpression') return 'this';
  if (inner.type === 'MemberExpression' || inner.type === 'OptionalMemberExpression') {
    return `${dottedName(inner.object)}.${keyName(inner.property, inner.computed) ?? '?'}`;
  }
  // Compilers call an imported function as `(0, module.name)()`.
  const last = inner.type === 'SequenceExpression' ? inner.expressions.at(-1) : undefined;
  return last ? dottedName(last) : '?';
}

export function lastName(node: Node): string {
  return dottedName(node).replace(/^.*\./, '');
}

/** The variables that a parameter or the left side of a declaration binds. */
export function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) =>
        boundNames(part.type === 'RestElement' ? part : part.value),
      );
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(pattern.left);
    case 'RestElement':
      return boundNames(pattern.argument);
    case 'TSParameterProperty':
      return boundNames(pattern.parameter);
    default:
      return [];
  }
}

/** The module that `require('x')` or `await import('x')` loads. */
export function requiredModule(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node.type === 'AwaitExpression' ? node.argument : node);
  if (inner?.type !== 'CallExpression') return undefined;
  const loads = inner.callee.type === 'Import' || dottedName(inner.callee) === 'require';
  return loads ? stringValue(inner.arguments[0]) : undefined;
}
