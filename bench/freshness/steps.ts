// The steps of the freshness benchmark. They are loaded into its temporary project.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { Before, When } from '@cucumber/cucumber';
import type { CabinetVerifyWorld } from 'cabinet-verify';
import { FIXTURES } from './fixtures.js';

type World = CabinetVerifyWorld & { scenarioName: string };

const inPage = (code: string) =>
  `(async () => { const $ = (selector) => document.querySelector(selector); ${code}; })()`;

Before(function (this: World, { pickle }) {
  this.scenarioName = pickle.name;
});

When('I click on {string}', function (this: World, selector: string) {
  return this.page.locator(selector).first().click();
});

When('I double-click on {string}', function (this: World, selector: string) {
  return this.page.locator(selector).first().dblclick();
});

When('I point at {string}', function (this: World, selector: string) {
  return this.page.locator(selector).first().hover();
});

When('I hit {string}', function (this: World, keys: string) {
  return this.page.keyboard.press(keys);
});

When('{string} has appeared', function (this: World, selector: string) {
  return this.page.locator(selector).first().waitFor();
});

// JupyterLab's server remembers what each workspace had open.
When('I open a new workspace', async function (this: World) {
  await this.page.goto(`${this.baseUrl}/lab/workspaces/${randomUUID()}`);
  for (const part of ['.jp-Launcher', '.jp-DirListing-item'])
    await this.page.locator(part).first().waitFor();
  await this.page.locator('#jupyterlab-splash').waitFor({ state: 'hidden' });
});

When('I type {string} into {string}', function (this: World, text: string, selector: string) {
  return this.page.locator(selector).fill(text);
});

// The change is named by the scenario, not by a step, so that every scenario has the pathHash that
// was judged.
When("the scenario's {word} change is made", async function (this: World, family: string) {
  const { page, scenarioName } = this;
  const fixture = FIXTURES[family] ?? assert.fail(family);
  const parts = JSON.parse(fs.readFileSync('parts.json', 'utf8'));
  await page.locator(parts.text).first().waitFor();
  await page.evaluate(inPage(fixture.prepare));
  await page.evaluate(
    inPage(`${fixture.changes(parts)[scenarioName] ?? ''}; ${fixture.act ?? ''}`),
  );
});
