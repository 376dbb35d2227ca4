// Closes what only sometimes appears, such as a cookie banner.
import type { Page } from 'playwright';
import { UserError } from '../../core/errors.js';
import type { Target } from '../../scenarios/flows/grammar.js';
import { writeTarget } from '../../scenarios/flows/phrases.js';
import { settle } from '../navigation.js';
import type { ScenarioSession } from '../scenario-session.js';
import { subjectOf } from '../targets.js';
import { canBeSeen, untilUnseen } from '../visibility.js';

const SCRIPTED_CLICK_MS = 1500;
const CLOSE_MS = 5000;

export class Dismissals {
  private readonly targets: { target?: Target; watched: WeakSet<Page> }[] = [];
  private isClosing = false;

  constructor(private readonly session: ScenarioSession) {}

  add(target: Target | undefined): void {
    this.targets.push({ target, watched: new WeakSet() });
  }

  /** Call it as a step ends, so that it serves the project's own steps too. */
  async beforeNextStep(): Promise<void> {
    const { session } = this;
    const { page } = session.world;
    if (this.targets.length === 0 || page.isClosed()) return;
    const { steps } = session.scenario;
    const next = session.step && steps[steps.indexOf(session.step) + 1];
    // A banner often comes a moment after its page, and must not be in the picture.
    if (next?.check) await settle(session);
    for (const { target, watched } of this.targets) {
      if (!watched.has(page)) await this.watch(page, target);
      watched.add(page);
      if ((await this.close(page, target)) === 'stays')
        throw new UserError(
          `dismiss: ${writeTarget(target)} is still there after it was clicked. Name the button that closes it.`,
        );
    }
  }

  /** Playwright calls the handler while an action or an assertion waits. */
  private watch(page: Page, target: Target | undefined): Promise<void> {
    const shown = subjectOf(page, target).matches.filter({ visible: true }).first();
    // A failure here shows as the step ends.
    const handler = () => this.close(page, target).catch(() => {});
    return page.addLocatorHandler(shown, handler, { noWaitAfter: true });
  }

  private async close(page: Page, target: Target | undefined): Promise<'stays' | undefined> {
    const subject = subjectOf(page, target);
    if (this.isClosing) return undefined;
    const button = subject.matches.filter({ visible: true }).first();
    const isGoneAfter = (click: Promise<unknown>, timeoutMs: number) =>
      click
        // It may have gone by itself.
        .catch(() => {})
        .then(() => untilUnseen(subject, timeoutMs))
        .then(
          () => true,
          () => false,
        );
    this.isClosing = true;
    try {
      if (!(await canBeSeen(subject))) return undefined;
      // A scripted click moves neither the pointer nor the focus, so the screen is then the same as
      // in a run in which nothing appeared. Some buttons heed only a real one.
      const options = { timeout: SCRIPTED_CLICK_MS };
      const isGone =
        (await isGoneAfter(button.dispatchEvent('click', {}, options), SCRIPTED_CLICK_MS)) ||
        (await isGoneAfter(button.click(options), CLOSE_MS));
      return isGone ? undefined : 'stays';
    } finally {
      this.isClosing = false;
    }
  }
}
