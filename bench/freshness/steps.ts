// The steps of the freshness benchmark. They are loaded into its temporary project.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Before, Then, When } from '@cucumber/cucumber';
import { askHumanVerdict, type CabinetVerifyWorld } from 'cabinet-verify';
import { changes, EXTRAS, PREPARE } from './changes.js';

type World = CabinetVerifyWorld & { scenarioName: string };

const inPage = (code: string) => `{ const $ = (selector) => document.querySelector(selector); ${code}; undefined }`;

Before(function (this: World, { pickle }) {
  this.scenarioName = pickle.name;
});

When('I click on {string}', function (this: World, selector: string) {
  return this.page.locator(selector).first().click();
});

When('I type {string} into {string}', function (this: World, text: string, selector: string) {
  return this.page.locator(selector).fill(text);
});

// The change is named by the scenario, not by a step, so that every scenario has the pathHash that was judged.
When("the scenario's change is made", async function (this: World) {
  const { page, scenarioName } = this;
  const parts = JSON.parse(fs.readFileSync('parts.json', 'utf8'));
  await page.locator(parts.text).first().waitFor();
  await page.evaluate(inPage(`document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(EXTRAS)}); ${PREPARE}`));
  await page.frameLocator('#extras iframe').getByText('Total').waitFor();
  const change = changes(parts)[scenarioName];
  if (!change) return;
  const shoot = () => page.screenshot({ fullPage: true, animations: 'disabled' });
  const before = await shoot();
  await page.evaluate(inPage(change));
  if (!scenarioName.startsWith('late')) assert.ok(!before.equals(await shoot()), 'the change must be visible');
});

Then('{string} is judged on a quiet page', async function (this: World, checkId: string) {
  await this.page.waitForLoadState('networkidle');
  const began = performance.now();
  await askHumanVerdict(this.page, checkId, 'right?');
  fs.appendFileSync('capture-ms', `${performance.now() - began}\n`);
});
