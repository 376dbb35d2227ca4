import type { Function as FunctionNode, Identifier, Node, Program } from '@babel/types';
import { declaredBy } from './declarations.js';
import { boundNames, dottedName, isCall, isFunction, lastName, walk } from './syntax.js';

/** A variable, and all that the file shows of it. */
export interface Binding {
  /** What is assigned to it, in source order. */
  values: Node[];
  /** It holds a part of its values, as after `const { a } = b` or `for (const a of b)`. */
  isPart: boolean;
  parameter?: { of: FunctionNode; pattern: Node };
  imported?: { module: string; name: string };
  /** The names (`id`, `req.query.id`) that the code hands to a check. */
  checked: Set<string>;
}

const BLOCK = /^(Program|BlockStatement|For(In|Of)?Statement|SwitchStatement|CatchClause)$/;
const CHECK = /^(assert|validate|ensure|check|verify)/i;

/** Tells which variable a name means. */
export class Scopes {
  private readonly parents = new Map<Node, Node | undefined>();
  private readonly scopes = new Map<Node, Map<string, Binding>>();

  constructor(program: Program) {
    walk(program, (node, parent) => {
      this.parents.set(node, parent);
      this.declare(node);
    });
    for (const node of this.nodes) this.noteUse(node);
  }

  get nodes(): Iterable<Node> {
    return this.parents.keys();
  }

  parentOf(node: Node): Node | undefined {
    return this.parents.get(node);
  }

  bindingOf(name: Identifier): Binding | undefined {
    for (let node: Node | undefined = name; node; node = this.parentOf(node)) {
      const binding = this.scopes.get(node)?.get(name.name);
      if (binding) return binding;
    }
    return undefined;
  }

  /** Whether the code checks this value somewhere, as in `if (!allowed.includes(name))`. */
  isChecked(node: Node): boolean {
    return this.rootBinding(node)?.checked.has(dottedName(node)) ?? false;
  }

  private rootBinding(node: Node): Binding | undefined {
    if ('object' in node) return this.rootBinding(node.object);
    return node.type === 'Identifier' ? this.bindingOf(node) : undefined;
  }

  private bind(scope: Node, name: string, facts: Partial<Binding>): void {
    const names = this.scopes.get(scope) ?? new Map<string, Binding>();
    const values = [...(names.get(name)?.values ?? []), ...(facts.values ?? [])];
    this.scopes.set(
      scope,
      names.set(name, { isPart: false, checked: new Set(), ...names.get(name), ...facts, values }),
    );
  }

  private scopeAround(node: Node, hoisted = false): Node {
    const parent = this.parentOf(node);
    if (!parent) return node;
    let scope = parent;
    while (!isFunction(scope) && (hoisted ? scope.type !== 'Program' : !BLOCK.test(scope.type))) {
      scope = this.parentOf(scope) as Node;
    }
    return scope;
  }

  private declare(node: Node): void {
    if (node.type === 'VariableDeclaration') {
      const scope = this.scopeAround(node, node.kind === 'var');
      const parent = this.parentOf(node);
      const list =
        parent?.type === 'ForOfStatement' && parent.left === node ? parent.right : undefined;
      for (const { id, init } of node.declarations) {
        const value = init ?? list;
        const facts = {
          values: value ? [value] : [],
          isPart: id.type !== 'Identifier' || list !== undefined,
        };
        for (const name of boundNames(id)) this.bind(scope, name, facts);
      }
      for (const { name, origin } of declaredBy(node))
        if (origin) this.bind(scope, name, { imported: origin });
    } else if (node.type === 'ImportDeclaration' || node.type === 'FunctionDeclaration') {
      for (const { name, origin } of declaredBy(node))
        this.bind(this.scopeAround(node), name, { imported: origin });
    } else if (node.type === 'CatchClause') {
      for (const name of boundNames(node.param ?? null)) this.bind(node, name, {});
    }
    if (!isFunction(node)) return;
    for (const pattern of node.params) {
      for (const name of boundNames(pattern))
        this.bind(node, name, { parameter: { of: node, pattern } });
    }
  }

  private noteUse(node: Node): void {
    if (node.type === 'AssignmentExpression' && node.left.type === 'Identifier') {
      this.bindingOf(node.left)?.values.push(node.right);
    } else if (
      isCall(node) &&
      'object' in node.callee &&
      node.callee.object.type === 'Identifier'
    ) {
      if (lastName(node.callee) === 'push')
        this.bindingOf(node.callee.object)?.values.push(...node.arguments);
    }
    if (node.type === 'IfStatement' || node.type === 'ConditionalExpression')
      this.noteChecks(node.test);
    else if (isCall(node) && CHECK.test(lastName(node.callee))) this.noteChecks(node);
  }

  private noteChecks(test: Node): void {
    const note = (value: Node) => this.rootBinding(value)?.checked.add(dottedName(value));
    walk(test, (node) => {
      if (node.type === 'BinaryExpression' && node.operator === 'in') note(node.left);
      if (isCall(node)) node.arguments.forEach(note);
      if (isCall(node) && 'object' in node.callee && lastName(node.callee) === 'match')
        note(node.callee.object);
      return !isFunction(node);
    });
  }
}
