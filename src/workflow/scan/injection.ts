import type { Node } from '@babel/types';
import { isSingleFileComponent, isTestFile } from './file-kinds.js';
import { lineAt, type ScanFinding } from './finding.js';
import { Flow, type Origin, type Piece, worstOf } from './flow.js';
import { Scopes } from './scopes.js';
import type { Source } from './source.js';
import {
  type Call,
  dottedName,
  isCall,
  isFunction,
  keyName,
  lastName,
  lineOf,
  requiredModule,
  stringValue,
} from './syntax.js';

/** A place where a string is run or rendered. A `response` is HTML only if its text shows that. */
interface Sink {
  kind: 'sql' | 'shell' | 'html' | 'response' | 'code' | 'nosql';
  values: (Node | null | undefined)[];
}

const SQL_CALL =
  /^(query|execute|exec|run|get|all|each|prepare|raw|unsafe|any|one|many|none|\$\w+RawUnsafe)$/;
/** Calls that take SQL whatever their argument looks like. */
const SQL_ONLY_CALL =
  /RawUnsafe$|\b(db|pool|knex|sequelize|conn(ection)?)\.(query|execute|exec|raw)$/;
const SQL_FRAGMENT_CALL = /^(where|orWhere|having|orderBy|join)Raw$/;
const SQL_TEXT =
  /^[\s(]*(select\s[\s\S]*\sfrom\s|insert\s+(or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s|(drop|alter|create|truncate)\s+(table|database)\s|with\s+\w+\s+as\s*\()/i;
const BEFORE_SQL_VALUE = /(['"]%?|[=<>]\s*|\b(like\s+|values\s*\(\s*))$/i;
const SHELL_MODULE = /^((node:)?child_process|shelljs)$/;
const SHELL_PROGRAM = /(^|\/)(sh|bash|zsh|cmd(\.exe)?)$/;

const ADVICE = {
  sql: ['an SQL statement', 'Pass it as a query parameter.'],
  shell: ['a shell command', 'Use execFile or spawn with a list of arguments.'],
  html: ['HTML', 'Escape it, or set it as text.'],
  nosql: ['a $where clause, which the database runs as code', 'Use query operators instead.'],
  code: ['code that is evaluated', 'Pass it as data.'],
} as const;

const SUBJECT: Record<Exclude<Origin, 'safe'>, string> = {
  unknown: 'A variable value',
  parameter: 'A parameter',
  public: 'A parameter of an exported function',
  request: 'Input from a request or the address bar',
};

function property(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== 'ObjectExpression') return undefined;
  const found = object.properties.find(
    (part) => part.type === 'ObjectProperty' && keyName(part.key, part.computed) === name,
  );
  return found?.type === 'ObjectProperty' ? found.value : undefined;
}

/**
 * The function of child_process that a callee means, so that `pattern.exec` is never taken for one.
 */
function shellFunction(callee: Node, scopes: Scopes, hops = 0): string | undefined {
  if (callee.type === 'SequenceExpression')
    return shellFunction(callee.expressions.at(-1) as Node, scopes, hops);
  if (isCall(callee) && lastName(callee.callee) === 'promisify' && callee.arguments[0]) {
    return shellFunction(callee.arguments[0], scopes, hops);
  }
  if ('object' in callee) {
    const { object } = callee;
    const imported =
      object.type === 'Identifier'
        ? scopes.bindingOf(object)?.imported?.module
        : requiredModule(object);
    return SHELL_MODULE.test(imported ?? '') || /child_?process/i.test(dottedName(object))
      ? lastName(callee)
      : undefined;
  }
  if (callee.type !== 'Identifier' || hops > 3) return undefined;
  const binding = scopes.bindingOf(callee);
  if (!binding) return callee.name;
  if (binding.imported)
    return SHELL_MODULE.test(binding.imported.module) ? binding.imported.name : undefined;
  return binding.values[0] && shellFunction(binding.values[0], scopes, hops + 1);
}

function shellSink({ callee, arguments: args }: Call, scopes: Scopes): Sink | undefined {
  const name = shellFunction(callee, scopes) ?? '';
  if (/^exec(Sync)?$/.test(name)) return { kind: 'shell', values: [args[0]] };
  if (!/^(spawn|execFile)(Sync)?$/.test(name)) return undefined;
  const list = args[1]?.type === 'ArrayExpression' ? args[1] : undefined;
  const shell = args.map((argument) => property(argument, 'shell')).find(Boolean);
  if (stringValue(shell) || (shell?.type === 'BooleanLiteral' && shell.value))
    return { kind: 'shell', values: [args[0], list] };
  const flag =
    list?.elements.findIndex((element) => /^[-/]c$/.test(stringValue(element) ?? '')) ?? -1;
  return flag >= 0 && SHELL_PROGRAM.test(stringValue(args[0]) ?? '')
    ? { kind: 'shell', values: [list?.elements[flag + 1]] }
    : undefined;
}

function callSink(call: Call, scopes: Scopes): Sink | undefined {
  const [first, second] = call.arguments;
  const name = dottedName(call.callee);
  const method = lastName(call.callee);
  const shell = shellSink(call, scopes);
  if (shell) return shell;
  if (name === 'eval') return { kind: 'code', values: [first] };
  if (method === '$where') return { kind: 'nosql', values: [first] };
  if (method === 'insertAdjacentHTML') return { kind: 'html', values: [second] };
  if (/(^|\.)document\.write(ln)?$/.test(name)) return { kind: 'html', values: [first] };
  if (/^(send|end|write|html)$/.test(method)) return { kind: 'response', values: [first] };
  if (!SQL_CALL.test(method) && !SQL_FRAGMENT_CALL.test(method)) return undefined;
  return { kind: 'sql', values: [property(first, 'text') ?? property(first, 'sql') ?? first] };
}

function sinkOf(node: Node, scopes: Scopes): Sink | undefined {
  if (isCall(node)) return callSink(node, scopes);
  if (node.type === 'NewExpression' && dottedName(node.callee) === 'Function') {
    return { kind: 'code', values: [node.arguments.at(-1)] };
  }
  if (node.type === 'AssignmentExpression' && /\.(inner|outer)HTML$/.test(dottedName(node.left))) {
    return { kind: 'html', values: [node.right] };
  }
  if (node.type === 'AssignmentExpression' && lastName(node.left) === '$where')
    return { kind: 'nosql', values: [node.right] };
  if (
    node.type === 'ObjectProperty' &&
    keyName(node.key, node.computed) === '$where' &&
    !isFunction(node.value)
  )
    return { kind: 'nosql', values: [node.value] };
  const isRawHtml = node.type === 'ObjectProperty' && keyName(node.key, node.computed) === '__html';
  return isRawHtml ? { kind: 'html', values: [node.value] } : undefined;
}

function textOf(pieces: readonly Piece[]): string {
  return pieces.map((piece) => piece.text ?? '?').join('');
}

/**
 * Whether a parameter stands where SQL expects a value, and so could have been a query parameter.
 */
function hasParameterAsValue(pieces: readonly Piece[]): boolean {
  return pieces.some(
    ({ origin }, at) =>
      (origin === 'parameter' || origin === 'public') &&
      BEFORE_SQL_VALUE.test(textOf(pieces.slice(0, at)).slice(-40)),
  );
}

/**
 * High only where the file itself shows that the value comes from outside, and that nothing escapes
 * it.
 */
function judge(
  node: Node,
  { kind }: Sink,
  pieces: readonly Piece[],
): Omit<ScanFinding, 'file' | 'line'> | undefined {
  const origin = worstOf(pieces);
  if (origin === 'safe') return undefined;
  const text = textOf(pieces);
  const hasMarkup = /<[a-z/]/i.test(text);
  const isFragment = isCall(node) && SQL_FRAGMENT_CALL.test(lastName(node.callee));
  const isWholeRequest =
    origin === 'request' && isCall(node) && SQL_ONLY_CALL.test(dottedName(node.callee));
  if (kind === 'sql' && !SQL_TEXT.test(text) && !isFragment && !isWholeRequest) return undefined;
  if (kind === 'response' && !(hasMarkup && origin === 'request')) return undefined;
  const high =
    origin === 'request' ||
    (kind === 'nosql' && (origin === 'parameter' || origin === 'public')) ||
    (kind === 'sql' && hasParameterAsValue(pieces)) ||
    (kind === 'shell' && origin === 'public' && /^\s*[\w./-]+ /.test(pieces[0]?.text ?? '')) ||
    (kind === 'html' && origin === 'public' && hasMarkup);
  const target = kind === 'response' ? 'html' : kind;
  const [what, remedy] = ADVICE[target];
  return {
    severity: high ? 'high' : 'medium',
    rule: `${target}-injection`,
    message: `${SUBJECT[origin]} becomes part of ${what}. ${remedy}`,
  };
}

/**
 * Vue's `v-html` and Svelte's `{@html}` lie outside the script, so there is no tree to follow their
 * values in.
 */
function rawHtmlInMarkup({ file, text }: Source): ScanFinding[] {
  if (!isSingleFileComponent(file)) return [];
  return [...text.matchAll(/\bv-html\s*=\s*(?:"([^"]*)"|'([^']*)')|\{@html\s([^}]*)\}/g)]
    .filter((match) => !/saniti[sz]e|escape|purify/i.test(match[0]))
    .map((match) => ({
      file,
      line: lineAt(text, match.index),
      severity: 'medium',
      rule: 'html-injection',
      message: 'A variable value is rendered as HTML. Escape it, or set it as text.',
    }));
}

/** Values that reach SQL, a shell, HTML or `eval` as text. */
export function findInjections(source: Source): ScanFinding[] {
  const { file } = source;
  const scopes = new Scopes(source.program);
  const flow = new Flow(source, scopes);
  const findings = rawHtmlInMarkup(source);
  for (const node of scopes.nodes) {
    const sink = sinkOf(node, scopes);
    if (!sink) continue;
    const parts = sink.values.flatMap((value) => (value ? [flow.piecesOf(value)] : []));
    const found = judge(node, sink, parts.flat());
    // No outsider's input reaches a test.
    if (found)
      findings.push({
        file,
        line: lineOf(node),
        ...found,
        ...(isTestFile(file) && { severity: 'low' }),
      });
  }
  return findings;
}
