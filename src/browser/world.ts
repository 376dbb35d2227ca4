import type { BrowserContext, Locator, Page } from 'playwright';

/**
 * What built-in steps need of a step's `this`. A project's steps may replace any of it, such as
 * `page`.
 */
export interface ScenarioWorld {
  page: Page;
  context: BrowserContext;
  role: string;
  baseUrl: string;
  spotlight(locator: Locator): Promise<void>;
}
