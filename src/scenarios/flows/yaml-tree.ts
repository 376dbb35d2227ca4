import type { CST, Document, Pair, ParsedNode, Scalar, YAMLError } from 'yaml';
import { Composer, isAlias, isMap, isScalar, Lexer, LineCounter, Parser, visit } from 'yaml';
import { LIMITS } from '../../core/limits.js';
import { oneLine } from '../../core/text.js';
import {
  type Entry,
  excerpt,
  MOST_MAPPINGS,
  type Position,
  type Report,
  TOO_DEEP,
  TOO_MANY,
  type Tree,
} from './tree.js';

const QUOTE_HINT =
  'A value with any of : # [ ] { } , or a leading * & ! % @ needs quotes around it.';

const UNCLOSED_QUOTE = /^Missing closing .quote/;
const MOST_SYNTAX_ERRORS = 100;

/**
 * What comes along from a web page, a chat or a word processor. YAML takes it for text, and
 * complains of something else.
 */
const PASTED: [pattern: RegExp, problem: string][] = [
  [
    /^ *[\u00a0\u2000-\u200a\u3000][^\S\n]*(?:- |\w+:)/gm,
    'a no-break space is used for indentation. YAML allows only plain spaces.',
  ],
  [
    /^ *(?:-|(?:- +)?\w+:)[\u00a0\u2000-\u200a\u3000]/gm,
    'a no-break space follows the - or the colon. Use a plain space.',
  ],
  [
    /^ *[–—•] +\w+:/gm,
    'this line starts with a long dash or a bullet. Start a step with a plain "- ".',
  ],
  [/^```/gm, 'this is a Markdown code fence. Remove it.'],
];
const IN_CURLY_QUOTES = /^[“„‘][^“”]*[”“’]$/;

/** A fault after which nothing more of the file can be read. */
class Refusal {
  constructor(
    readonly offset: number,
    readonly message: string,
  ) {}
}

/**
 * Building the tree of a huge file takes seconds and most of the memory, so its items are counted
 * first.
 */
function refuseTooMany(text: string): void {
  const left = new Map([
    ['-', 2 * LIMITS.flowSteps],
    ['{', MOST_MAPPINGS],
    [',', 5 * LIMITS.flowSteps],
  ]);
  if (text.length < 4 * LIMITS.flowSteps) return;
  for (const lexeme of new Lexer().lex(text)) {
    const count = left.get(lexeme);
    if (count === 0) throw new Refusal(0, TOO_MANY);
    if (count) left.set(lexeme, count - 1);
  }
}

/** Stops at the depth limit, before a hostile file can use up the stack. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  refuseTooMany(text);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar that is being read.
    if (parser.stack.length > LIMITS.yamlDepth + 2) throw new Refusal(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

function describeSyntaxError({ code, message }: YAMLError, line: string): string {
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return 'a tab is used for indentation. YAML allows only spaces.';
  if (UNCLOSED_QUOTE.test(message)) return 'not valid YAML: this quote is never closed.';
  const hint = /indent|column|single line/i.test(message)
    ? 'Check how this line is indented.'
    : QUOTE_HINT;
  return `not valid YAML: ${oneLine(message.slice(0, 200)).replace(/\.$/, '')}. ${hint}`;
}

/** An unclosed quote is noticed far below the line that opens it. */
function offsetOf({ message, pos: [noticedAt] }: YAMLError, document: Document): number {
  let offset = noticedAt;
  if (!UNCLOSED_QUOTE.test(message)) return offset;
  visit(document, {
    Scalar(_, { range }) {
      if (range?.[1] === noticedAt) offset = Math.min(offset, range[0]);
    },
  });
  return offset;
}

/** Inside quotes or a block of text, anything may stand. */
function refusePasted(document: Document, text: string): void {
  const found = PASTED.flatMap(([pattern, problem]) =>
    [...text.matchAll(pattern)].map(({ index }) => new Refusal(index, problem)),
  );
  if (found.length === 0) return;
  const isText = new Uint8Array(text.length);
  visit(document, {
    Scalar(_, { type, range }) {
      if (range && type !== 'PLAIN') isText.fill(1, range[0] + 1, range[1]);
    },
  });
  const [first] = found.filter(({ offset }) => !isText[offset]).sort((a, b) => a.offset - b.offset);
  if (first) throw first;
}

function reportSyntaxErrors(
  document: Document,
  text: string,
  positionOf: (offset: number) => Position,
  report: Report,
): void {
  const lines = text.split('\n');
  let lastLine = -1;
  for (const error of document.errors.slice(0, MOST_SYNTAX_ERRORS)) {
    const at = positionOf(offsetOf(error, document));
    // The lines right after a fault are misread because of it.
    if (at.line > lastLine + 1) report(at, describeSyntaxError(error, lines[at.line - 1] ?? ''));
    lastLine = Math.max(lastLine, at.line);
  }
}

class Converter {
  private readonly anchors = new Map<string, { tree: Tree; size: number }>();
  /** Of the text so far, as if every alias were written out. */
  private size = 0;

  constructor(
    private readonly text: string,
    private readonly positionOf: (offset: number) => Position,
    private readonly report: Report,
  ) {}

  tree(node: ParsedNode | null, parentAt: Position, depth = 1): Tree {
    if (!node) return { kind: 'empty', at: parentAt };
    const [offset] = node.range;
    const at = this.positionOf(offset);
    if (isAlias(node)) return this.alias(node.source, offset);
    if (node.tag && node.tag !== 'tag:yaml.org,2002:str') {
      this.report(at, `YAML reads "${excerpt(node.tag)}" as a tag. Put quotes around the value.`);
    }
    if (!isScalar(node) && depth > LIMITS.yamlDepth) throw new Refusal(offset, TOO_DEEP);
    const sizeBefore = this.size++;
    const tree: Tree = isScalar(node)
      ? this.scalar(node, at)
      : isMap(node)
        ? { kind: 'map', at, entries: this.entries(node.items, at, depth + 1) }
        : { kind: 'list', at, items: node.items.map((item) => this.tree(item, at, depth + 1)) };
    if (node.anchor) this.anchors.set(node.anchor, { tree, size: this.size - sizeBefore });
    return tree;
  }

  private alias(name: string, offset: number): Tree {
    const at = this.positionOf(offset);
    const anchor = this.anchors.get(name);
    if (!anchor) {
      this.report(
        at,
        `the alias *${excerpt(name)} has no anchor that ends above it. If it is text, put quotes around it.`,
      );
      return { kind: 'text', at, text: `*${name}` };
    }
    this.size += anchor.size;
    if (this.size > Math.min(this.text.length * LIMITS.aliasGrowth, LIMITS.inputFileBytes)) {
      throw new Refusal(
        offset,
        `runaway aliases: they expand past the limit of ${LIMITS.aliasGrowth} times the file's size, or 5 MB. Write the values out.`,
      );
    }
    return { ...anchor.tree, at };
  }

  private scalar({ source, type, range }: Scalar.Parsed, at: Position): Tree {
    this.size += source.length;
    if (type !== 'PLAIN') return { kind: 'text', at, text: source };
    if (IN_CURLY_QUOTES.test(source))
      this.report(
        at,
        'its quotes are curly. Use straight ones, or put those around it to keep the curly ones.',
      );
    // `click: #submit` and `contains: Order #12` would lose their ends without a word.
    const lost = /^[ \t]*#[^\s#].*/.exec(this.text.slice(range[1], range[1] + 80))?.[0].trimEnd();
    if (!lost)
      return source === ''
        ? { kind: 'empty', at }
        : { kind: 'text', at, text: source, isUnquoted: true };
    const whole = (source + lost).trim();
    this.report(
      at,
      `YAML reads ${excerpt(lost.trim())} as a comment. Quote the selector or text: "${excerpt(whole)}". If it is a comment, put a space after the #.`,
    );
    return { kind: 'text', at, text: whole };
  }

  private entries(
    pairs: Pair<ParsedNode, ParsedNode | null>[],
    mapAt: Position,
    depth: number,
  ): Entry[] {
    const own: Entry[] = [];
    const merged = new Map<string, Entry>();
    for (const pair of pairs) {
      const key = this.tree(pair.key, mapAt, depth);
      const node = this.tree(pair.value, key.at, depth);
      if (key.kind !== 'text') this.report(key.at, `a key must be a word. ${QUOTE_HINT}`);
      else if (!pair.value)
        this.report(
          key.at,
          `"${excerpt(key.text)}" has no value. Text with a comma in it needs quotes.`,
        );
      else if (key.text !== '<<') own.push({ key: key.text, at: key.at, node });
      else {
        for (const source of node.kind === 'list' ? node.items : [node]) {
          if (source.kind !== 'map') this.report(key.at, '<< merges a mapping, such as *defaults.');
          else
            for (const entry of source.entries)
              if (!merged.has(entry.key)) merged.set(entry.key, entry);
        }
      }
    }
    for (const { key } of own) merged.delete(key);
    return [...merged.values(), ...own];
  }
}

/** Undefined when the text is not YAML. */
export function yamlTree(text: string, report: Report): Tree | undefined {
  const lines = new LineCounter();
  const positionOf = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { line, column: col };
  };
  try {
    const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    const [document, ...more] = composer.compose(tokensOf(text, lines), true, text.length);
    if (!document) return undefined;
    refusePasted(document, text);
    reportSyntaxErrors(document, text, positionOf, report);
    if (document.errors.length > 0) return undefined;
    const second = more.find(({ contents }) => !isScalar(contents) || contents.source !== '');
    if (second)
      report(
        positionOf(second.range[0]),
        'a second YAML document starts here. Give it a file of its own.',
      );
    return new Converter(text, positionOf, report).tree(document.contents, { line: 1, column: 1 });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return report(positionOf(error.offset), error.message);
  }
}
