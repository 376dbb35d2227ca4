import type { Page } from 'playwright';

const MOST_ERRORS_FORWARDED = 20;

/** Tells the person who watches a run about a scenario's browser errors, each once. */
export class PageErrors {
  private readonly told = new Set<string>();

  constructor(private readonly tell: (text: string) => void) {}

  watch(page: Page): void {
    page.on('pageerror', (error) => this.forward(`browser error: ${error.message}`));
    page.on('console', (message) => {
      const { url } = message.location();
      if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
      this.forward(`browser console: ${message.text()}${message.text().startsWith('Failed to load') ? ` ${url}` : ''}`);
    });
  }

  private forward(text: string): void {
    if (this.told.has(text) || this.told.size > MOST_ERRORS_FORWARDED) return;
    this.told.add(text);
    this.tell(this.told.size > MOST_ERRORS_FORWARDED ? 'more browser errors follow, and are not shown' : text);
  }
}
