import type { Identifier, Node } from '@babel/types';
import { exportsOf } from './exports.js';
import type { Binding, Scopes } from './scopes.js';
import type { Source } from './source.js';
import { type Call, dottedName, isCall, lastName, unwrap } from './syntax.js';

/**
 * Where a value comes from, from the most trusted to the least. `public` is a parameter of an
 * exported function.
 */
const ORIGINS = ['safe', 'unknown', 'parameter', 'public', 'request'] as const;
export type Origin = (typeof ORIGINS)[number];

/** A part of a string: text that the source spells out, or a value. */
export type Piece = { text: string; origin?: undefined } | { text?: undefined; origin: Origin };

const FROM_CLIENT =
  'query|body|params|headers|cookies|url|originalUrl|path|nextUrl|json|text|formData|param|header';
const REQUEST = new RegExp(
  [
    `^((ctx|c|this)\\.)?(req|request)\\.(${FROM_CLIENT})$`,
    '^ctx\\.(query|params|headers)$',
    '^event\\.(queryStringParameters|pathParameters)$',
    '^((window|document)\\.)?location\\.(hash|search|href)$',
    '^document\\.(URL|referrer|cookie)$',
  ].join('|'),
);
const MAKES_SAFE =
  /escape|saniti[sz]e|quote|purify|^encode|^(esc|Number|BigInt|Boolean|parseInt|parseFloat|toFixed)$/i;
const NUMERIC_NAME =
  /^(pid|port|length|size|count|index|width|height)$|[a-z](Pid|Port|Count|Index)$/;
const KEEPS_TEXT =
  /^(trim(Start|End)?|to(Lower|Upper)Case|toString|slice|substr(ing)?|split|join|concat|get|at|pop)$/;
const PASSES_ON =
  /^(String|decodeURI(Component)?|URL|URLSearchParams|JSON\.parse|path\.(join|resolve))$/;
const PLAIN_TYPE = /^TS(Number|Boolean|BigInt)Keyword$|^TSLiteralType$/;
const MOST_STEPS = 500;

export function worstOf(pieces: readonly Piece[]): Origin {
  return ORIGINS.findLast((origin) => pieces.some((piece) => piece.origin === origin)) ?? 'safe';
}

/** A type whose values cannot hold arbitrary text. */
function isPlainType(type: Node): boolean {
  if (type.type === 'TSTypeAnnotation') return isPlainType(type.typeAnnotation);
  return type.type === 'TSUnionType' ? type.types.every(isPlainType) : PLAIN_TYPE.test(type.type);
}

/** Follows a value back through the variables of one file. It does not follow calls. */
export class Flow {
  private readonly exportedNames: Set<string | undefined>;
  private readonly following = new Set<Binding>();
  private steps = 0;

  constructor(
    source: Source,
    private readonly scopes: Scopes,
  ) {
    this.exportedNames = new Set(
      exportsOf(source).flatMap(({ name, localName }) => [name, localName]),
    );
  }

  piecesOf(node: Node): Piece[] {
    this.steps = 0;
    return this.read(node);
  }

  private read(expression: Node | null | undefined): Piece[] {
    if (!expression) return [];
    if (this.steps++ > MOST_STEPS) return [{ origin: 'unknown' }];
    const node = unwrap(expression);
    if (this.scopes.isChecked(node)) return this.doubted(this.readUnchecked(node));
    return this.readUnchecked(node);
  }

