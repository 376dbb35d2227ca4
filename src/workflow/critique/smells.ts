import type { Node } from '@babel/types';
import type { Source } from '../scan/source.js';
import { dottedName, endLineOf, isFunction, keyName, lineOf, walk } from '../scan/syntax.js';

const MOST_LINES = 50;
const MOST_NESTING = 3;
const NESTS = /^(If|For|ForIn|ForOf|While|DoWhile|Switch|Try)Statement$/;
const WEB_ADDRESS = /\b(?:https?|wss?):\/\/(?:[^\s/@'"`]*@)?([\w.-]+(?::\d+)?)/;
/** These name an XML or JSON vocabulary, and are never fetched. */
const NAMESPACE_HOST = /^(www\.w3\.org|json-schema\.org|schema\.org)$/;

/**
 * Something that a program noticed, for the question of its category. It covers `line` to
 * `endLine`.
 */
interface Smell {
  category: string;
  line: number;
  endLine: number;
  message: string;
}

function nameOf(fn: Node, parent: Node | undefined): string {
  const key = 'key' in fn ? fn.key : parent && 'key' in parent ? parent.key : undefined;
  const id = ('id' in fn && fn.id) || (parent?.type === 'VariableDeclarator' && parent.id);
  const name = id ? dottedName(id) : key && keyName(key);
  return name ? `The function ${name}` : 'A function';
}

function hardCodedHost(node: Node, parent: Node | undefined): string | undefined {
  if (parent && /^(Import|Export)/.test(parent.type) && 'source' in parent) return undefined;
  const text =
    node.type === 'StringLiteral'
      ? node.value
      : node.type === 'TemplateElement'
        ? node.value.raw
        : '';
  const host = WEB_ADDRESS.exec(text)?.[1];
  return host && !NAMESPACE_HOST.test(host) ? host : undefined;
}

/** Long functions, deep nesting, empty catch blocks and hard-coded URLs. */
export function findSmells({ program }: Source): Smell[] {
  const smells: Smell[] = [];
  const depths = new Map<Node | undefined, number>();
  walk(program, (node, parent) => {
    const [line, endLine] = [lineOf(node), endLineOf(node)];
    const note = (category: string, message: string) =>
      smells.push({ category, line, endLine, message });
    const isElseIf =
      node.type === 'IfStatement' && parent?.type === 'IfStatement' && parent.alternate === node;
    const nests = NESTS.test(node.type) && !isElseIf;
    const depth = isFunction(node) ? 0 : (depths.get(parent) ?? 0) + Number(nests);
    depths.set(node, depth);

    if (nests && depth === MOST_NESTING + 1)
      note('code_smells', `Nesting goes deeper than ${MOST_NESTING} levels.`);
    if (isFunction(node) && endLine - line + 1 > MOST_LINES)
      note(
        'code_smells',
        `${nameOf(node, parent)} has ${endLine - line + 1} lines, which is over ${MOST_LINES}.`,
      );
    if (node.type === 'CatchClause' && node.body.body.length === 0)
      note(
        'error_handling',
        `An empty catch block${node.body.innerComments?.length ? ', with only a comment,' : ''} hides the error.`,
      );
    const host = hardCodedHost(node, parent);
    if (host) note('configuration', `A hard-coded URL, at ${host}.`);
  });
  return smells;
}
