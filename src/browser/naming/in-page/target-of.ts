// Names an element as a careful person would: by what a user sees of it, and by CSS only where that
// fails.
import { selfAndAncestors } from '../../capture/in-page/dom.js';
import type { TargetKeys } from '../target-keys.js';
import { labelsOf, matchesOf, nameOf, roleOf, textOf, tidy } from './matching.js';
import { looksGenerated, ownSelectors, uniqueSelector } from './selectors.js';

export const FIELD = 'input, textarea, select, [contenteditable]:not([contenteditable=false])';
const WIDGETS =
  'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox textbox slider';
export const ACTIONABLE = `a[href], button, summary, ${FIELD}, ${WIDGETS.replace(/\w+/g, '[role=$&],').slice(0, -1)}`;
/** A page seldom has two of these, so the role alone is a fair name. */
const LONE_ROLES =
  /^(alert|alertdialog|dialog|status|main|navigation|banner|contentinfo|search|searchbox|table|menu|menubar|listbox|tablist|tabpanel|textbox|combobox|slider|checkbox)$/;
const NAMELESS_ROLES = /^(generic|presentation|none|paragraph|listitem|list|rowgroup|document)$/;
const ROW = 'tr, li, article, [role=row], [role=listitem]';
const LONGEST_NAME = 50;
const MOST_ANCESTORS = 12;

/**
 * The start of a text, up to anything in it that is long or new at each visit. An icon font's signs
 * are left out.
 */
function steadyPart(text: string): string {
  const words: string[] = [];
  for (const word of text.replace(/^[\p{Co}\s]+/u, '').split(' ')) {
    if (
      looksGenerated(word) ||
      /\p{Co}/u.test(word) ||
      [...words, word].join(' ').length > LONGEST_NAME
    )
      break;
    words.push(word);
  }
  return words.join(' ');
}

function byWords(
  target: TargetKeys,
  key: 'name' | 'label' | 'placeholder' | 'text',
  whole: string,
): TargetKeys[] {
  const part = steadyPart(whole);
  const exactly =
    whole && whole.length <= LONGEST_NAME * 2
      ? [{ ...target, [key]: whole, exact: true as const }]
      : [];
  return [...(part ? [{ ...target, [key]: part }] : []), ...exactly];
}

/** A label that holds its `<select>` also holds the text of every option. */
function labelOf(field: Element): string {
  const [label = ''] = labelsOf(field);
  const name = nameOf(field);
  return name && label.startsWith(name) ? name : label;
}

/** The ways to name it with no CSS, the best first. */
function waysToName(element: Element, { byText }: Naming): TargetKeys[] {
  const role = roleOf(element);
  const isField =
    element.matches(FIELD) &&
    !element.matches('[type=submit], [type=button], [type=reset], [type=image]');
  const testId = element.getAttribute('data-testid');
  const isNamed =
    role && !NAMELESS_ROLES.test(role) && (byText || nameOf(element) !== tidy(textOf(element)));
  return [
    ...(isField ? byWords({}, 'label', labelOf(element)) : []),
    ...(isField ? byWords({}, 'placeholder', tidy(element.getAttribute('placeholder'))) : []),
    ...(isNamed ? byWords({ role }, 'name', nameOf(element)) : []),
    ...(testId && !looksGenerated(testId) ? [{ testId }] : []),
    ...(isField ? [] : byWords({}, 'label', labelOf(element))),
    ...(role && LONE_ROLES.test(role) ? [{ role }] : []),
    ...(byText && !isField ? byWords({}, 'text', tidy(textOf(element))) : []),
  ];
}

function findsOnly(target: TargetKeys, element: Element, scope?: Element): boolean {
  const [found, other] = matchesOf(target, scope);
  // Text is found in the innermost element that holds all of it.
  return (
    found !== undefined &&
    !other &&
    (found === element || (Boolean(target.text) && element.contains(found)))
  );
}

/** A row goes by the first thing that it says. */
function waysToNameRow(row: Element): TargetKeys[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !tidy(walker.currentNode.nodeValue));
  const name = steadyPart(tidy(walker.currentNode.nodeValue));
  if (!name) return [];
  if (roleOf(row) === 'row') return [{ role: 'row', name }];
  return [{ selector: `${row.localName}:has-text(${JSON.stringify(name)})` }];
}

function containerName(container: Element): TargetKeys | undefined {
  const ways = [
    ...(container.matches(ROW) ? waysToNameRow(container) : []),
    ...waysToName(container, { byText: false }),
    ...ownSelectors(container)
      .slice(0, -1)
      .map((selector) => ({ selector })),
  ];
  return ways.find((way) => findsOnly(way, container));
}

export interface Naming {
  /** Off for an element whose text will change, or is what is being checked. */
  byText: boolean;
}

/** With no CSS for the element itself. Undefined if nothing that a user sees tells it apart. */
export function plainTargetOf(
  element: Element,
  naming: Naming = { byText: true },
): TargetKeys | undefined {
  const ways = waysToName(element, naming);
  // A cell's value means little without its row.
  const alone = roleOf(element) !== 'cell' && ways.find((way) => findsOnly(way, element));
  if (alone) return alone;
  for (const container of selfAndAncestors(element).slice(1, MOST_ANCESTORS)) {
    const inside = ways.find((way) => findsOnly(way, element, container));
    if (!inside || container === document.body) break;
    const within = containerName(container);
    if (within) return { ...inside, within };
  }
  return undefined;
}

export function targetOf(element: Element, naming: Naming = { byText: true }): TargetKeys {
  const plain = plainTargetOf(element, naming);
  if (plain) return plain;
  const unique = uniqueSelector(element);
  if (unique) return { selector: unique };
  const bySelector = ownSelectors(element).map((selector) => ({ selector }));
  const row = element.parentElement?.closest(ROW);
  const [inRow, within] = row
    ? [bySelector.find((way) => findsOnly(way, element, row)), containerName(row)]
    : [];
  if (inRow && within) return { ...inRow, within };
  const placeAmong = (way: TargetKeys) => matchesOf(way).indexOf(element);
  const like = [...waysToName(element, naming), ...bySelector].find(
    (way) => placeAmong(way) >= 0,
  ) ?? { selector: '*' };
  return { ...like, nth: placeAmong(like) };
}
