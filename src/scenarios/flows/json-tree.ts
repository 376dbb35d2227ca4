import { type Node, type ParseError, parseTree, visit } from 'jsonc-parser';
import { LineCounter } from 'yaml';
import { describeJsonError } from '../../config/json-file.js';
import { LIMITS } from '../../core/limits.js';
import {
  MOST_MAPPINGS,
  type Position,
  type Report,
  TOO_DEEP,
  TOO_MANY,
  type Tree,
} from './tree.js';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/**
 * Where the text passes a limit, if it does. The parser recurses and keeps every node, so it is
 * stopped there.
 */
function pastLimitAt(text: string): { offset: number; problem: string } | undefined {
  let [depth, items] = [0, 0];
  let found: { offset: number; problem: string } | undefined;
  const enter = (offset: number) => {
    if (++depth > LIMITS.yamlDepth) found = { offset, problem: TOO_DEEP };
    else if (++items > MOST_MAPPINGS) found = { offset: 0, problem: TOO_MANY };
    if (found) throw new RangeError(found.problem);
  };
  const leave = () => void depth--;
  try {
    visit(
      text,
      { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave },
      OPTIONS,
    );
  } catch (error) {
    if (found === undefined) throw error;
  }
  return found;
}

/** Undefined when the text is not JSON. Comments and trailing commas are allowed. */
export function jsonTree(text: string, report: Report): Tree | undefined {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  const positionOf = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { line, column: col };
  };
  const convert = (node: Node | undefined): Tree => {
    const at = positionOf(node?.offset ?? 0);
    if (!node || node.type === 'null') return { kind: 'empty', at };
    const { type, value, offset, length, children = [] } = node;
    if (type === 'array') return { kind: 'list', at, items: children.map(convert) };
    if (type === 'string') return { kind: 'text', at, text: value };
    if (type !== 'object')
      return { kind: 'text', at, text: text.slice(offset, offset + length), isUnquoted: true };
    const entries = children.map((property) => ({
      key: String(property.children?.[0]?.value),
      at: positionOf(property.offset),
      node: convert(property.children?.[1]),
    }));
    return { kind: 'map', at, entries };
  };

  const past = pastLimitAt(text);
  if (past) return report(positionOf(past.offset), past.problem);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, OPTIONS);
  const [error] = errors;
  return error ? report(positionOf(error.offset), describeJsonError(error, text)) : convert(root);
}
