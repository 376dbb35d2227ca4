import type { Page } from 'playwright';
import { UserError } from '../../core/errors.js';
import type { ScenarioWorld } from '../world.js';

/** Moves a scenario's page between the tabs that the app opens. */
export class Tabs {
  /** The tabs that the scenario has left, the latest last. */
  private readonly left: Page[] = [];

  constructor(private readonly world: ScenarioWorld) {}

  /** The latest tab that the scenario has not been in, once there is one. */
  async switchToNew(timeout: number): Promise<void> {
    const { page } = this.world;
    const context = page.context();
    const opened =
      context.pages().findLast((tab) => tab !== page && !this.left.includes(tab)) ??
      (await context.waitForEvent('page', { timeout }).catch(() => {
        throw new UserError(
          `No new tab opened within ${timeout} ms. The step before this one should open it.`,
        );
      }));
    await opened.waitForLoadState('load', { timeout });
    await this.switchTo(opened);
  }

  async switchToPrevious(): Promise<void> {
    const previous = this.left.findLast((tab) => !tab.isClosed() && tab !== this.world.page);
    if (!previous)
      throw new UserError(
        'There is no previous tab to go back to. Move to another with "tab: new" first.',
      );
    await this.switchTo(previous);
  }

  async close(): Promise<void> {
    const { page } = this.world;
    await this.switchToPrevious();
    await page.close();
  }

  private async switchTo(tab: Page): Promise<void> {
    this.left.push(this.world.page);
    this.world.page = tab;
    await tab.bringToFront();
  }
}
