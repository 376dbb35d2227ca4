import type { EventEmitter } from 'node:events';
import type { BrowserContext, Dialog } from 'playwright';

/** Answers a scenario's native dialogs. */
export class Dialogs {
  /** Hears of every dialog, whoever answers it. */
  onDialog: (dialog: Dialog) => void = () => {};

  /** Playwright tells a context's listeners before a page's, so a page's `once` listener is still counted here. */
  watch(context: BrowserContext): void {
    const listenersOn = (source: unknown) => (source as EventEmitter | null)?.listenerCount('dialog') ?? 0;
    context.on('dialog', (dialog) => {
      this.onDialog(dialog);
      // A project that listens for dialogs answers them itself, perhaps after a wait.
      if (listenersOn(context) + listenersOn(dialog.page()) <= 1) void this.answer(dialog);
    });
  }

  /** As Playwright does when nobody listens: the page may be left, and every other dialog is dismissed. */
  async answer(dialog: Dialog): Promise<void> {
    // Its page may have closed meanwhile.
    await (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {});
  }
}
