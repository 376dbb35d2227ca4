import type { BrowserContext } from 'playwright';

const BINDING = '__cabinetVerifyTypedPassword';

/**
 * Calls back with a password field's value whenever it changes, whichever step or handler types it.
 */
export async function watchPasswordFields(
  context: BrowserContext,
  onTyped: (value: string) => void,
): Promise<void> {
  await context.exposeFunction(
    BINDING,
    (value: unknown) => typeof value === 'string' && onTyped(value),
  );
  await context.addInitScript((binding) => {
    const tell = Reflect.get(window, binding);
    const onInput = (event: Event) => {
      const [field] = event.composedPath();
      // A field whose password is shown keeps its `autocomplete`.
      const isPassword =
        field instanceof HTMLInputElement &&
        (field.type === 'password' || /-password\b/.test(field.autocomplete));
      if (isPassword) Promise.resolve(tell?.(field.value)).catch(() => {});
    };
    window.addEventListener('input', onInput, true);
  }, BINDING);
}
