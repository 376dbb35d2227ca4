import path from 'node:path';
import type { Node } from '@babel/types';
import { declarationsOf } from './declarations.js';
import { exportsOf } from './exports.js';
import { isSingleFileComponent } from './file-kinds.js';
import type { Source } from './source.js';
import { dottedName, isCall, isFunction, lastName, lineOf, unwrap, walk } from './syntax.js';

export interface Component {
  name: string;
  line: number;
  exported: boolean;
}

const BASE_CLASS = /^(Component|PureComponent|HTMLElement|LitElement|Vue)$/;
const FACTORY =
  /^(forwardRef|memo|lazy|defineComponent|defineAsyncComponent|createReactClass|component\$)$/;
const ELEMENT_CALL = /^((P?[Rr]eact\.)?createElement|h|_?jsxs?)$/;

function makesElements(root: Node): boolean {
  let found = false;
  walk(root, (node) => {
    found ||=
      node.type.startsWith('JSX') || (isCall(node) && ELEMENT_CALL.test(dottedName(node.callee)));
    return !found;
  });
  return found;
}

function isStyled(node: Node): boolean {
  if (node.type === 'TaggedTemplateExpression') return isStyled(node.tag);
  if (isCall(node)) return isStyled(node.callee);
  return node.type === 'MemberExpression' ? isStyled(node.object) : dottedName(node) === 'styled';
}

function isComponent(node: Node): boolean {
  const value = unwrap(node);
  if (isFunction(value)) return makesElements(value);
  if (value.type === 'ClassDeclaration' || value.type === 'ClassExpression') {
    const decorated = value.decorators?.some(
      ({ expression }) => isCall(expression) && lastName(expression.callee) === 'Component',
    );
    return decorated || (value.superClass ? BASE_CLASS.test(lastName(value.superClass)) : false);
  }
  if (isCall(value) && (FACTORY.test(lastName(value.callee)) || value.arguments.some(isComponent)))
    return true;
  return isStyled(value);
}

/** `user-card.vue` and `UserCard/index.tsx` both give `UserCard`. */
function nameFromPath(file: string): string {
  const stem = path.basename(file).replace(/\..*$/, '');
  const name =
    /^(index|\+?page)$/.test(stem) && path.dirname(file) !== '.'
      ? path.basename(path.dirname(file))
      : stem;
  return name
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
}

/**
 * The UI components that a file defines at its top level. A Vue or Svelte file is one, named after
 * the file.
 */
export function componentsOf(source: Source): Component[] {
  if (isSingleFileComponent(source.file))
    return [{ name: nameFromPath(source.file), line: 1, exported: true }];
  const exported = new Set(exportsOf(source).flatMap(({ name, localName }) => [name, localName]));
  const byDefault = source.program.body.find(
    (statement) => statement.type === 'ExportDefaultDeclaration',
  );
  // As in `export default connect(state)(Cart)`.
  if (byDefault && isCall(byDefault.declaration)) {
    for (const wrapped of byDefault.declaration.arguments) exported.add(dottedName(wrapped));
  }
  const named = [...declarationsOf(source.program).values()]
    .filter(
      ({ name, value }) => /^\p{Lu}(?![\p{Lu}\d]*_)/u.test(name) && value && isComponent(value),
    )
    .map(({ name, statement }) => ({
      name,
      line: lineOf(statement),
      exported: exported.has(name),
    }));
  if (!byDefault) return named;
  const { declaration } = byDefault;
  const hasName = 'id' in declaration && declaration.id;
  const wrapsNamed =
    isCall(declaration) &&
    named.some(({ name }) => declaration.arguments.map(dottedName).includes(name));
  if (hasName || wrapsNamed || !isComponent(declaration)) return named;
  return [...named, { name: nameFromPath(source.file), line: lineOf(byDefault), exported: true }];
}
