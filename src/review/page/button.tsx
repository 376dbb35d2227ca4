import type { ComponentProps } from 'preact';

/** Ignores the second click of a double click, which would land on the next question. */
export function Button({ onPress, ...props }: ComponentProps<'button'> & { onPress(): void }) {
  return <button type="button" {...props} onClick={({ detail }) => detail < 2 && onPress()} />;
}

/**
 * The key that does what its button does. Screen readers get it from the button's
 * `aria-keyshortcuts`.
 */
export function KeyHint({ children }: { children: string | number }) {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a kbd element takes no focus
  return <kbd aria-hidden="true">{children}</kbd>;
}
