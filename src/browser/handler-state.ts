// A shared sign-in carries only the browser's state. A handler that leaves something elsewhere must
// run for every scenario.
import type { Node } from '@babel/types';

const BROWSER_FIELDS = new Set(['page', 'context']);

function nodesIn(value: unknown): Node[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...('type' in value ? [value as Node] : []), ...Object.values(value).flatMap(nodesIn)];
}

/** `a`, for `a.b[c]`. */
function rootOf(target: Node): Node {
  return target.type === 'MemberExpression' ? rootOf(target.object) : target;
}

/** Whether a function's own source assigns to a variable of its module, or to a part of one. */
export async function assignsOutside(source: string): Promise<boolean> {
  if (!/[^=!<>]=[^=>]/.test(source)) return false;
  const { parseExpression } = (await import('@babel/parser')).default;
  let nodes: Node[];
  try {
    nodes = nodesIn(parseExpression(source, { sourceType: 'module' }));
  } catch {
    return true;
  }
  const namesIn = (targets: Node[]) =>
    nodesIn(targets).flatMap((node) => (node.type === 'Identifier' ? node.name : []));
  const declared = namesIn(
    nodes.flatMap((node) =>
      node.type === 'VariableDeclarator'
        ? node.id
        : 'params' in node
          ? (node.params as Node[])
          : [],
    ),
  );
  const assigned = namesIn(
    nodes.flatMap((node) =>
      node.type === 'AssignmentExpression' && node.operator === '=' ? rootOf(node.left) : [],
    ),
  );
  // These are the page's, in a function that the handler hands to `page.evaluate`.
  const inPage = ['window', 'document', 'location', 'localStorage', 'sessionStorage'];
  return assigned.some((name) => !declared.includes(name) && !inPage.includes(name));
}

/**
 * Call it before the handler. What it gives tells afterwards whether the handler left something on
 * the world or in its module.
 */
export function watchHandler(world: object, handler: object): () => Promise<boolean> {
  const before = new Map(Object.entries(world));
  const isChanged = ([key, value]: [string, unknown]) =>
    !BROWSER_FIELDS.has(key) && !Object.is(before.get(key), value);
  return async () => Object.entries(world).some(isChanged) || assignsOutside(String(handler));
}
