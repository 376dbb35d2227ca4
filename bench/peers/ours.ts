import { When } from '@cucumber/cucumber';
import { type CabinetVerifyWorld, registerCheck } from 'cabinet-verify';
import { STEPS } from './journey.js';

for (const [text, step] of Object.entries(STEPS)) {
  const check = /^check "(.*)"/.exec(text)?.[1];
  if (check) registerCheck(check, ({ page }) => step(page));
  else {
    When(text, function (this: CabinetVerifyWorld) {
      return step(this.page);
    });
  }
}
