import path from 'node:path';
import { redactor, secretsIn } from '../core/redact.js';
import { type Colors, Terminal } from '../system/terminal.js';

const terminal = () => new Terminal(process.stdout, process.env);

/** Writes to standard output, with secrets removed. */
export const out = {
  write(text: string): void {
    process.stdout.write(redactor(secretsIn(process.env))(String(text)));
  },
  writeln(text = ''): void {
    out.write(`${text}\n`);
  },
  /** Returns a link to a file, for `write`: clickable in a terminal, plain text elsewhere. */
  link(file: string, label: string = file): string {
    return terminal().link(path.resolve(file), label);
  },
  /** picocolors, off under NO_COLOR or without a terminal. */
  get c(): Colors {
    return terminal().c;
  },
};
