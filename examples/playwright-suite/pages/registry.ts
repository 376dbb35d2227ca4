import type { Locator, Page } from '@playwright/test';

export class RegistryPage {
  readonly header: Locator;
  readonly readme: Locator;

  constructor(readonly page: Page) {
    this.header = page.getByRole('banner');
    this.readme = page.getByTestId('readme');
  }

  packageLink(name: string): Locator {
    return this.page.getByRole('link', { name, exact: true });
  }

  async open(): Promise<void> {
    await this.page.goto('/');
    await this.packageLink('demo-alpha').waitFor();
  }

  async openPackage(name: string): Promise<void> {
    await this.page.goto(`/-/web/detail/${name}`);
    await this.readme.waitFor();
  }

  async signIn(user: string, password: string): Promise<void> {
    await this.page.getByTestId('header--button-login').click();
    await this.page.locator('#login--dialog-username').fill(user);
    await this.page.locator('#login--dialog-password').fill(password);
    await this.page.getByTestId('login-dialog-form-login-button').click();
  }
}
