import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import picocolors from 'picocolors';
import { type Env, isGitHubActions } from '../core/host.js';
import { oneLine, printable } from '../core/text.js';

export type Colors = ReturnType<typeof picocolors.createColors>;
type Paint = (text: string) => string;

function wantsColor(stream: NodeJS.WriteStream, env: Env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return !['0', 'false'].includes(env.FORCE_COLOR);
  return stream.isTTY === true && env.TERM !== 'dumb';
}

/**
 * Breaks at spaces. A word longer than the width, such as a path, stays whole so that it can be
 * copied.
 */
function wrap(line: string, width: number): string[] {
  const lines: string[] = [];
  let rest = line;
  while (rest.length > width) {
    const before = rest.lastIndexOf(' ', width);
    const at = before > 0 ? before : rest.indexOf(' ', width);
    if (at < 0) break;
    lines.push(rest.slice(0, at));
    rest = rest.slice(at + 1);
  }
  return [...lines, rest];
}

/** GitHub's runner obeys a log line that starts with `::` or holds `##[`, whoever wrote it. */
function withoutWorkflowCommands(text: string): string {
  return text.replace(/^(\s*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}

/**
 * An output stream that knows its colours and width, and can hold lines back while a prompt is
 * open.
 */
export class Terminal {
  readonly c: Colors;
  private held: string[] | undefined;

  constructor(
    readonly stream: NodeJS.WriteStream,
    private readonly env: Env,
  ) {
    this.c = picocolors.createColors(wantsColor(stream, env));
  }

  /** Infinite where no person is watching, so that logs keep their lines whole. */
  get width(): number {
    return this.stream.isTTY && this.stream.columns > 0
      ? this.stream.columns
      : Number.POSITIVE_INFINITY;
  }

  /** Writes a line as it is. Outside text must have been through `printable`. */
  line(text = ''): void {
    if (this.held) this.held.push(text);
    else this.stream.write(`${isGitHubActions(this.env) ? withoutWorkflowCommands(text) : text}\n`);
  }

  /** Writes outside text safely, wrapped, after `lead` and then indented to match it. */
  text(
    text: string,
    {
      lead = '',
      paint = String,
      paintLead = paint,
    }: { lead?: string; paint?: Paint; paintLead?: Paint } = {},
  ): void {
    const width = Math.max(16, this.width - lead.length - 1);
    const lines = printable(text)
      .split('\n')
      .flatMap((line) => wrap(line, width));
    lines.forEach((line, index) => {
      const start =
        index === 0
          ? lead.replace(/\S(.*\S)?/, (mark) => paintLead(mark))
          : ' '.repeat(lead.length);
      this.line(line ? start + paint(line) : start.trimEnd());
    });
  }

  warn(message: string): void {
    this.text(message, { lead: '! ', paint: this.c.yellow });
  }

  /** A clickable label in a terminal; elsewhere, text that includes the path. */
  link(file: string, label = file): string {
    const text = oneLine(label);
    if (!this.stream.isTTY || this.env.TERM === 'dumb' || this.env.NO_COLOR) {
      return file.endsWith(label) ? oneLine(file) : `${text} (${oneLine(file)})`;
    }
    return `\u001b]8;;${pathToFileURL(file).href}\u001b\\${text}\u001b]8;;\u001b\\`;
  }

  /** The stream for the `prompts` library, which knows nothing of NO_COLOR. */
  promptStream(): Writable {
    if (this.c.isColorSupported) return this.stream;
    const write = (chunk: Buffer, _encoding: string, done: () => void) => {
      // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
      this.stream.write(chunk.toString().replace(/\u001b\[[\d;]*m/g, ''));
      done();
    };
    return Object.assign(new Writable({ write }), { columns: this.stream.columns });
  }

  /** Holds lines back until the returned function is called. */
  hold(): () => void {
    const held: string[] = [];
    this.held = held;
    return () => {
      this.held = undefined;
      for (const line of held) this.line(line);
    };
  }
}
