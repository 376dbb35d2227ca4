import type { IWorld, IWorldOptions } from '@cucumber/cucumber';
import type { BrowserContext, Locator, Page } from 'playwright';
import { registry } from '../browser/registry.js';

const SPOTLIGHT_MS = 900;
const BRAND = Symbol.for('cabinet-verify.world');

/**
 * The `this` of every step. A project may subclass it and pass that to Cucumber's
 * `setWorldConstructor`.
 */
export class CabinetVerifyWorld implements IWorld {
  // The members of Cucumber's own World. Extending that would load Cucumber wherever this package
  // is imported.
  readonly attach: IWorld['attach'];
  readonly log: IWorld['log'];
  readonly link: IWorld['link'];
  readonly parameters: IWorld['parameters'];
  /** This scenario's page, in a context of its own. */
  declare page: Page;
  declare context: BrowserContext;
  /** From the `@as-<role>` tag or the sign-in step; otherwise `unknown`. */
  role = 'unknown';
  /** With no trailing slash. */
  baseUrl = registry.run?.settings.baseUrl ?? '';

  constructor({ attach, log, link, parameters }: IWorldOptions) {
    this.attach = attach;
    this.log = log;
    this.link = link;
    this.parameters = parameters;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /**
   * A CommonJS project loads a second copy of this class, and a world of either copy is one of
   * both.
   */
  static [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass, if one is asked
    const { prototype } = this;
    return prototype === CabinetVerifyWorld.prototype
      ? BRAND in Object(value)
      : Object.prototype.isPrototypeOf.call(prototype, Object(value));
  }

  /** In demo mode, highlights an element for a moment. Otherwise it does nothing. */
  async spotlight(locator: Locator): Promise<void> {
    if (!registry.run?.settings.demo) return;
    await locator.first().scrollIntoViewIfNeeded();
    await locator.first().evaluate(async (element, duration) => {
      const lit = {
        outline: '4px solid #f59e0b',
        outlineOffset: '4px',
        boxShadow: '0 0 0 100vmax rgb(0 0 0 / 35%)',
      };
      // An animation leaves no trace in the DOM.
      await element.animate([lit, lit], duration).finished.catch(() => {});
    }, SPOTLIGHT_MS);
  }
}