  private readUnchecked(node: Node): Piece[] {
    switch (node.type) {
      case 'StringLiteral':
        return [{ text: node.value }];
      case 'TemplateLiteral':
        return node.quasis.flatMap((quasi, at) => [
          { text: quasi.value.raw },
          ...this.read(node.expressions[at]),
        ]);
      case 'BinaryExpression':
        return node.operator === '+' ? this.readAll([node.left, node.right]) : [{ origin: 'safe' }];
      case 'LogicalExpression':
        return this.readAll(node.operator === '&&' ? [node.right] : [node.left, node.right]);
      case 'ConditionalExpression':
        return this.readAll([node.consequent, node.alternate]);
      case 'ArrayExpression':
        return node.elements.flatMap((element) => [...this.read(element), { text: ' ' }]);
      case 'ObjectExpression': {
        const values = node.properties.map((property) =>
          'value' in property ? property.value : property,
        );
        return this.doubted([{ origin: worstOf(this.readAll(values)) }]);
      }
      case 'AwaitExpression':
      case 'SpreadElement':
        return this.read(node.argument);
      case 'Identifier':
        return this.readVariable(node);
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return [{ origin: this.memberOrigin(node, node.object) }];
      case 'NewExpression':
        return PASSES_ON.test(dottedName(node.callee))
          ? this.read(node.arguments[0])
          : [{ origin: 'unknown' }];
      default:
        if (isCall(node)) return this.readCall(node);
        return [
          { origin: /Literal$|^(Unary|Update)Expression$/.test(node.type) ? 'safe' : 'unknown' },
        ];
    }
  }

  private readAll(nodes: readonly Node[]): Piece[] {
    return nodes.flatMap((node) => this.read(node));
  }

  private memberOrigin(node: Node, object: Node): Origin {
    if (REQUEST.test(dottedName(node))) return 'request';
    const origin = lastName(node) === 'length' ? 'safe' : worstOf(this.read(object));
    // A `port` is taken for a number, unless a client sent it.
    return NUMERIC_NAME.test(lastName(node)) && origin !== 'request' ? 'safe' : origin;
  }

  /** The same pieces, with nothing claimed about where their values come from. */
  private doubted(pieces: Piece[]): Piece[] {
    return pieces.map((piece) =>
      piece.origin && piece.origin !== 'safe' ? { origin: 'unknown' } : piece,
    );
  }

  private readCall({ callee, arguments: args }: Call): Piece[] {
    const name = dottedName(callee);
    if (MAKES_SAFE.test(lastName(callee)) || name.startsWith('Math.')) return [{ origin: 'safe' }];
    if (REQUEST.test(name)) return [{ origin: 'request' }];
    if (PASSES_ON.test(name)) return this.readAll(args);
    if (!('object' in callee) || !KEEPS_TEXT.test(lastName(callee))) return [{ origin: 'unknown' }];
    return this.readAll([callee.object, ...(lastName(callee) === 'concat' ? args : [])]);
  }

  private readVariable(name: Identifier): Piece[] {
    const binding = this.scopes.bindingOf(name);
    if (!binding)
      return [
        { origin: name.name === 'undefined' || name.name.startsWith('__') ? 'safe' : 'unknown' },
      ];
    const { parameter, values } = binding;
    if (values.length === 0)
      return [{ origin: parameter ? this.parameterOrigin(name.name, parameter) : 'unknown' }];
    if (this.following.has(binding)) return [];
    this.following.add(binding);
    const pieces = this.readAll(values);
    this.following.delete(binding);
    // As in `name = clean(name)`: which of its values arrives depends on the order of statements.
    const isReplaced = parameter !== undefined || values.slice(1).some(isCall);
    if (isReplaced) return [...this.doubted(pieces), { origin: 'unknown' }];
    if (!binding.isPart) return pieces;
    const fromRequest = values.some((value) => REQUEST.test(`${dottedName(value)}.${name.name}`));
    return [{ origin: fromRequest ? 'request' : worstOf(pieces) }];
  }

  private parameterOrigin(
    name: string,
    { of, pattern }: NonNullable<Binding['parameter']>,
  ): Origin {
    const plain = pattern.type === 'AssignmentPattern' ? pattern.left : pattern;
    const type = plain.type === 'Identifier' ? plain.typeAnnotation : undefined;
    if (NUMERIC_NAME.test(name) || (type && isPlainType(type))) return 'safe';
    return this.isExported(of) ? 'public' : 'parameter';
  }

  private isExported(fn: Node): boolean {
    const parent = this.scopes.parentOf(fn);
    const holder = parent?.type === 'VariableDeclarator' ? parent : fn;
    if (parent?.type === 'ExportDefaultDeclaration') return true;
    if (parent?.type === 'AssignmentExpression')
      return /^(module\.)?exports\b/.test(dottedName(parent.left));
    return (
      'id' in holder && holder.id?.type === 'Identifier' && this.exportedNames.has(holder.id.name)
    );
  }
}
