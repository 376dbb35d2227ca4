// How a value is spelt between the quotes of a library step, and read back.
import type { Env } from '../../core/host.js';
import { LIMITS } from '../../core/limits.js';

const VARIABLE = String.raw`\$(\$?)\{([A-Za-z_]\w*)\}`;
/** Any other backslash stands for itself, so that `"\d+"` means what it seems to. */
const ESCAPE = String.raw`\\(["'\\nrt]|u[\da-fA-F]{4})`;
const ESCAPE_OR_VARIABLE = new RegExp(`${ESCAPE}|${VARIABLE}`, 'g');
const REFERENCE = /(?<!\$)\$\{([^{}]+)\}|<([^<>]+)>/g;
const NEEDS_ESCAPE =
  /\\(?![^"'\\nrtu<\p{C}\s])|["\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = {
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '"': '"',
  '\\': '\\',
};
const UNESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/**
 * What a value may refer to: an example column or a parameter, each with the text that takes its
 * place.
 */
export interface Scope {
  bindings: ReadonlyMap<string, string>;
  /**
   * The outline's columns. Gherkin would replace `<column>` anywhere, so elsewhere it is escaped.
   */
  columns: readonly string[];
  /** Gains the name of each binding that is referred to. */
  used?: Set<string>;
}

/** Includes and parameters can multiply a small file. */
export class TooLarge extends Error {}

function escapeChar(char: string): string {
  return `\\${SHORT_ESCAPES[char] ?? `u${char.charCodeAt(0).toString(16).padStart(4, '0')}`}`;
}

function escapeText(text: string, columns: readonly string[]): string {
  return text
    .replace(NEEDS_ESCAPE, escapeChar)
    .replace(/<([^<>]+)>/g, (whole, name) =>
      columns.includes(name) ? `${escapeChar('<')}${name}>` : whole,
    );
}

/**
 * A value as a step holds it. A `${NAME}` that the scope does not bind stays, to be read when the
 * step runs.
 */
export function encode(value: string, { bindings, columns, used }: Scope): string {
  let encoded = '';
  let from = 0;
  const references = new RegExp(REFERENCE);
  for (let match = references.exec(value); match; match = references.exec(value)) {
    const name = match[1] ?? match[2] ?? '';
    const bound = bindings.get(name);
    if (bound === undefined) {
      // There may be a reference inside it, as in `<a href="${link}">`.
      references.lastIndex = match.index + 1;
      continue;
    }
    used?.add(name);
    const before = escapeText(value.slice(from, match.index), columns);
    encoded += (/^[${]/.test(bound) ? before.replace(/\$$/, escapeChar) : before) + bound;
    if (encoded.length > LIMITS.inputFileBytes) throw new TooLarge();
    from = references.lastIndex;
  }
  return encoded + escapeText(value.slice(from), columns);
}

/**
 * A value as a cell of an Examples table holds it. Gherkin trims a cell, and has escapes of its
 * own.
 */
export function encodeCell(value: string, columns: readonly string[]): string {
  return escapeText(value, columns)
    .replace(/^\s|\s$/g, escapeChar)
    .replace(/[\\|]/g, '\\$&');
}

/** The variables that an encoded value reads. `$${NAME}` is the text `${NAME}`. */
export function variablesIn(encoded: string): string[] {
  return [...encoded.matchAll(ESCAPE_OR_VARIABLE)].flatMap(([, , dollar, name]) =>
    name && !dollar ? name : [],
  );
}

/** A variable that `env` lacks stays as it is written. */
export function decode(encoded: string, env: Env = {}): string {
  return encoded.replace(
    ESCAPE_OR_VARIABLE,
    (whole, escaped: string | undefined, dollar: string, name: string) => {
      if (!escaped) return dollar ? whole.slice(1) : isSet(env, name) ? String(env[name]) : whole;
      if (escaped.length > 1) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
      return UNESCAPED[escaped] ?? escaped;
    },
  );
}

/** An empty variable counts as unset: CI gives one for a secret that it does not have. */
export function isSet(env: Env, name: string): boolean {
  return Object.hasOwn(env, name) && Boolean(env[name]);
}
