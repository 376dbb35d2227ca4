// The tests that a file declares, read from its source. Nothing is run.
import type { Node } from '@babel/types';
import { type Expectation, expectationInLine, expectationOf } from './expectation.js';
import { isSourceFile } from './file-kinds.js';
import { parseSource } from './source.js';
import {
  type Call,
  dottedName,
  endLineOf,
  isCall,
  isFunction,
  keyName,
  lineOf,
  stringValue,
  unwrap,
  walk,
} from './syntax.js';

/**
 * `conditional`: it is skipped under some condition. `fails`: it is expected to fail. `exits`: its
 * file can end the process as a pass.
 */
export type TestMode = 'skip' | 'todo' | 'only' | 'conditional' | 'fails' | 'exits';

export interface TestCase {
  file: string;
  line: number;
  title: string;
  /** Its source, after the opening line of each group that gives it a mode. */
  text: string;
  modes: TestMode[];
  /** The source of each, without spaces or quotes. */
  assertions: string[];
  /** Those of them that an `if` may keep from running. */
  guarded: string[];
  /** How many rows its table of cases has, where that is written out. */
  rows?: number;
}

export interface TestFile {
  tests: TestCase[];
  /** Assertions outside any test, as in a helper. */
  shared: string[];
  /** What each of the file's assertions demands. */
  expectations: Map<string, Expectation>;
}

const TEST =
  /^(?:[xf]?(?:test|it|specify)|(?:t|Deno)\.test)(?:\.(?:skip|only|todo|fixme|fail|fails|failing|skipIf|runIf|each|for|concurrent|sequential|serial))*$/;
const GROUP =
  /^(?:[xf]?(?:describe|context|suite)|test\.describe)(?:\.(?:skip|only|todo|fixme|skipIf|runIf|each|for|concurrent|sequential|serial|parallel))*$/;
const SKIPS_ITSELF =
  /^(?:(?:t|this|ctx|context|test|testInfo)\.(?:skip|todo|fixme)|test\.fail|skip|pending)$/;
const ASSERTION =
  /^(?:(?:\w+\.)?(?:expect|assert)(?:[A-Z]\w*)?(?:\.|$)|t\.(?:is|not|true|false|ok|like|(?:deep|strict|not)?[eE]qual|throws\w*)$)|^ask$|\.should(?:\.|$)/;
const MODES: Record<string, TestMode> = {
  ...{
    skip: 'skip',
    fixme: 'skip',
    todo: 'todo',
    only: 'only',
    skipIf: 'conditional',
    runIf: 'conditional',
  },
  ...{ fail: 'fails', fails: 'fails', failing: 'fails' },
};

