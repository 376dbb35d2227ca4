// Loaded into a project as its step code. Once the recorder's bar shows, it uses the app with real
// input events.
import { setTimeout as sleep } from 'node:timers/promises';
import { Before } from '@cucumber/cucumber';

const BETWEEN_DEEDS_MS = 150;

class Person {
  constructor(public page) {}

  find(what) {
    return (typeof what === 'string' ? this.page.locator(what) : what)
      .filter({ visible: true })
      .first();
  }

  /** Locators only tell where to move the mouse. */
  async point(what, { x = 0.5, y = 0.5, steps = 4 } = {}) {
    const element = this.find(what);
    await element.waitFor({ timeout: 60_000 });
    await sleep(BETWEEN_DEEDS_MS);
    await element.scrollIntoViewIfNeeded();
    const box = await element.boundingBox();
    await this.page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps });
  }

  async click(what, { button = 'left', clickCount = 1, ...at } = {}) {
    await this.point(what, at);
    for (let count = 1; count <= clickCount; count++) {
      await this.page.mouse.down({ button, clickCount: count });
      await this.page.mouse.up({ button, clickCount: count }).catch(() => {});
    }
    await sleep(BETWEEN_DEEDS_MS);
  }

  async drag(from, to) {
    await this.point(from);
    await this.page.mouse.down();
    await this.point(to, { steps: 10 });
    await this.page.mouse.up();
  }

  type(text) {
    return this.page.keyboard.type(text, { delay: 10 });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await sleep(BETWEEN_DEEDS_MS);
  }

  async enter(what, text) {
    await this.click(what);
    await this.press('ControlOrMeta+a');
    await this.type(text);
  }

  sees(what) {
    return this.find(what).waitFor({ timeout: 60_000 });
  }

  bar(name) {
    return this.click(
      this.page.locator('cabinet-verify-bar').getByRole('button', { name, exact: true }),
      { steps: 1 },
    );
  }

  /** `tool` is Assert, Mask or "Ask about…". */
  async pick(tool, what) {
    await this.sees(what);
    await this.bar(tool);
    await this.sees('cabinet-verify-bar [aria-pressed=true]');
    await this.click(what);
  }

  async ask(question, about) {
    await (about ? this.pick('Ask about…', about) : this.bar('Ask'));
    await this.sees('cabinet-verify-bar input:focus');
    await this.type(question);
    await this.press('Enter');
  }
}

/** `journey` may end the recording itself, by returning "ended". */
export function usesTheApp(journey) {
  Before(function () {
    // The replay has no person.
    if (!process.argv.includes('record')) return;
    const person = new Person(this.page);
    const act = async () => {
      await this.page.locator('cabinet-verify-bar').waitFor({ timeout: 0 });
      if ((await journey(person)) !== 'ended') await person.bar('Finish');
    };
    act().catch((error) => {
      if (/has been closed/.test(error.message)) return;
      console.error('The person gave up:', error);
      process.exit(9);
    });
  });
}
