import type { Page } from 'playwright';

const MOST_ERRORS_FORWARDED = 20;

/** Tells the person who watches a run about a scenario's browser errors, each once. */
export class PageErrors {
  private readonly told = new Set<string>();
  /**
   * Lines that wait, since a later step may show that one holds a secret. Undefined when none need
   * to.
   */
  private held: string[] | undefined = [];

  constructor(private readonly tell: (text: string) => void) {}

  watch(page: Page): void {
    page.on('pageerror', (error) => this.forward(`browser error: ${error.message}`));
    page.on('console', (message) => {
      const { url } = message.location();
      if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
      this.forward(
        `browser console: ${message.text()}${message.text().startsWith('Failed to load') ? ` ${url}` : ''}`,
      );
    });
  }

  /** Tells what has waited, and from now on each line at once. */
  release(): void {
    for (const text of this.held ?? []) this.tell(text);
    this.held = undefined;
  }

  private forward(text: string): void {
    if (this.told.has(text) || this.told.size > MOST_ERRORS_FORWARDED) return;
    this.told.add(text);
    const line =
      this.told.size > MOST_ERRORS_FORWARDED
        ? 'more browser errors follow, and are not shown'
        : text;
    if (this.held) this.held.push(line);
    else this.tell(line);
  }
}
