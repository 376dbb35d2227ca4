/**
 * What the judge has entered, kept in the browser. Each value has a key of its own, so that two tabs
 * do not overwrite each other's. Where the browser refuses, it lasts only as long as the page.
 */
export class Shelf {
  private readonly unkept = new Map<string, unknown>();
  /** Something is held only by this page. */
  hasFailed = false;

  constructor(private readonly prefix: string) {}

  get<T>(key: string): T | undefined {
    if (this.unkept.has(key)) return this.unkept.get(key) as T | undefined;
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key) ?? 'null') ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined removes it. */
  set(key: string, value: unknown): void {
    try {
      if (value === undefined) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.unkept.delete(key);
    } catch {
      this.unkept.set(key, value);
      this.hasFailed = true;
    }
  }

  /** What follows `start` in each key that an earlier visit left. */
  keysAfter(start: string): string[] {
    const whole = this.prefix + start;
    try {
      return Object.keys(localStorage).flatMap((key) =>
        key.startsWith(whole) ? key.slice(whole.length) : [],
      );
    } catch {
      return [];
    }
  }
}
