import { test as base, expect } from '@playwright/test';
import { RegistryPage } from '../pages/registry.js';

export const test = base.extend<{ registry: RegistryPage }>({
  registry: async ({ page }, use) => {
    await use(new RegistryPage(page));
  },
});

export { expect };
