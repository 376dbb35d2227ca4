import type { BrowserContext } from 'playwright';
import { MASKED } from '../../core/mask-color.js';
import { type Redact, redactor, TOKEN } from '../../core/redact.js';
import { secretSpans } from '../../core/secret-spellings.js';
import { escapeRegExp } from '../../core/text.js';
import { REPORT_MASKED } from './page-protocol.js';

/** A masked clock gives a new text each second. The oldest are forgotten. */
const MOST_TEXTS = 2000;

/** The texts that must not leave a scenario: known secrets, and what masked elements have shown. */
export class HiddenTexts {
  private readonly masked = new Set<string>();
  private maskedPattern: RegExp | undefined;
  private readonly redact: Redact;
  private finder: { count: number; find: ReturnType<typeof secretSpans> } | undefined;

  /** A secret that is added to the list later is hidden too. */
  constructor(private readonly secrets: readonly string[]) {
    this.redact = redactor(secrets);
  }

  get secretCount(): number {
    return this.secrets.length;
  }

  /**
   * Call it before the context's first page opens. The page can call the binding itself, so its
   * argument is checked.
   */
  async watch(context: BrowserContext): Promise<void> {
    await context.exposeFunction(
      REPORT_MASKED,
      (texts: unknown) => Array.isArray(texts) && this.add(texts.map(String)),
    );
  }

  /** A session's token may turn up in a link. */
  async addCookiesOf(context: BrowserContext): Promise<void> {
    const tokens = (await context.cookies())
      .map(({ value }) => value)
      .filter((value) => TOKEN.test(value));
    this.add(tokens.flatMap((value) => [value, encodeURIComponent(value)]));
  }

  add(texts: readonly string[]): void {
    for (const text of texts.filter((one) => one && !this.masked.has(one))) {
      this.masked.add(text);
      this.maskedPattern = undefined;
    }
    for (const text of [...this.masked].slice(0, -MOST_TEXTS)) this.masked.delete(text);
  }

  /** The secrets in a text, as that spells them. */
  secretsIn(text: string): string[] {
    if (this.finder?.count !== this.secrets.length)
      this.finder = { count: this.secrets.length, find: secretSpans(this.secrets) };
    return [...new Set(this.finder.find(text).map(([start, end]) => text.slice(start, end)))];
  }

  /** A file's name may also hold a token that signed its address, which no variable names. */
  cleanName(name: string): string {
    return this.clean(name).replace(new RegExp(TOKEN, 'gi'), MASKED);
  }

  /** The secrets and the masked texts in a text. */
  hiddenIn(text: string): string[] {
    return [
      ...new Set([...this.secretsIn(text), ...((this.pattern && text.match(this.pattern)) || [])]),
    ];
  }

  readonly clean = (text: string): string =>
    this.pattern ? this.redact(text).replace(this.pattern, MASKED) : this.redact(text);

  /** Finds the masked texts, but not as a part of a longer word. Undefined while there are none. */
  private get pattern(): RegExp | undefined {
    if (this.masked.size === 0) return undefined;
    const longestFirst = () =>
      [...this.masked].sort((a, b) => b.length - a.length).map(escapeRegExp);
    this.maskedPattern ??= new RegExp(
      `(?<![\\p{L}\\p{N}])(?:${longestFirst().join('|')})(?![\\p{L}\\p{N}])`,
      'gu',
    );
    return this.maskedPattern;
  }
}
