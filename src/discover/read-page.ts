import type { Link } from './unsafe-links.js';

/** Runs in the page. `parts` name the sorts of element that it has. */
export function readPage(): { links: Link[]; parts: string[] } {
  const within = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((one) =>
      one.shadowRoot ? [one, ...within(one.shadowRoot)] : one,
    );
  const elements = within(document.body ?? document);
  const ACTS =
    '[download], [data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), [data-confirm], [data-turbo-confirm], [onclick*=confirm], [hx-post], [hx-put], [hx-patch], [hx-delete]';
  const links = elements
    .filter((one) => one instanceof HTMLAnchorElement || one instanceof HTMLAreaElement)
    .map((link) => ({
      href: link.href,
      labels: [
        link.ariaLabel,
        link.textContent,
        link.title,
        ...[...link.querySelectorAll('*')].flatMap((part) => [
          ...['alt', 'title', 'aria-label'].map((name) => part.getAttribute(name)),
          // An icon's class is all that names a link with no words.
          ...(link.textContent?.trim() ? [] : part.classList),
        ]),
      ].flatMap((label) => label || []),
      acts: link.matches(ACTS),
    }));
  // What an article's text is marked up with says nothing of the kind of page.
  const PROSE = 'p, p *, pre *, li, li > :not([class]), ul, ol, h2, h3, h4, h5, h6, hr, br, svg *';
  const parts = elements
    .filter((one) => !one.matches(PROSE) || one.matches('input, select, textarea, button'))
    .map((one) => [one.localName, one.getAttribute('name'), ...one.classList].join('.'));
  return { links, parts: [...new Set(parts.map((part) => part.replace(/\d+/g, '')))] };
}
