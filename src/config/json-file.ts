import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { z } from 'zod';
import { UserError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { readUserText } from '../system/user-text.js';

/** The keys that a schema allows at a path, for suggestions. */
function keysAt(schema: z.core.$ZodType | undefined, at: readonly PropertyKey[]): string[] {
  type Definition = Partial<Record<'innerType' | 'element' | 'valueType' | 'in', z.core.$ZodType>>;
  const definition = schema?._zod.def as
    | (Definition & { shape?: Record<PropertyKey, z.core.$ZodType> })
    | undefined;
  if (!definition) return [];
  const inner = definition.innerType ?? definition.in;
  if (inner) return keysAt(inner, at);
  const [key, ...rest] = at;
  if (key === undefined) return Object.keys(definition.shape ?? {});
  return keysAt(definition.shape?.[key] ?? definition.element ?? definition.valueType, rest);
}

/** For a key that is right but stands a level or two too high, the section that takes it. */
function sectionTaking(
  schema: z.ZodType,
  at: readonly PropertyKey[],
  key: string,
): string | undefined {
  const below = (parent: readonly PropertyKey[]) =>
    keysAt(schema, parent).map((name) => [...parent, name]);
  const sections = [...below(at), ...below(at).flatMap(below)].filter((one) =>
    keysAt(schema, one).includes(key),
  );
  return sections.length === 1 ? sections[0]?.join('.') : undefined;
}

function parse(text: string, name: string, errors: ParseError[]): Node | undefined {
  try {
    return parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new UserError(`${name}: nested too deeply to read.`);
  }
}

export function describeJsonError({ error, offset }: ParseError, text: string): string {
  if (text.startsWith('```', offset)) return 'not valid JSON. Remove the Markdown fence around it.';
  if (text[offset] === '\u00a0')
    return 'not valid JSON: this is a no-break space. Use a plain one.';
  const what = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return `not valid JSON: ${what}. Check the straight double quotes, commas and brackets here.`;
}

/** In place of zod's own words, where a schema has none of its own. */
function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'this key is required';
  const isEmpty = issue.code === 'too_small' && issue.input === '';
  return isEmpty ? 'expected text that is not empty' : undefined;
}

function placeOf(offset: number, text: string, name: string): string {
  const lines = text.slice(0, offset).split('\n');
  return `${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** For a key that is missing, that of the nearest one around it. */
function offsetOfKey(tree: Node | undefined, at: readonly PropertyKey[]): number {
  const node = tree && findNodeAtLocation(tree, at as (string | number)[]);
  if (!node && at.length > 0) return offsetOfKey(tree, at.slice(0, -1));
  return (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0;
}

/** `name:line:column` of a key, for a fault that is found after the file was read. */
export function placeInJsonFile(file: string, name: string, at: readonly PropertyKey[]): string {
  const text = readUserText(file, name);
  return placeOf(offsetOfKey(parse(text, name, []), at), text, name);
}

/**
 * Reads a settings file, comments and trailing commas allowed. Every problem is reported, with its
 * line.
 */
export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  name: string,
  schema: Schema,
): z.infer<Schema> {
  const text = readUserText(file, name);
  const where = (offset: number) => placeOf(offset, text, name);
  const syntaxErrors: ParseError[] = [];
  const tree = parse(text, name, syntaxErrors);
  const [syntax] = syntaxErrors;
  if (syntax) throw new UserError(`${where(syntax.offset)} ${describeJsonError(syntax, text)}`);
  const result = schema.safeParse(tree ? getNodeValue(tree) : {}, {
    error: plainMessage,
    jitless: true,
  });
  if (result.success) return result.data;

  const whereKey = (at: readonly PropertyKey[]) => where(offsetOfKey(tree, at));
  const problems = result.error.issues.flatMap((issue) => {
    const known = keysAt(schema, issue.path);
    const keysHere = ` The keys here are: ${known.join(', ')}.`;
    if (issue.code !== 'unrecognized_keys') {
      const hint = issue.code === 'invalid_type' && known.length > 0 ? keysHere : '';
      return `${whereKey(issue.path)} ${issue.path.join('.') || 'the file'}: ${issue.message.replace(/^Invalid input: /, '')}.${hint}`;
    }
    return issue.keys.map((key) => {
      const at = [...issue.path, key];
      const section = sectionTaking(schema, issue.path, key);
      const hint =
        didYouMean(key, known) || (section ? ` It belongs under "${section}".` : keysHere);
      return `${whereKey(at)} unknown key "${at.join('.')}".${hint}`;
    });
  });
  throw new UserError(problems.join('\n'));
}
