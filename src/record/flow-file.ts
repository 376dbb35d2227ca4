import path from 'node:path';
import { decodeText, encodedLike } from '../core/encoding.js';
import { readIfPresent, remove, rewrite } from '../system/files.js';
import { withSteps } from './flow-text.js';
import type { FlowStep } from './write-steps.js';

/**
 * The flow that is being recorded. It is written after each step, so that nothing is lost however
 * the recording ends.
 */
export class FlowFile {
  /** What the file held before. */
  private readonly original: Buffer | undefined;
  private readonly start: string;
  private written: Buffer | undefined;

  /** With no `firstText`, steps are added to what the file holds. */
  constructor(
    private readonly root: string,
    /** Relative to the project folder. */
    public file: string,
    private readonly firstText?: string,
  ) {
    this.original = readIfPresent(this.path);
    this.written = this.original;
    this.start = firstText ?? decodeText(this.original ?? Buffer.alloc(0));
  }

  private get path(): string {
    return path.join(this.root, this.file);
  }

  /**
   * If someone else has written to the file meanwhile, theirs stays, and the recording goes on
   * under another name.
   */
  save(steps: readonly FlowStep[]): void {
    const content =
      steps.length === 0 && !this.firstText
        ? this.original
        : this.encoded(withSteps(this.file, this.start, steps));
    if (!content || this.written?.equals(content)) return;
    while (this.holdsOthersWork()) this.file = this.file.replace(/\.\w+$/, '-recorded$&');
    rewrite(this.path, content);
    this.written = content;
  }

  /** For a recording that never began. */
  restore(): void {
    if (this.holdsOthersWork()) return;
    if (!this.original) remove(this.path);
    else if (!this.written?.equals(this.original)) rewrite(this.path, this.original);
  }

  private holdsOthersWork(): boolean {
    const now = readIfPresent(this.path);
    return now !== undefined && !this.written?.equals(now);
  }

  private encoded(text: string): Buffer {
    return this.firstText || !this.original ? Buffer.from(text) : encodedLike(this.original, text);
  }
}
