// The flow that `discover --write` keeps: one example row for each screen. Rows are only ever
// added, so whatever the user has made of the rest stays.
import path from 'node:path';
import { isMap, isSeq, parse, parseDocument } from 'yaml';
import { decodeText, encodedLike } from '../core/encoding.js';
import { UserError } from '../core/errors.js';
import { literal } from '../runner/off-the-record.js';
import { slug } from '../scenarios/flows/check-ids.js';
import { readIfPresent, rewrite } from '../system/files.js';

type Column = 'route' | 'story';

function newFlow(column: Column, role: string | undefined, rows: string[]): string {
  return [
    '# `cabinet-verify discover --write` adds a row for each new screen, and keeps your edits.',
    '# To leave a screen out for good, turn its row into a comment.',
    `name: ${column === 'story' ? 'Stories' : literal(role ? `Screens of ${role}` : 'Screens')}`,
    'steps:',
    ...(role ? [`  - signIn: ${literal(role)}`] : []),
    column === 'story' ? '  - story: <story>' : '  - navigate: <route>',
    '  - id: looks-right',
    `    ask: Does <${column}> look right?`,
    'examples:',
    ...rows.map((row) => `  - ${row}`),
    '',
  ].join('\n');
}

/** `text` has `\n` for each line end. */
export function withRows(file: string, text: string, column: Column, values: readonly string[]) {
  const { contents } = parseDocument(text, { schema: 'failsafe' });
  const list = isMap(contents)
    ? contents.items.find(({ key }) => /^examples$/i.test(String(key)))?.value
    : undefined;
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  if (!isSeq(list) || !isMap(last) || !last.has(column))
    throw new UserError(
      `${file} has no examples with a "${column}" column to add to, and stays as it is. Give it another name, and run this again.`,
    );
  // A column that the user has added needs a cell in every row.
  const others = last.items.map(({ key }) => String(key)).filter((name) => name !== column);
  const rows = values.map(
    (value) =>
      `{ ${[`${column}: ${literal(value)}`, ...others.map((name) => `${literal(name)}: ""`)].join(', ')} }`,
  );
  const [[start], [, end]] = [list.range, last.range];
  if (list.flow)
    return text.slice(0, end) + rows.map((row) => `, ${row}`).join('') + text.slice(end);
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
  // After the whole of the last row's line, which may end in a comment.
  const lineEnd = `${text}\n`.indexOf('\n', end - 1);
  const lines = rows.map((row) => `\n${indent}- ${row}`).join('');
  return text.slice(0, lineEnd) + lines + text.slice(lineEnd);
}

export class ScreensFlow {
  /** Relative to the project folder. */
  readonly file: string;
  private readonly path: string;

  constructor(
    root: string,
    private readonly column: Column,
    private readonly role: string | undefined,
  ) {
    const name = column === 'story' ? 'stories' : 'discovered';
    this.file = `flows/${name}${role ? `-${slug(role)}` : ''}.yaml`;
    this.path = path.join(root, this.file);
  }

  /** The addresses in rows that have been turned into comments. */
  leftOut(): string[] {
    const text = decodeText(readIfPresent(this.path) ?? Buffer.alloc(0));
    const cells = text.matchAll(/^\s*#\s*-\s*\{?\s*(?:route|story):\s*("[^"\\\n]*"|[^\s,}"']+)/gm);
    return [...cells].map(([, cell = '']) => (cell.startsWith('"') ? parse(cell) : cell));
  }

  add(addresses: readonly string[]): void {
    const { column, file } = this;
    const original = readIfPresent(this.path);
    const rows = addresses.map((address) => `{ ${column}: ${literal(address)} }`);
    rewrite(
      this.path,
      original
        ? encodedLike(original, withRows(file, decodeText(original), column, addresses))
        : newFlow(column, this.role, rows),
    );
  }
}
