import fs from 'node:fs';
import { type CodeUnits, codeUnitsOf } from '../../../core/encoding.js';
import { readUserBytes, rewrite, statIfPresent, writeAtomic } from '../../../system/files.js';

/**
 * A change that has been worked out and not yet made, so that one bad file stops all before any is
 * touched.
 */
export interface Edit {
  file: string;
  outcome: 'created' | 'updated' | 'removed' | 'unchanged';
  /** Why the change may not have its effect. */
  warning?: string;
  apply(): void;
}

const BYTE_ORDER_MARK = /^(?:\ufeff|\u00ef\u00bb\u00bf)/;

/**
 * A user's file, to be changed in one place and to keep every other byte: its encoding, BOM, line
 * ends, mode and links.
 */
export class EditedFile {
  /** The content in code units, less any BOM. Empty if there is no file. */
  readonly text: string;
  readonly eol: string;
  private readonly bytes: Buffer | undefined;
  private readonly units: CodeUnits;
  private readonly bom: string;

  constructor(
    readonly file: string,
    readonly name: string,
  ) {
    this.bytes = statIfPresent(file) && readUserBytes(file, name);
    this.units = codeUnitsOf(this.bytes ?? Buffer.alloc(0));
    const units = this.units.text;
    this.bom = BYTE_ORDER_MARK.exec(units)?.[0] ?? '';
    this.text = units.slice(this.bom.length);
    this.eol = /\r\n?|\n/.exec(units)?.[0] ?? '\n';
  }

  /** Our own text, as `text` would hold it. */
  spell(text: string): string {
    const lines = text.replaceAll('\n', this.eol);
    return this.units.isUtf16 ? lines : Buffer.from(lines).toString('latin1');
  }

  /** With `emptied`, nothing of the user's is left, and the file goes unless it is a link. */
  becomes(text: string, { emptied = false, newMode = 0o666 } = {}): Edit {
    const { file, bytes } = this;
    if (text === this.text) return { file, outcome: 'unchanged', apply() {} };
    if (emptied && !fs.lstatSync(file).isSymbolicLink())
      return { file, outcome: 'removed', apply: () => fs.rmSync(file) };
    const content = this.units.encode(this.bom + text);
    return {
      file,
      outcome: bytes ? 'updated' : 'created',
      apply() {
        if (bytes) return rewrite(file, content);
        writeAtomic(file, content);
        fs.chmodSync(file, newMode & ~0o022);
      },
    };
  }
}