const squeezed = (text: string) => text.replace(/[\s'"`;]|,(?=\s*[)\]}])/g, '');
const isLiteral = (node: Node | undefined) =>
  /^(?:Boolean|Numeric|String|Null)Literal$/.test(node?.type ?? '');

/** `test.each(rows)(...)` as the name `test.each`, and the calls on the way, innermost first. */
function chainOf(node: Node): { name: string; calls: Call[] } {
  const inner = unwrap(node);
  if (inner.type === 'TaggedTemplateExpression') return chainOf(inner.tag);
  if (isCall(inner)) {
    const { name, calls } = chainOf(inner.callee);
    return { name, calls: [...calls, inner] };
  }
  if (inner.type !== 'MemberExpression' && inner.type !== 'OptionalMemberExpression')
    return { name: dottedName(inner), calls: [] };
  const { name, calls } = chainOf(inner.object);
  return { name: `${name}.${keyName(inner.property, inner.computed) ?? '?'}`, calls };
}

function modesOf(name: string, calls: Call[]): TestMode[] {
  const options = (calls.at(-1)?.arguments ?? []).flatMap((argument) =>
    argument.type === 'ObjectExpression' ? argument.properties : [],
  );
  const fromOptions = options.flatMap((option): TestMode[] => {
    const mode = option.type === 'ObjectProperty' && MODES[keyName(option.key) ?? ''];
    if (!mode || (option.value.type === 'BooleanLiteral' && !option.value.value)) return [];
    return [mode === 'skip' && !isLiteral(option.value) ? 'conditional' : mode];
  });
  const isConstant = calls.length > 1 && isLiteral(calls[0]?.arguments[0]);
  const fromName = name
    .split('.')
    .flatMap((part) =>
      MODES[part] === 'conditional' && isConstant ? 'skip' : (MODES[part] ?? []),
    );
  const prefix: TestMode[] = name.startsWith('x') ? ['skip'] : name.startsWith('f') ? ['only'] : [];
  return [...prefix, ...fromName, ...fromOptions];
}

/**
 * `expect(true).toBe(true)` cannot fail, and nor can an `expect` with no matcher, or a value
 * compared with itself.
 */
function assertsNothing(
  { name, calls }: ReturnType<typeof chainOf>,
  textOf: (node: Node) => string,
): boolean {
  const values = calls.flatMap((call) => call.arguments);
  const isOnLiterals = values.every(isLiteral) && calls[0]?.arguments[0] !== undefined;
  const [actual, expected] = values.map((value) => squeezed(textOf(value)));
  if (actual && actual === expected && !/\.not/.test(name)) return true;
  return (
    name === 'expect' ||
    (isOnLiterals && /^(?:expect|assert)\b(?!\.(?:fail|unreachable|assertions))/.test(name))
  );
}

const isLogging = (statement: Node) =>
  statement.type === 'ExpressionStatement' &&
  isCall(statement.expression) &&
  dottedName(statement.expression.callee).startsWith('console.');

/**
 * What lies after a plain `return` or under `if (false)` never runs, and what a `catch` only logs
 * cannot fail.
 */
function inertPartsOf(node: Node): Node[] {
  if (node.type === 'IfStatement')
    return node.test.type === 'BooleanLiteral' && !node.test.value ? [node.consequent] : [];
  if (node.type === 'TryStatement')
    return node.handler?.body.body.every(isLogging) ? [node.block] : [];
  if (node.type !== 'BlockStatement') return [];
  const end = node.body.findIndex((statement) => statement.type === 'ReturnStatement');
  return end < 0
    ? []
    : node.body.slice(end + 1).filter((statement) => statement.type !== 'FunctionDeclaration');
}

/** What an `if` may keep from running: its branches, and all that follows one which returns. */
function guardedPartsOf(node: Node): Node[] {
  if (node.type === 'IfStatement') return [node.consequent, node.alternate ?? []].flat();
  if (node.type !== 'BlockStatement') return [];
  const returns = (part: Node): boolean =>
    part.type === 'ReturnStatement' || (part.type === 'BlockStatement' && part.body.some(returns));
  const guard = node.body.findIndex(
    (statement) => statement.type === 'IfStatement' && returns(statement.consequent),
  );
  return guard < 0 ? [] : node.body.slice(guard + 1);
}

/** With `process.exit(0)` a file passes, whatever its tests would have said. */
function exitsCleanly(name: string, code: Node | undefined): boolean {
  return name === 'process.exit' && (!code || (code.type === 'NumericLiteral' && code.value === 0));
}

interface Scope {
  test?: TestCase;
  modes: TestMode[];
  headers: string[];
  isBranch: boolean;
}

function inJavaScript(file: string, text: string): TestFile | undefined {
  const source = parseSource(file, text);
  if (source.problem) return undefined;
  const lines = text.split('\n');
  const textOf = (node: Node) => text.slice(node.start ?? 0, node.end ?? 0);
  const found: TestFile = { tests: [], shared: [], expectations: new Map() };
  const scopes = new Map<Node | undefined, Scope>([
    [undefined, { modes: [], headers: [], isBranch: false }],
  ]);
  const dead = new Set<Node>();
  const guarded = new Set<Node>();
  const seen = new Set<Node>();
  let exit: Node | undefined;
  walk(source.program, (node, parent) => {
    if (dead.has(node)) return false;
    for (const part of inertPartsOf(node)) dead.add(part);
    for (const part of guardedPartsOf(node)) guarded.add(part);
    const outer = scopes.get(parent) as Scope;
    const scope = guarded.has(node) ? { ...outer, isBranch: true } : outer;
    scopes.set(node, scope);
    if (!isCall(node) || seen.has(node)) return true;
    const chain = chainOf(node);
    const { name, calls } = chain;
    for (const call of calls) seen.add(call);
    const [first] = node.arguments;
    const hasBody = node.arguments
      .slice(1)
      .some(
        (argument) => isFunction(argument) || argument.type === 'Identifier' || isCall(argument),
      );
    const modes = [...scope.modes, ...modesOf(name, calls)];
    if (GROUP.test(name)) {
      const header = modes.length > scope.modes.length ? [lines[lineOf(node) - 1] ?? ''] : [];
      scopes.set(node, { ...scope, modes, headers: [...scope.headers, ...header] });
    } else if (
      TEST.test(name) &&
      first &&
      (hasBody || (!scope.test && stringValue(first) !== undefined))
    ) {
      const table = calls.length > 1 ? calls.at(-2)?.arguments[0] : undefined;
      const test: TestCase = {
        ...{
          file,
          line: lineOf(node),
          title: stringValue(first) ?? textOf(first),
          assertions: [],
          guarded: [],
        },
        text: [...scope.headers, ...lines.slice(lineOf(node) - 1, endLineOf(node))].join('\n'),
        modes: hasBody || modes.length > 0 ? [...modes] : ['todo'],
        rows:
          table && unwrap(table).type === 'ArrayExpression'
            ? (unwrap(table) as { elements: unknown[] }).elements.length
            : undefined,
      };
      found.tests.push(test);
      scopes.set(node, { ...scope, test, modes, isBranch: false });
    } else if (SKIPS_ITSELF.test(name)) {
      const mode = scope.isBranch || (first && !isLiteral(first)) ? 'conditional' : 'skip';
      // Outside a test, it holds for the tests that follow it in its group.
      (scope.test ?? scope).modes.push(mode);
      if (!scope.test) scope.headers.push(textOf(node));
    } else if (exitsCleanly(name, first)) exit ??= node;
    else if (ASSERTION.test(name) && !assertsNothing(chain, textOf)) {
      (scope.test?.assertions ?? found.shared).push(squeezed(textOf(node)));
      found.expectations.set(squeezed(textOf(node)), expectationOf(name, calls, textOf));
      if (scope.isBranch) scope.test?.guarded.push(squeezed(textOf(node)));
    }
    return true;
  });
  for (const test of exit ? found.tests : []) {
    test.modes.push('exits');
    if (!test.text.includes('process.exit')) test.text = `${exit && textOf(exit)}\n${test.text}`;
  }
  return found;
}

/**
 * Languages that are read line by line: where a test starts and ends, what asserts, and what skips.
 */
const BY_LINES = [
  {
    files: /\.py$/,
    test: /^(?:[ \t]*@.*\n)*([ \t]*)(?:async )?def (?<title>test\w*)\(.*\n(?:(?:\1[ \t)].*)?\n)*/gm,
    assertion:
      /^\s*(?:assert (?!True\b)|self\.assert|with (?:pytest\.raises|self\.assert)|\S+\.assert_)/,
    skip: /@(?:pytest\.mark|unittest)\.(?:skip|xfail|expectedFailure)\b|^\s*(?:pytest\.skip|self\.skipTest)\(/m,
    conditional: /@(?:pytest\.mark\.skipif|unittest\.skip(?:If|Unless))\b/,
  },
  {
    files: /_test\.go$/,
    test: /^func (?<title>Test\w*)\(.*\n(?:(?:\t.*)?\n)*/gm,
    assertion: /\bt\.(?:Error|Fatal)f?\(|\b(?:assert|require)\.\w+\(/,
    skip: /^\tt\.Skip/m,
    conditional: /^\t\t+t\.Skip/m,
  },
];

/** Undefined for a file that cannot be read: its language is unknown, or it has a syntax error. */
export function testsIn(file: string, text: string): TestFile | undefined {
  if (isSourceFile(file)) return inJavaScript(file, text);
  const language = BY_LINES.find(({ files }) => files.test(file));
  if (!language) return undefined;
  const assertionsIn = (part: string) =>
    part.split('\n').flatMap((line) => (language.assertion.test(line) ? squeezed(line) : []));
  const tests = [...`${text}\n`.matchAll(language.test)].map(
    ({ 0: source, groups, index }): TestCase => ({
      ...{
        file,
        line: text.slice(0, index).split('\n').length,
        title: groups?.title ?? '',
        text: source.trimEnd(),
      },
      modes: (['skip', 'conditional'] as const).filter((mode) => language[mode].test(source)),
      assertions: assertionsIn(source),
      guarded: [],
    }),
  );
  const lines = text.split('\n').filter((line) => language.assertion.test(line));
  const expectations = new Map(lines.map((line) => [squeezed(line), expectationInLine(line)]));
  return { tests, shared: assertionsIn(`${text}\n`.replace(language.test, '')), expectations };
}
