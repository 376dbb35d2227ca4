type Child = Node | string | false | null | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Replaces an element's content. Strings become text nodes, so nothing that a question holds is ever read as markup. */
export function fill<T extends Element>(parent: T, ...children: (Child | Child[])[]): T {
  const content = document.createDocumentFragment();
  for (const child of children.flat()) if (child) content.append(child);
  parent.replaceChildren(content);
  return parent;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[K] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  return fill(created, ...children);
}

export function button(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) {
  const created = element('button', { type: 'button', ...attributes }, ...children);
  // The second click of a double click would land on the next question.
  created.addEventListener('click', ({ detail }) => detail < 2 && onClick());
  return created;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Where the arrow keys should scroll. No ring shows, since nobody tabbed there. */
export function focusQuietly(id: string): void {
  byId(id).focus({ preventScroll: true, focusVisible: false } as FocusOptions);
}

const TONES: Record<string, string> = { P: 'good', N: 'good', I: 'bad' };

export function toneOf(choice: string): string {
  return TONES[choice] ?? 'quiet';
}
