// Targets and steps as a person would type them into a flow.
import { Document, isCollection, Scalar, visit } from 'yaml';
import type { TargetKeys } from './target-keys.js';

/** Text that needs no quotes, whichever way it is read. */
const PLAIN = /^[\p{L}\p{N}/.][\p{L}\p{N} _./@?=!'()+-]*$/u;

/** A lone selector is written bare, and so is a lone frame. */
export function written({ within, frame, ...keys }: TargetKeys): Record<string, unknown> {
  return {
    ...keys,
    ...(within && { within: shortest(within) }),
    ...(frame && { frame: frame.length === 1 ? frame[0] : frame }),
  };
}

export function shortest(target: TargetKeys): string | Record<string, unknown> {
  return target.selector && Object.keys(target).length === 1 ? target.selector : written(target);
}

/** A value as YAML on one line. */
export function yamlLine(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  if (isCollection(document.contents)) document.contents.flow = true;
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && !PLAIN.test(node.value))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY })
    .trimEnd();
}
