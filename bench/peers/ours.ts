import { When } from '@cucumber/cucumber';
import { type CabinetVerifyWorld, registerCheck, setSignInHandler } from 'cabinet-verify';
import { STEPS, signIn } from './journey.js';

setSignInHandler(({ page }) => signIn(page));

for (const [text, step] of Object.entries(STEPS)) {
  const check = /^check "(.*)"/.exec(text)?.[1];
  if (check) registerCheck(check, ({ page }) => step(page));
  else {
    When(text, function (this: CabinetVerifyWorld) {
      return step(this.page);
    });
  }
}
