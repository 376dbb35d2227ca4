import type { BrowserContext, Request } from 'playwright';

const MOST_KEPT = 5;
const LONGEST_KEPT = 300;

/** The last errors and failed requests of a scenario's pages. They often say why a step failed. */
export class RecentProblems {
  private errors: string[] = [];
  private requests: string[] = [];

  watch(context: BrowserContext): void {
    const keep = (list: string[], text: string) =>
      [...list.filter((known) => known !== text), text].slice(-MOST_KEPT);
    const noteRequest = (request: Request, outcome: string) => {
      // A query may hold a token that no variable names.
      const address = request.url().replace(/[?#].*/s, '');
      if (!address.endsWith('/favicon.ico'))
        this.requests = keep(
          this.requests,
          `request failed: ${request.method()} ${address} (${outcome})`,
        );
    };
    context.on('weberror', (thrown) => {
      this.errors = keep(this.errors, `page error: ${thrown.error().message.split('\n')[0]}`);
    });
    context.on('response', (response) => {
      if (response.status() >= 400) noteRequest(response.request(), `HTTP ${response.status()}`);
    });
    context.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText ?? 'no reply';
      // Leaving a page cancels its requests.
      if (!/abort|cancel/i.test(reason)) noteRequest(request, reason);
    });
  }

  /** Undefined when there are none. `redact` comes before the cut, which could split a secret. */
  lines(redact: (text: string) => string): string[] | undefined {
    const lines = [...this.errors, ...this.requests].map((line) =>
      redact(line).slice(0, LONGEST_KEPT),
    );
    return lines.length > 0 ? lines : undefined;
  }
}
