import type { EventEmitter } from 'node:events';
import type { BrowserContext, Dialog } from 'playwright';
import { UserError } from '../core/errors.js';
import { within } from '../system/waiting.js';

/** What a `dialog` step says of the next dialog. */
interface ExpectedDialog {
  accept: boolean;
  /** Text that its message must hold. */
  saying: string | undefined;
  typing: string | undefined;
  /** How long to wait for it when the scenario has no more steps. */
  timeout: number;
  writtenAt: string;
}

/** Answers a scenario's native dialogs. */
export class Dialogs {
  private readonly expected: ExpectedDialog[] = [];
  private readonly unexpected: string[] = [];
  private mismatch: string | undefined;
  private onAnswered = () => {};
  /** Hears of every dialog, whoever answers it. */
  onDialog: (dialog: Dialog) => void = () => {};

  /**
   * Playwright tells a context's listeners before a page's, so a page's `once` listener is still
   * counted here.
   */
  watch(context: BrowserContext): void {
    const listenersOn = (source: unknown) =>
      (source as EventEmitter | null)?.listenerCount('dialog') ?? 0;
    context.on('dialog', (dialog) => {
      this.onDialog(dialog);
      // A project that listens for dialogs answers them itself, perhaps after a wait.
      if (this.expected.length > 0 || listenersOn(context) + listenersOn(dialog.page()) <= 1)
        void this.answer(dialog);
    });
  }

  expect(dialog: ExpectedDialog): void {
    this.expected.push(dialog);
  }

  /**
   * With no dialog expected, it does as Playwright does: the page may be left, and every other
   * dialog is dismissed.
   */
  async answer(dialog: Dialog): Promise<void> {
    const expected = this.expected.shift();
    const [type, message] = [dialog.type(), dialog.message()];
    const isAnother = expected?.saying !== undefined && !message.includes(expected.saying);
    if (isAnother)
      this.mismatch ??= `The ${type} said "${message}", so it was dismissed. ${expected.writtenAt} expects it to say "${expected.saying}".`;
    if (!expected && type !== 'beforeunload')
      this.unexpected.push(
        `an unexpected ${type} was dismissed: "${message}". To answer it, put a dialog step before the step that opens it.`,
      );
    const accept = expected ? expected.accept && !isAnother : type === 'beforeunload';
    // Its page may have closed meanwhile.
    await (accept
      ? dialog.accept(expected?.typing ?? dialog.defaultValue())
      : dialog.dismiss()
    ).catch(() => {});
    this.onAnswered();
  }

  /** A line for each dialog that nobody expected, since the last call. */
  takeUnexpected(): string[] {
    return this.unexpected.splice(0);
  }

  /**
   * Throws if a dialog was not the expected one, or if the scenario is over and an expected one
   * never came.
   */
  async check(isOver: boolean): Promise<void> {
    for (let next = this.expected[0]; isOver && next; next = this.expected[0]) {
      await within(
        next.timeout,
        new Promise<void>((resolve) => {
          this.onAnswered = resolve;
        }),
      );
      if (this.expected[0] === next)
        throw new UserError(
          `${next.writtenAt} expects a dialog, but none opened after it. Put it before the step that opens one.`,
        );
    }
    if (this.mismatch) throw new UserError(this.mismatch);
  }
}
