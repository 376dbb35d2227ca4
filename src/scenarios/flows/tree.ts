import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { oneLine } from '../../core/text.js';

export interface Position {
  line: number;
  column: number;
}

export interface Entry {
  key: string;
  at: Position;
  node: Tree;
}

/**
 * A YAML or JSON value with its place. Every scalar is the text that was written: `00420` and `no`
 * stay as they are.
 */
export type Tree = { at: Position } & (
  | { kind: 'empty' }
  | { kind: 'text'; text: string; isUnquoted?: boolean }
  | { kind: 'list'; items: Tree[] }
  | { kind: 'map'; entries: Entry[] }
);

export const TOO_DEEP = `nested past the limit of ${LIMITS.yamlDepth} levels. Flatten it.`;
const MOST_SHOWN = 100;

/**
 * Gathers what is wrong with a flow and the files that it includes, so that all is reported
 * together.
 */
export class Problems {
  private readonly found: { file: string; at: Position; message: string }[] = [];

  /** A function that adds a problem of one file. */
  in(file: string): Report {
    return (at, message) => {
      this.found.push({ file, at, message });
      return undefined;
    };
  }

  throwIfAny(): void {
    if (this.found.length === 0) return;
    const files = [...new Set(this.found.map(({ file }) => file))];
    const sorted = this.found.toSorted(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.at.line - b.at.line,
    );
    const lines = [
      ...new Set(
        sorted.map(({ file, at, message }) => `${file}:${at.line}:${at.column} ${message}`),
      ),
    ];
    const rest = lines.length > MOST_SHOWN ? [`... and ${lines.length - MOST_SHOWN} more.`] : [];
    throw new UserError([...lines.slice(0, MOST_SHOWN), ...rest].join('\n'));
  }
}

export type Report = (at: Position, message: string) => undefined;

/** The user's own text, short enough for a message. */
export function excerpt(text: string): string {
  return oneLine(text.length > 60 ? `${text.slice(0, 60)}...` : text);
}

/**
 * A step may hold a few nested mappings. A file with more than this has too many steps, whatever
 * they are.
 */
export const MOST_MAPPINGS = 4 * LIMITS.flowSteps;
export const TOO_MANY = `past the limit of ${LIMITS.flowSteps} steps. Split the flow.`;
